// From the stage to real rows; see arguments.h. A matrix has a column for each part of eight
// frequencies, so a complex value is a word of the operand as it is.
#include "fft/kernels/columns/strip.h"
#include "fft/kernels/io/integers.h"

// Four neighbours, of each of the lane's two frequencies.
typedef struct {
    uint32_t at[2][4];
} backward_rows;

TC_DEVICE uint32_t lane_frequency(uint32_t step, uint32_t i) {
    return 8 * step + tc_thread() % 4 + 4 * i;
}

TC_DEVICE uint32_t lane_column(const columns_strip *strip) {
    return strip->column + tc_thread() % 32 / 4 * 4;
}

TC_DEVICE void fetch(const columns_arguments *pass, const columns_strip *strip, uint32_t step,
                     backward_rows *x) {
    TC_UNROLL
    for (uint32_t i = 0; i < 2; i++)
        tc_global_read(x->at[i],
                       strip->stage + lane_frequency(step, i) * pass->frequency_step +
                           (size_t)4 * lane_column(strip),
                       16);
}

// To the operand of columns_multiply.
TC_DEVICE void untwiddle(const columns_arguments *pass, const columns_strip *strip, uint32_t step,
                         const backward_rows *x, uint32_t data[8]) {
    TC_UNROLL
    for (int i = 0; i < 8; i++)
        data[i] = x->at[i % 2][i / 2];
    TC_UNROLL
    for (uint32_t i = 0; i < 2 && pass->turns; i++) {
        fft_complex y[4] = {fft_unpack(x->at[i][0]), fft_unpack(x->at[i][1]),
                            fft_unpack(x->at[i][2]), fft_unpack(x->at[i][3])};
        columns_twiddle(pass, lane_frequency(step, i), lane_column(strip), 1, y);
        TC_UNROLL
        for (uint32_t j = 0; j < 4; j++)
            data[2 * j + i] = fft_pack(y[j]);
    }
}

TC_DEVICE void transform(const columns_arguments *pass, const columns_strip *strip,
                         columns_sums *sums) {
    TC_ROLLED
    for (uint32_t first = 0; first < pass->steps; first += COLUMNS_BURST) {
        backward_rows x[COLUMNS_BURST];
        TC_UNROLL
        for (uint32_t i = 0; i < COLUMNS_BURST; i++)
            fetch(pass, strip, first + i < pass->steps ? first + i : first, &x[i]);
        TC_UNROLL
        for (uint32_t i = 0; i < COLUMNS_BURST && first + i < pass->steps; i++) {
            uint32_t data[8];
            untwiddle(pass, strip, first + i, &x[i], data);
            columns_multiply(pass, strip, first + i, data, sums);
        }
    }
}

// Eight neighbours from column u on.
TC_DEVICE void store(const columns_arguments *pass, const columns_strip *strip, uint32_t t,
                     uint32_t u, const float y[8]) {
    if (pass->in_vectors) {
        const columns_run run = columns_open(pass, strip, u);
        uint32_t words[4];
        TC_UNROLL
        for (size_t i = 0; i < 4; i++)
            words[i] = pass->format == FFT_FP16 ? tc_pack(y[2 * i], y[2 * i + 1])
                                                : tc_pack_bf16(y[2 * i], y[2 * i + 1]);
        if (columns_has(&run, t))
            tc_global_store(run.top + t * pass->row_step, words, 4);
        return;
    }
    TC_ROLLED
    for (uint32_t i = 0; i < 8; i++) {
        float value = y[0];
        TC_UNROLL
        for (uint32_t j = 1; j < 8; j++)
            value = i == j ? y[j] : value;
        const columns_run run = columns_open(pass, strip, u + i);
        if (columns_has(&run, t))
            fft_store_flagged(run.top + t * pass->row_step, value, pass->format,
                              pass->overflow_flag);
    }
}

TC_DEVICE void backward_run(const columns_arguments *pass) {
    const uint32_t warp = tc_block() * (COLUMNS_THREADS / 32) + tc_warp();
    if (warp >= pass->warps)
        return;
    // Blocks take the stage in about its order.
    const uint64_t ahead = (uint64_t)tc_block() * pass->block_bytes + pass->lead_bytes;
    if (tc_thread() == 0 && ahead + pass->block_bytes <= pass->stage_bytes)
        tc_prefetch_l2_bulk(pass->stage + ahead, pass->block_bytes);
    const columns_strip strip = columns_locate(pass, warp);
    columns_sums sums = {{{{0}}}};
    transform(pass, &strip, &sums);
    const fft_factors scale = fft_split_power(pass->exponent - columns_exponent(pass, &strip));
    TC_UNROLL
    for (int i = 0; i < 2 * COLUMNS_GROUP; i++) {
        const uint32_t t = 16 * strip.matrix + 8 * (uint32_t)i + tc_thread() % 32 / 4;
        if (t >= pass->real_rows)
            return;
        float y[8];
        TC_UNROLL
        for (int j = 0; j < 8; j++)
            y[j] = columns_sum(&sums, i / 2, j % 4, j / 4, i % 2) * (pass->gain * scale.first) *
                   scale.second;
        store(pass, &strip, t, strip.column + tc_thread() % 4 * 8, y);
    }
}

TC_KERNEL(fft_columns_backward, backward_run, columns_arguments, COLUMNS_THREADS, COLUMNS_BLOCKS)

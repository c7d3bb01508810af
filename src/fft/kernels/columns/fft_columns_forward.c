// From real rows to the stage; see arguments.h. A matrix has the real parts of eight frequencies,
// and then their imaginary parts.
#include "fft/kernels/columns/strip.h"
#include "fft/kernels/common/narrow.h"

// Two words for four neighbours, of each of the lane's four rows.
typedef struct {
    uint32_t at[4][2];
} forward_rows;

TC_DEVICE uint32_t lane_row(uint32_t step, uint32_t i) {
    return 16 * step + tc_thread() % 4 * 2 + i % 2 + i / 2 * 8;
}

// So ordered, the lanes of a row store their results side by side.
TC_DEVICE uint32_t lane_column(const columns_strip *strip) {
    return strip->column + tc_thread() % 32 / 8 * 4 + tc_thread() / 4 % 2 * 16;
}

TC_DEVICE void fetch_vectors(const columns_arguments *pass, const columns_run *run, uint32_t step,
                             forward_rows *x) {
    const uint8_t *first = run->top + lane_row(step, 0) * pass->row_step;
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        x->at[i][0] = x->at[i][1] = 0;
        if (columns_has(run, lane_row(step, i)))
            tc_global_read(x->at[i], first + (i % 2 + i / 2 * 8) * pass->row_step, 8);
    }
}

TC_DEVICE uint32_t scaled_pair(fft_complex pair, fft_factors scale) {
    return fft_pack(fft_scaled(fft_scaled(pair, scale.first), scale.second));
}

TC_DEVICE float read_value(const columns_arguments *pass, const columns_strip *strip, uint32_t t,
                           uint32_t u) {
    const columns_run run = columns_open(pass, strip, u);
    return columns_has(&run, t)
               ? fft_read_number(run.top + t * pass->row_step, pass->format) - pass->offset
               : 0;
}

// To the operand of columns_multiply.
TC_DEVICE void join_rows(const forward_rows *x, uint32_t data[8]) {
    TC_UNROLL
    for (size_t i = 0; i < 8; i++)
        data[i] =
            tc_join_halves(x->at[i % 2 * 2][i / 4], x->at[i % 2 * 2 + 1][i / 4], (int)(i / 2 % 2));
}

// Returns the factor that the sums still need. FP16 goes into the product as it is.
TC_DEVICE float transform(const columns_arguments *pass, const columns_strip *strip,
                          columns_sums *sums) {
    forward_rows x[COLUMNS_BURST];
    if (!pass->in_vectors) {
        const fft_factors scale = fft_split_power(columns_exponent(pass, strip));
        TC_ROLLED
        for (uint32_t step = 0; step < pass->steps; step++) {
            TC_UNROLL
            for (uint32_t i = 0; i < 8; i++) {
                const uint32_t t = lane_row(step, i / 2), u = lane_column(strip) + i % 2 * 2;
                const fft_complex pair = {read_value(pass, strip, t, u),
                                          read_value(pass, strip, t, u + 1)};
                x->at[i / 2][i % 2] = scaled_pair(pair, scale);
            }
            uint32_t data[8];
            join_rows(x, data);
            columns_multiply(pass, strip, step, data, sums);
        }
        return pass->gain;
    }
    const columns_run run = columns_open(pass, strip, lane_column(strip));
    TC_ROLLED
    for (uint32_t first = 0; first < pass->steps; first += COLUMNS_BURST) {
        TC_UNROLL
        for (uint32_t i = 0; i < COLUMNS_BURST && first + i < pass->steps; i++)
            fetch_vectors(pass, &run, first + i, &x[i]);
        TC_UNROLL
        for (uint32_t i = 0; i < COLUMNS_BURST && first + i < pass->steps; i++) {
            uint32_t data[8];
            join_rows(&x[i], data);
            if (pass->format == FFT_BF16) {
                const fft_narrowing by = fft_narrowing_by(columns_exponent(pass, strip));
                TC_UNROLL
                for (int word = 0; word < 8; word++)
                    data[word] = fft_narrow(data[word], by);
            }
            columns_multiply(pass, strip, first + i, data, sums);
        }
    }
    // Only zeros have a larger exponent in FP16.
    return pass->gain * (pass->format == FFT_FP16
                             ? fft_power_of_two(fft_clamped(columns_exponent(pass, strip), 60))
                             : 1);
}

TC_DEVICE void forward_run(const columns_arguments *pass) {
    const uint32_t warp = tc_block() * (COLUMNS_THREADS / 32) + tc_warp();
    if (warp >= pass->warps)
        return;
    const columns_strip strip = columns_locate(pass, warp);
    columns_sums sums = {{{{0}}}};
    const float factor = transform(pass, &strip, &sums);
    TC_UNROLL
    for (int i = 0; i < 2 * COLUMNS_GROUP; i++) {
        const uint32_t k = 8 * (strip.matrix + (uint32_t)i / 2) + tc_thread() % 32 / 4;
        const uint32_t u = strip.column + tc_thread() % 4 * 4 + (uint32_t)i % 2 * 16;
        if (k >= pass->frequencies)
            return;
        fft_complex y[4];
        TC_UNROLL
        for (int j = 0; j < 4; j++) {
            y[j].re = columns_sum(&sums, i / 2, j, i % 2, 0) * factor;
            y[j].im = columns_sum(&sums, i / 2, j, i % 2, 1) * factor;
        }
        if (pass->turns)
            columns_twiddle(pass, k, u, -1, y);
        const uint32_t words[4] = {fft_pack(y[0]), fft_pack(y[1]), fft_pack(y[2]), fft_pack(y[3])};
        tc_global_store(strip.stage + k * pass->frequency_step + (size_t)4 * u, words, 4);
    }
}

TC_KERNEL(fft_columns_forward, forward_run, columns_arguments, COLUMNS_THREADS, COLUMNS_BLOCKS)

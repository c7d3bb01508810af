// Filters a tile by a DFT down its columns and direct sums along its rows; see arguments.h. A warp
// has 32 columns in the DFTs, and some pairs of frequencies between them. Row k of shared memory
// has the frequency f, and row k + H / 4 the other of its pair.
//
// With x and g at the top of FP16's range, those rows hold X / H, and then the sum and the
// difference of the pair's Y / (2^16 H). No modulus exceeds 2^15.
#include "fft/kernels/common/banded_product.h"
#include "fft/kernels/common/narrow.h"
#include "fft/kernels/toeplitz/tile.h"

enum {
    WARPS = HYBRID_THREADS / 32,
    STEPS = HYBRID_HEIGHT / 16,
    OCTETS = HYBRID_PAIRS / 8,
    OTHER = HYBRID_PAIRS * HYBRID_PITCH, // from a frequency to the other of its pair
    ROW_SUM_BITS = 16
};

// A warp's columns as tc_mma's `b`: [step][half]. Step s has the rows 64 (s / 4) + 4 m + s % 4.
typedef struct {
    uint32_t words[STEPS][2][4];
} strip;

TC_DEVICE void read_matrix(uint32_t words[4], const toeplitz_arguments *pass, uint32_t index) {
    tc_global_read(words, pass->matrices + (512 * index + tc_thread() % 32 * 16), 16);
}

// Returns the bits of its amax. `format` is a constant.
TC_DEVICE uint32_t strip_amax(const strip *x, fft_format format) {
    uint32_t pairs[2][2] = {{0, 0}, {0, 0}};
    TC_UNROLL
    for (int i = 0; i < 8 * STEPS; i++) {
        const uint32_t word = x->words[i / 8][i / 4 % 2][i % 4];
        pairs[i % 2][0] = format == FFT_BF16 ? tc_absmax_bf16x2(pairs[i % 2][0], word)
                                             : tc_absmax_f16x2(pairs[i % 2][0], word);
    }
    return tc_warp_max(tc_bits_of(fmaxf(fft_absmax(fft_decode(pairs[0], format), 0),
                                        fft_absmax(fft_decode(pairs[1], format), 0))));
}

// Returns the factor that the strip then still needs. FP16 goes into the product as it is.
TC_DEVICE float scale_strip(strip *x, fft_format format, int32_t exponent) {
    if (format != FFT_BF16) // only zeros have a larger exponent
        return fft_power_of_two(fft_clamped(exponent, 60));
    const fft_narrowing by = fft_narrowing_by(exponent);
    TC_UNROLL
    for (int i = 0; i < 8 * STEPS; i++)
        x->words[i / 8][i / 4 % 2][i % 4] = fft_narrow(x->words[i / 8][i / 4 % 2][i % 4], by);
    return 1;
}

// A matrix has the real parts of eight frequencies, and then their imaginary parts.
TC_DEVICE void forward(const toeplitz_arguments *pass, const strip *x, float factor) {
    uint32_t place =
        tc_thread() % 32 / 4 * HYBRID_PITCH + tc_thread() / 32 * 128 + tc_thread() % 4 * 8;
    TC_ROLLED
    for (uint32_t octet = 0; octet < OCTETS; octet++, place += 8 * HYBRID_PITCH) {
        float sums[2][2][8] = {{{0}}}; // of the even rows, and of the odd
        TC_UNROLL
        for (uint32_t step = 0; step < STEPS; step++) {
            uint32_t matrix[4];
            read_matrix(matrix, pass, STEPS * octet + step);
            tc_mma(sums[step % 2][0], matrix, x->words[step][0]);
            tc_mma(sums[step % 2][1], matrix, x->words[step][1]);
        }
        TC_UNROLL
        for (size_t i = 0; i < 8; i++) {
            const float *even = &sums[0][i / 4][i / 2 % 2 * 4],
                        *odd = &sums[1][i / 4][i / 2 % 2 * 4];
            const float signed_factor = i % 2 ? -factor : factor;
            uint32_t words[2];
            TC_UNROLL
            for (int j = 0; j < 2; j++)
                words[j] = tc_pack(fmaf(odd[j], signed_factor, even[j] * factor),
                                   fmaf(odd[j + 2], signed_factor, even[j + 2] * factor));
            tc_shared_store(place + (uint32_t)(i % 2 * OTHER + i / 2 * 32), words, 2);
        }
    }
}

// Returns the exponent that the tile was given. A barrier must follow.
TC_DEVICE int32_t transform_columns(const toeplitz_arguments *pass, uint32_t segments) {
    const fft_format format = pass->sides[FFT_INPUT].format;
    const bool is_needed = 2 * tc_warp() < segments + pass->steps - 1;
    const uint32_t lane = tc_thread() % 32;
    const uint32_t place = lane % 16 * pass->pitch + lane / 16 * 16 + tc_thread() / 32 * 64;
    strip x;
    uint32_t amax = 0;
    if (is_needed) {
        TC_UNROLL
        for (uint32_t i = 0; i < 2 * STEPS; i++)
            tc_shared_load_b(x.words[i / 2][i % 2],
                             place + toeplitz_row_place(pass, i / 8 * 64 + i / 2 % 4) + i % 2 * 32);
        amax = format == FFT_BF16 ? strip_amax(&x, FFT_BF16) : strip_amax(&x, FFT_FP16);
    }
    tc_shared_store_if(lane == 0, HYBRID_MAILBOX + tc_thread() / 32 * 4, amax);
    tc_block_sync();
    tc_shared_load(&amax, HYBRID_MAILBOX + lane % WARPS * 4, 1);
    const int32_t exponent = fft_exponent_for(tc_warp_max(amax));
    if (is_needed) {
        const float factor = scale_strip(&x, format, exponent);
        forward(pass, &x, factor / HYBRID_HEIGHT);
    }
    return exponent;
}

// `is_wide`, for more than eight segments of results, is a constant.
TC_DEVICE void filter_pair(const toeplitz_arguments *pass, const uint8_t *table, uint32_t k,
                           uint32_t segments, bool is_wide) {
    const uint32_t g = tc_thread() % 32 / 4;
    const uint32_t place = k * HYBRID_PITCH + tc_thread() % 32 * 16;
    const uint32_t bytes = BANDED_TABLE_BYTES(pass->steps);
    // Lanes without a segment take the first, and so stay inside the row.
    const uint32_t places[2] = {place - (g < segments ? 0 : BANDED_BYTES * g),
                                g + 8 < segments ? place + 8 * BANDED_BYTES
                                                 : place - BANDED_BYTES * g};
    table += (size_t)2 * k * bytes;
    banded_sums sums[2] = {{{{0}}}, {{{0}}}};
    banded_block blocks[2] = {banded_read(table), banded_read(table + bytes)};
    TC_ROLLED
    for (uint32_t step = 0; step < pass->steps; step++) {
        table += step + 1 < pass->steps ? BANDED_BYTES : 0;
        TC_UNROLL
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t words[2][4] = {{0}};
            TC_UNROLL
            for (int lower = 0; lower <= is_wide; lower++)
                tc_shared_load(words[lower], places[lower] + i * OTHER + BANDED_BYTES * step, 4);
            const banded_block block = blocks[i];
            blocks[i] = banded_read(i ? table + bytes : table);
            banded_multiply(&sums[i], words[0], words[1], &block);
        }
    }
    tc_warp_sync();
    TC_UNROLL
    for (int lower = 0; lower <= is_wide; lower++) {
        const float factor = 1.0F / (1 << ROW_SUM_BITS);
        uint32_t words[2][4];
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const fft_complex a = fft_scaled(banded_result(&sums[0], lower, i), factor);
            const fft_complex b = banded_result(&sums[1], lower, i);
            words[0][i] = tc_pack(fmaf(b.re, factor, a.re), fmaf(b.im, factor, a.im));
            words[1][i] = tc_pack(fmaf(b.re, -factor, a.re), fmaf(b.im, -factor, a.im));
        }
        TC_UNROLL
        for (uint32_t i = 0; i < 2; i++)
            tc_shared_store(place + (uint32_t)lower * 8 * BANDED_BYTES + i * OTHER, words[i], 4);
    }
}

// Sixteen rows of one parity. A lane has eight neighbours in two of them.
TC_DEVICE void store_rows(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                          const toeplitz_staged *staged, float sums[2][8], fft_factors scale) {
    const fft_operand *out = &pass->sides[FFT_OUTPUT];
    const uint32_t x = tc_thread() % 4 * 8;
    TC_UNROLL
    for (uint32_t lower = 0; lower < 2; lower++) {
        const uint32_t m = tc_thread() % 32 / 4 + 8 * lower;
        float y[8];
        TC_UNROLL
        for (uint32_t i = 0; i < 8; i++)
            y[i] = sums[i / 2 % 2][i % 2 * 4 + 2 * lower + i / 4] * scale.first * scale.second;
        uint32_t words[8];
        if (!pass->in_vectors[FFT_OUTPUT]) {
            TC_UNROLL
            for (int i = 0; i < 8; i++)
                words[i] = tc_bits_of(y[i]);
            tc_shared_store(staged->place + m * staged->pitch + 4 * x, &words[0], 4);
            tc_shared_store(staged->place + m * staged->pitch + 4 * x + 16, &words[4], 4);
            continue;
        }
        TC_UNROLL
        for (int i = 0; i < 8; i += 2)
            words[i / 2] =
                out->format == FFT_FP16 ? tc_pack(y[i], y[i + 1]) : tc_pack_bf16(y[i], y[i + 1]);
        const uint32_t row = staged->first + 2 * m, column = staged->column + x;
        tc_global_store_if(row < tile->rows && column < tile->columns,
                           tile->images[FFT_OUTPUT] +
                               (tile->row + (int32_t)row) * out->maps[1].stride +
                               2 * (int64_t)(tile->column + (int32_t)column),
                           words, 4);
    }
    if (!pass->in_vectors[FFT_OUTPUT])
        toeplitz_store_singly(pass, tile, staged);
}

// The even rows come from the pairs' sums, and the odd ones from their differences. Matrices
// 4 (2 b + parity) on are for the rows 32 b + 2 m + parity.
TC_DEVICE void backward(const toeplitz_arguments *pass, const toeplitz_tile *tile, uint32_t parity,
                        fft_factors scale) {
    const uint32_t own = parity * OTHER + tc_thread() / 32 * 128;
    const uint32_t place = own + tc_thread() % 4 * HYBRID_PITCH + tc_thread() % 32 / 4 * 16;
    uint32_t y[OCTETS][2][4];
    TC_UNROLL
    for (uint32_t i = 0; i < 2 * OCTETS; i++) {
        uint32_t words[4];
        tc_shared_load(words, place + 4 * i * HYBRID_PITCH, 4);
        TC_UNROLL
        for (uint32_t j = 0; j < 4; j++)
            y[i / 2][j / 2][j % 2 * 2 + i % 2] = words[j];
    }
    tc_warp_sync();
    toeplitz_staged staged = {own, HYBRID_PITCH, parity, 2,
                              tc_thread() / 32 * TOEPLITZ_WARP_COLUMNS};
    TC_ROLLED
    for (; staged.first < tile->rows; staged.first += 2 * TOEPLITZ_STAGED_ROWS) {
        const uint32_t first = HYBRID_MATRICES + OCTETS * (staged.first / 32 * 2 + parity);
        float sums[2][8] = {{0}, {0}};
        TC_UNROLL
        for (uint32_t octet = 0; octet < OCTETS; octet++) {
            uint32_t matrix[4];
            read_matrix(matrix, pass, first + octet);
            tc_mma(sums[0], matrix, y[octet][0]);
            tc_mma(sums[1], matrix, y[octet][1]);
        }
        store_rows(pass, tile, &staged, sums, scale);
    }
}

TC_DEVICE void hybrid_run(const toeplitz_arguments *pass) {
    const toeplitz_tile tile = toeplitz_locate(pass, tc_block());
    const uint32_t segments = (tile.columns + BANDED_WORDS - 1) / BANDED_WORDS;
    int32_t exponent = pass->exponent + ROW_SUM_BITS + 1 - (int32_t)fft_read(tile.table, 4);
    toeplitz_load(pass, &tile, WARPS);
    exponent -= transform_columns(pass, segments);
    tc_block_sync();
    const uint8_t *table = tile.table + 16 + banded_lane_offset(pass->steps);
    TC_ROLLED
    for (uint32_t k = tc_warp(); k < HYBRID_PAIRS; k += WARPS) {
        if (segments > 8)
            filter_pair(pass, table, k, segments, true);
        else
            filter_pair(pass, table, k, segments, false);
    }
    tc_block_sync();
    if (2 * tc_warp() >= segments)
        return;
    fft_factors scale = fft_split_power(exponent);
    scale.first *= pass->gain;
    TC_ROLLED
    for (uint32_t parity = 0; parity < 2; parity++)
        backward(pass, &tile, parity, scale);
}

TC_KERNEL(fft_hybrid, hybrid_run, toeplitz_arguments, HYBRID_THREADS, HYBRID_BLOCKS)

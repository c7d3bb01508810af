// Filters a tile by a DFT down its columns and direct sums along its rows; see arguments.h. A warp
// has 32 columns in the DFTs, and some pairs of frequencies between them. Row k of shared memory
// has the frequency f, and row k + H / 4 the other of its pair.
//
// With x and g at the top of FP16's range, those rows hold X / H, and then the sum and the
// difference of the pair's Y / (2^16 H). No modulus exceeds 2^15.
#include "fft/kernels/common/narrow.h"
#include "fft/kernels/toeplitz/tile.h"

enum {
    WARPS = HYBRID_THREADS / 32,
    STEPS = HYBRID_HEIGHT / 16,
    OCTETS = HYBRID_PAIRS / 8,
    OTHER = HYBRID_PAIRS * HYBRID_PITCH, // from a frequency to the other of its pair
    SEGMENT_BYTES = 64,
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
        pairs[i % 2][0] = fft_absmax_halves(pairs[i % 2][0], word, format);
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

// A matrix has the real parts of eight frequencies, and then their imaginary parts. A segment of 16
// columns is left as two of tc_mma's `b`, one for each part.
TC_DEVICE void forward(const toeplitz_arguments *pass, const strip *x, float factor) {
    uint32_t place = HYBRID_FREQUENCY(tc_thread() % 32 / 4) * HYBRID_PITCH +
                     tc_thread() / 32 * 128 + tc_thread() % 4 * 16;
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
        for (uint32_t i = 0; i < 4; i++) {
            const float *even = sums[0][i / 2], *odd = sums[1][i / 2];
            const float signed_factor = i % 2 ? -factor : factor;
            uint32_t words[4];
            TC_UNROLL
            for (int word = 0; word < 4; word++) {
                const int j = word % 2 * 4 + word / 2 * 2;
                words[word] = tc_pack(fmaf(odd[j], signed_factor, even[j] * factor),
                                      fmaf(odd[j + 1], signed_factor, even[j + 1] * factor));
            }
            tc_shared_store(place + i % 2 * OTHER + i / 2 * SEGMENT_BYTES, words, 4);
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
    const int32_t exponent = fft_exponent_for(fft_block_max(amax, HYBRID_MAILBOX, WARPS));
    if (is_needed) {
        const float factor = scale_strip(&x, format, exponent);
        forward(pass, &x, factor / HYBRID_HEIGHT);
    }
    return exponent;
}

// Sums along the row of one frequency, for `octets` of its segments, which is a constant. The
// Toeplitz matrix is on the left, and a column of the product is one part of a segment.
TC_DEVICE void filter_row(const toeplitz_arguments *pass, const uint8_t *entries, uint32_t row,
                          uint32_t segments, int octets, fft_complex y[2][4]) {
    uint32_t taps[2 * HYBRID_MOST_STEPS + 1][2];
    TC_UNROLL
    for (uint32_t i = 0; i <= 2 * HYBRID_MOST_STEPS; i++)
        if (i <= 2 * pass->steps)
            tc_global_read(taps[i], entries + (size_t)8 * 8 * i, 8);
    // Lanes without a segment take one of the first two, and so stay inside the row.
    uint32_t places[2];
    TC_UNROLL
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t segment = 8 * i + tc_thread() % 32 / 4;
        places[i] = row + tc_thread() % 4 * 16 +
                    SEGMENT_BYTES * (segment < segments ? segment : segment % 2 * (segments > 1));
    }
    float sums[2][2][8] = {{{0}}}; // [octet][part of the taps]
    TC_UNROLL
    for (uint32_t step = 0; step < HYBRID_MOST_STEPS; step++) {
        if (step >= pass->steps)
            break;
        TC_UNROLL
        for (int octet = 0; octet < octets; octet++) {
            uint32_t data[4];
            tc_shared_load(data, places[octet] + SEGMENT_BYTES * step, 4);
            TC_UNROLL
            for (int part = 0; part < 2; part++) {
                uint32_t(*w)[2] = &taps[(size_t)2 * step];
                const uint32_t matrix[4] = {w[1][part], w[0][part], w[2][part], w[1][part]};
                tc_mma(sums[octet][part], matrix, data);
            }
        }
    }
    TC_UNROLL
    for (int i = 0; i < 4 * octets; i++) {
        y[i / 4][i % 4].re = sums[i / 4][0][i % 4] - sums[i / 4][1][i % 4 + 4];
        y[i / 4][i % 4].im = sums[i / 4][0][i % 4 + 4] + sums[i / 4][1][i % 4];
    }
}

// It leaves a word for each column. In warp w's 32 columns, the eights are numbered XOR w % 4.
TC_DEVICE void filter_pair(const toeplitz_arguments *pass, const uint8_t *table, uint32_t k,
                           uint32_t segments, int octets) {
    const uint32_t bytes = 8 * HYBRID_ENTRIES(pass->steps), t = tc_thread() % 4;
    fft_complex y[2][2][4];
    TC_UNROLL
    for (uint32_t i = 0; i < 2; i++)
        filter_row(pass, table + (size_t)(2 * k + i) * bytes, k * HYBRID_PITCH + i * OTHER,
                   segments, octets, y[i]);
    tc_warp_sync();
    TC_UNROLL
    for (uint32_t i = 0; i < 4 * (uint32_t)octets; i++) {
        const float factor = 1.0F / (1 << ROW_SUM_BITS);
        const fft_complex a = fft_scaled(y[0][i / 4][i % 4], factor), b = y[1][i / 4][i % 4];
        const uint32_t words[2] = {tc_pack(fmaf(b.re, factor, a.re), fmaf(b.im, factor, a.im)),
                                   tc_pack(fmaf(b.re, -factor, a.re), fmaf(b.im, -factor, a.im))};
        const uint32_t place = k * HYBRID_PITCH + 128 * t + tc_thread() % 32 / 4 * 4 +
                               32 * ((i % 2 * 2 + i / 2 % 2) ^ t);
        tc_shared_store(place + i / 4 * 8 * SEGMENT_BYTES, &words[0], 1);
        tc_shared_store(place + i / 4 * 8 * SEGMENT_BYTES + OTHER, &words[1], 1);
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
    const uint32_t place = own + tc_thread() % 4 * HYBRID_PITCH +
                           (tc_thread() % 32 / 4 * 16 ^ tc_thread() / 32 % 4 * 32);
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
    const uint32_t segments = (tile.columns + 15) / 16;
    const uint32_t taps_exponent = fft_read(tile.table, 4);
    toeplitz_load(pass, &tile, WARPS);
    const int32_t exponent = pass->exponent + ROW_SUM_BITS + 1 - transform_columns(pass, segments) -
                             (int32_t)taps_exponent;
    tc_block_sync();
    const uint8_t *table =
        tile.table + (16 + 8 * (HYBRID_CENTRE - 8 + tc_thread() % 4 * 2 - tc_thread() % 32 / 4));
    TC_ROLLED
    for (uint32_t k = tc_warp(); k < HYBRID_PAIRS; k += WARPS) {
        if (segments > 8)
            filter_pair(pass, table, k, segments, 2);
        else
            filter_pair(pass, table, k, segments, 1);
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

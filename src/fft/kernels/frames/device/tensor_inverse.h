// The inverse STFT's core on tensor cores, for FP16 and BF16 spectra. It is tensor_core.h
// backwards. With V = 1 / W, T = TILES, t = T b + a, and bins above n / 2 as the mirror images of
// others,
//
//     Y_a[c, k]    = sum_m V_T^(a m) X[c + RADIX k + m n / T]
//     x[16 T j + t] = Re sum_c w_c V_RADIX^(j c) V_n^(t c) sum_k V_(16 T)^(t k) Y_a[c, k]
//
// for c up to RADIX / 2, where w_c is 2, or 1 at both ends. The sum over m stays in halves. The
// data is the right operand of both products, and lane (g, t) is as in tc_mma.
#ifndef FFT_KERNELS_FRAMES_DEVICE_TENSOR_INVERSE_H
#define FFT_KERNELS_FRAMES_DEVICE_TENSOR_INVERSE_H

#include "device/half_sums.h"
#include "fft/kernels/common/narrow.h"
#include "fft/kernels/frames/device/warp.h"

enum {
    FRAMES_TILES = FRAMES_LENGTH / FRAMES_RADIX / 16,
    FRAMES_STEPS = (FRAMES_RADIX + 15) / 16, // of 16 j; also, the eights of c
    // A lane's pairs of bins for each m: two in each of its columns, and one of the Nyquist column.
    FRAMES_PAIRS = 2 * FRAMES_STEPS + FRAMES_PACKS_NYQUIST(FRAMES_RADIX),
    FRAMES_ROW_PITCH = 4 * FRAMES_LENGTH,
    FRAMES_HOLDS_WINDOW = FRAMES_TILES < 4
};

typedef struct {
    frames_inverse_operands operands;
    float window[2 * FRAMES_STEPS][FRAMES_TILES][4]; // [eight j][vector]
    int32_t exponent;
} frames_core;

// [m][pair][bin of the pair], and later [a][pair][part].
typedef uint32_t frames_bins[FRAMES_TILES][FRAMES_PAIRS][2];

TC_DEVICE bool frames_has_row(int eight) {
    return 8 * eight + frames_lane() / 4 < FRAMES_RADIX;
}

// The bytes from a frame's start to one of the lane's vectors of four samples.
TC_DEVICE uint32_t frames_vector_place(int eight, int vector) {
    return 4 * (16 * FRAMES_TILES * (frames_lane() / 4) +
                FRAMES_INVERSE_TIME(FRAMES_TILES, frames_lane() % 4, 0)) +
           4 * (uint32_t)(128 * FRAMES_TILES * eight +
                          FRAMES_INVERSE_TIME(FRAMES_TILES, 0, 4 * vector));
}

// The window must be in shared memory. Rows are multiplied by 2^exponent.
TC_DEVICE void frames_start_core(const frames_arguments *args, frames_core *core,
                                 int32_t exponent) {
    fft_load_matrix(
        (uint32_t *)&core->operands, args->constants,
        (sizeof core->operands.second + FRAMES_TILES * sizeof *core->operands.tiles) / 16, 0);
    core->exponent = exponent;
    TC_UNROLL
    for (int i = 0; i < (FRAMES_HOLDS_WINDOW ? 2 * FRAMES_STEPS * FRAMES_TILES : 0); i++)
        frames_get(core->window[i / FRAMES_TILES][i % FRAMES_TILES],
                   frames_has_row(i / FRAMES_TILES)
                       ? frames_vector_place(i / FRAMES_TILES, i % FRAMES_TILES)
                       : 0,
                   4);
}

// A lane's first bin of a pair has k = t, or 8 more, and its second 4 more. This is how far the
// first lies above the lane's own lowest.
TC_DEVICE int frames_pair_bin(int m, int pair) {
    const int above = pair == 2 * FRAMES_STEPS ? 0 : 8 * (pair / 2) + 8 * FRAMES_RADIX * (pair % 2);
    return above + FRAMES_LENGTH / FRAMES_TILES * m;
}

// The imaginary parts of DC and Nyquist do not count.
TC_DEVICE void frames_read_bins(frames_bins x, uint32_t spectrum) {
    const uint32_t row = FRAMES_RADIX * (frames_lane() % 4);
    const frames_places columns[2] = {frames_places_of(spectrum, row + frames_lane() / 4, 4),
                                      frames_places_of(spectrum, row + FRAMES_RADIX / 2, 4)};
    TC_UNROLL
    for (int i = 0; i < 2 * FRAMES_TILES * FRAMES_PAIRS; i++) {
        const int m = i / 2 / FRAMES_PAIRS, pair = i / 2 % FRAMES_PAIRS;
        const int bin = frames_pair_bin(m, pair) + 4 * FRAMES_RADIX * (i % 2);
        const frames_places places = columns[pair == 2 * FRAMES_STEPS];
        tc_shared_load(&x[m][pair][i % 2],
                       2 * bin < FRAMES_LENGTH ? places.up + 4 * bin
                                               : places.down + 4 * (FRAMES_LENGTH - bin),
                       1);
        if (2 * bin % FRAMES_LENGTH == 0 && pair < 2 * FRAMES_STEPS)
            x[m][pair][i % 2] &= frames_lane() ? ~0U : 0xffffU;
    }
}

// Makes planes of FP16 with an amax in [2^7, 2^8), which has room for the sums over m and k.
// Returns the exponent that this took. `format` is a constant.
TC_DEVICE int32_t frames_normalize(frames_bins x, fft_format format) {
    uint32_t most[2] = {0, 0};
    TC_UNROLL
    for (int i = 0; i < 2 * FRAMES_TILES * FRAMES_PAIRS; i++) {
        const uint32_t word = x[i / 2 / FRAMES_PAIRS][i / 2 % FRAMES_PAIRS][i % 2];
        most[0] = fft_absmax_halves(most[0], word, format);
    }
    int32_t exponent =
        fft_exponent_for(tc_warp_max(tc_bits_of(fft_absmax(fft_decode(most, format), 0)))) - 7;
    exponent = format == FFT_FP16 ? fft_clamped(exponent, 15) : exponent;
    const fft_narrowing by = fft_narrowing_by(exponent);
    const float factor = format == FFT_FP16 ? fft_power_of_two(exponent) : 1;
    const uint32_t scale = tc_pack(factor, factor);
    TC_UNROLL
    for (int i = 0; i < FRAMES_TILES * FRAMES_PAIRS; i++) {
        const int m = i / FRAMES_PAIRS, pair = i % FRAMES_PAIRS;
        uint32_t *own = x[m][pair];
        const uint32_t low = format == FFT_FP16 ? own[0] : fft_narrow(own[0], by);
        const uint32_t high = format == FFT_FP16 ? own[1] : fft_narrow(own[1], by);
        // Only column 0 takes the Nyquist column.
        const uint32_t kept = pair == 2 * FRAMES_STEPS && frames_lane() >= 4 ? 0 : scale;
        const bool is_mirrored = 2 * frames_pair_bin(m, pair) >= FRAMES_LENGTH;
        own[0] = tc_multiply_halves(tc_join_halves(low, high, 0), kept);
        own[1] = tc_multiply_halves(tc_join_halves(low, high, 1),
                                    is_mirrored ? tc_negate_halves(kept) : kept);
    }
    return exponent;
}

// u + v and u - v, where v is first multiplied by i if it `turns`.
TC_DEVICE void frames_radix2(uint32_t u[2], uint32_t v[2], bool turns) {
    const uint32_t one = 0x3c003c00U;
    const uint32_t term[2] = {turns ? tc_negate_halves(v[1]) : v[0], turns ? v[0] : v[1]};
    TC_UNROLL
    for (int part = 0; part < 2; part++) {
        v[part] = tc_multiply_add_halves(tc_negate_halves(term[part]), one, u[part]);
        u[part] = tc_multiply_add_halves(term[part], one, u[part]);
    }
}

// It leaves each a at the reverse of its bits.
TC_DEVICE void frames_sum_tiles(frames_bins x) {
    TC_UNROLL
    for (int apart = FRAMES_TILES / 2; apart; apart /= 2) {
        TC_UNROLL
        for (int i = 0; i < FRAMES_TILES * FRAMES_PAIRS; i++) {
            const int m = i / FRAMES_PAIRS;
            if (!(m & apart))
                frames_radix2(x[m][i % FRAMES_PAIRS], x[m + apart][i % FRAMES_PAIRS], m > apart);
        }
    }
}

// Gives a tile's samples, with 16 j to a product.
TC_DEVICE void frames_invert_tile(const frames_core *core, int tile, uint32_t y[FRAMES_PAIRS][2],
                                  float samples[FRAMES_STEPS][8]) {
    uint32_t planes[3][4] = {{0}}; // real, imaginary, and that negated
    TC_UNROLL
    for (int i = 0; i < 2 * FRAMES_STEPS; i++) {
        planes[0][i] = y[i][0];
        planes[1][i] = y[i][1];
        planes[2][i] = y[i][1] ^ 0x80008000U;
    }
    const uint32_t(*matrix)[4] = core->operands.tiles[tile].first;
    float sums[2][8] = {{0}};
    tc_mma(sums[0], matrix[0], planes[0]);
    tc_mma(sums[1], matrix[1], planes[0]);
    tc_mma(sums[0], matrix[1], planes[2]);
    tc_mma(sums[1], matrix[0], planes[1]);
    if (FRAMES_PACKS_NYQUIST(FRAMES_RADIX)) {
        const uint32_t column[4] = {y[FRAMES_PAIRS - 1][0], y[FRAMES_PAIRS - 1][1], 0, 0};
        tc_mma(sums[1], core->operands.tiles[tile].nyquist, column);
    }
    TC_UNROLL
    for (int eight = 0; eight < FRAMES_STEPS; eight++) {
        uint32_t operand[4];
        TC_UNROLL
        for (int i = 0; i < 4; i += 2) {
            fft_complex pair[2];
            TC_UNROLL
            for (int j = 0; j < 2; j++) {
                const int at = 4 * eight + i + j;
                const fft_complex sum = {sums[0][at], sums[1][at]};
                pair[j] =
                    fft_product(sum, fft_decode(core->operands.tiles[tile].twiddles[at], FFT_FP32));
            }
            operand[i] = tc_pack(pair[0].re, pair[1].re);
            operand[i + 1] = tc_pack(pair[0].im, pair[1].im);
        }
        TC_UNROLL
        for (int step = 0; step < FRAMES_STEPS; step++)
            tc_mma(samples[step], core->operands.second[step][eight], operand);
    }
}

TC_DEVICE void frames_put_row(const frames_core *core, float samples[FRAMES_TILES][FRAMES_STEPS][8],
                              float gain, uint32_t row) {
    TC_UNROLL
    for (int i = 0; i < (FRAMES_RADIX + 7) / 8 * FRAMES_TILES; i++) {
        const int eight = i / FRAMES_TILES, vector = i % FRAMES_TILES;
        if (!frames_has_row(eight))
            continue;
        float values[4];
        if (!FRAMES_HOLDS_WINDOW)
            frames_get(values, frames_vector_place(eight, vector), 4);
        TC_UNROLL
        for (int j = 0; j < 4; j++) {
            const int a = (4 * vector + j) % FRAMES_TILES, column = (4 * vector + j) / FRAMES_TILES;
            values[j] = samples[a][eight / 2][column / 2 * 4 + eight % 2 * 2 + column % 2] * gain *
                        (FRAMES_HOLDS_WINDOW ? core->window[eight][vector][j] : values[j]);
        }
        frames_put(row + frames_vector_place(eight, vector), values, 4);
    }
}

// It is done with the spectra when it returns.
TC_DEVICE void frames_begin_rows(const frames_arguments *args, const frames_core *core,
                                 uint32_t spectra, uint32_t frames, uint32_t rows) {
    TC_ROLLED
    for (; frames; frames--, spectra += 4 * args->row_words, rows += FRAMES_ROW_PITCH) {
        frames_bins x;
        frames_read_bins(x, spectra);
        const int32_t exponent = args->spectrum_format == FFT_FP16 ? frames_normalize(x, FFT_FP16)
                                                                   : frames_normalize(x, FFT_BF16);
        frames_sum_tiles(x);
        float samples[FRAMES_TILES][FRAMES_STEPS][8] = {{{0}}};
        TC_UNROLL
        for (int a = 0; a < FRAMES_TILES; a++)
            frames_invert_tile(core, a, x[FRAMES_TILES == 4 ? a / 2 + a % 2 * 2 : a], samples[a]);
        frames_put_row(core, samples, frames_times_power(1, core->exponent - exponent), rows);
    }
    tc_warp_sync();
}

// They are whole already.
TC_DEVICE void frames_finish_rows(uint32_t rows) {
    (void)rows;
}

#endif

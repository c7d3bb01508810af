// The STFT's core on tensor cores. A warp holds one frame of n = RADIX x 16 x TILES samples, whose
// tile a has the times t = TILES b + a below 16 TILES. With c up to RADIX / 2, and k below 16,
//
//     Y_a[c + RADIX k] = sum_b W_(16 TILES)^(t k) W_n^(t c) sum_j W_RADIX^(j c) x[16 TILES j + t]
//
// and two tiles end with X = Y_0 + Y_1 and, n / 2 further on, Y_0 - Y_1. Bins above n / 2 are the
// mirror images of those that the other c would have given, so there is no post-processing.
//
// The inner sum is a product with the samples on the right. Its result, with rows c, lies as the
// left operand of the outer sum does. Lane (g, t) is as in tc_mma.
#ifndef FFT_KERNELS_FRAMES_DEVICE_TENSOR_CORE_H
#define FFT_KERNELS_FRAMES_DEVICE_TENSOR_CORE_H

#include "fft/kernels/frames/device/band_products.h"
#include "fft/kernels/frames/device/input.h"

enum {
    FRAMES_TILES = FRAMES_LENGTH / FRAMES_RADIX / 16,
    FRAMES_SWIZZLE = 2 * FRAMES_TILES - 1,
    FRAMES_IS_SINGLE = 0,
    // Of a row for band_products.h. A packed Nyquist column would lie in all of them.
    FRAMES_SLOTS = FRAMES_PACKS_NYQUIST(FRAMES_RADIX) ? 0 : 16 * FRAMES_TILES,
    FRAMES_SLOTS_HEADROOM = 1 + FRAMES_TILES, // bits, with which FP16 holds any power of (2 n)^2
    FRAMES_STEPS = (FRAMES_RADIX + 15) / 16,  // of 16 j; also, the eights of c
    FRAMES_QUADS = (FRAMES_RADIX + 3) / 4,    // a lane has j = 4 quad + t
    FRAMES_WORDS = 2 * FRAMES_TILES,          // and so many times of each
    FRAMES_QUAD_SAMPLES = 64 * FRAMES_TILES
};

typedef float frames_samples[FRAMES_QUADS][FRAMES_WORDS];

typedef struct {
    frames_operands operands;
    frames_samples window;
    fft_factors gain;
} frames_core;

// The results of a tile, as tc_mma leaves them. The Nyquist column's are in row 0, and interleaved.
typedef struct {
    float re[8], im[8], nyquist[8];
} frames_tile;

// The index of a lane's sample in its first quad.
TC_DEVICE uint32_t frames_time(int word) {
    return 16 * FRAMES_TILES * (frames_lane() % 4) + frames_lane() / 4 * 2 + word % 2 +
           16 * (word / 2);
}

// Samples past the frame's end are not read, as they might not be finite.
TC_DEVICE void frames_load_frame(frames_samples x, frames_buffer input, uint32_t first,
                                 uint32_t samples, bool in_pairs) {
    uint32_t words[FRAMES_QUADS][FRAMES_WORDS] = {{0}};
    if (in_pairs) {
        TC_UNROLL
        for (int word = 0; word < FRAMES_WORDS; word += 2) {
            const uint32_t from = frames_place(input, first + frames_time(word));
            TC_UNROLL
            for (int quad = 0; quad < FRAMES_QUADS; quad++)
                if (4 * quad + frames_lane() % 4 < FRAMES_RADIX)
                    tc_shared_load(&words[quad][word], from + 4 * FRAMES_QUAD_SAMPLES * quad, 2);
        }
    } else {
        TC_UNROLL
        for (int word = 0; word < FRAMES_WORDS; word++) {
            const uint32_t from = frames_place(input, first + frames_time(word));
            const int32_t left = (int32_t)(tc_pin_word(samples) - frames_time(word));
            TC_UNROLL
            for (int quad = 0; quad < FRAMES_QUADS; quad++)
                tc_shared_load_if(FRAMES_QUAD_SAMPLES * quad < left, &words[quad][word],
                                  from + 4 * FRAMES_QUAD_SAMPLES * quad);
        }
    }
    TC_UNROLL
    for (int i = 0; i < FRAMES_QUADS * FRAMES_WORDS; i++)
        x[i / FRAMES_WORDS][i % FRAMES_WORDS] =
            tc_float_of(words[i / FRAMES_WORDS][i % FRAMES_WORDS]);
}

TC_DEVICE void frames_start_core(const frames_arguments *args, frames_core *core) {
    const frames_buffer window = {0, 0};
    fft_load_matrix(
        (uint32_t *)&core->operands, args->constants,
        (sizeof core->operands.first + FRAMES_TILES * sizeof *core->operands.tiles) / 16, 0);
    const int32_t height = frames_load_window(args, FRAMES_LENGTH);
    frames_scale_window(args, FRAMES_LENGTH, -height);
    frames_load_frame(core->window, window, 0, FRAMES_LENGTH, true);
    const int32_t headroom = FRAMES_SLOTS && args->slot_steps ? FRAMES_SLOTS_HEADROOM : 0;
    TC_UNROLL
    for (int i = 0; i < (FRAMES_SLOTS ? 16 * FRAMES_TILES : 0); i++) {
        uint32_t *part = &core->operands.tiles[i / 16].twiddles[i / 2 % 8][i % 2];
        *part = tc_bits_of(tc_float_of(*part) * fft_power_of_two(-headroom));
    }
    core->gain = fft_split_power(args->exponent + height + headroom - args->weights_exponent);
    core->gain.second *= args->mantissa;
}

// Applies the window, and brings the frame's amax into [1, 2). FP16 then holds any sum, and what it
// loses to underflow is far below the rounding of that amax. Returns the power of two taken out.
TC_DEVICE float frames_normalize(const frames_core *core, frames_samples x) {
    float amax[FRAMES_WORDS] = {0};
    TC_UNROLL
    for (int quad = 0; quad < FRAMES_QUADS; quad++) {
        TC_UNROLL
        for (int word = 0; word < FRAMES_WORDS; word++) {
            x[quad][word] *= core->window[quad][word];
            amax[word] = fmaxf(quad ? amax[word] : 0x1p-126F, fabsf(x[quad][word]));
        }
    }
    TC_UNROLL
    for (int word = 1; word < FRAMES_WORDS; word++)
        amax[0] = fmaxf(amax[0], amax[word]);
    const uint32_t unit = fft_smaller(tc_warp_max(tc_bits_of(amax[0])) & 0x7f800000U, 253U << 23);
    TC_UNROLL
    for (int i = 0; i < FRAMES_QUADS * FRAMES_WORDS; i++)
        x[i / FRAMES_WORDS][i % FRAMES_WORDS] *= tc_float_of((254U << 23) - unit);
    return tc_float_of(unit);
}

// The inner sum and the twiddles, as two left operands.
TC_DEVICE void frames_first_stage(const frames_core *core, frames_samples x, int tile,
                                  uint32_t re[4], uint32_t im[4]) {
    float sums[2][8] = {{0}};
    TC_UNROLL
    for (int step = 0; step < FRAMES_STEPS; step++) {
        uint32_t operand[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const int quad = 4 * step + 2 * (i % 2);
            const int word = i / 2 * FRAMES_TILES + tile;
            operand[i] =
                quad >= FRAMES_QUADS
                    ? 0
                    : tc_pack(x[quad][word], quad + 1 < FRAMES_QUADS ? x[quad + 1][word] : 0);
        }
        tc_mma(sums[0], core->operands.first[0][step], operand);
        tc_mma(sums[1], core->operands.first[1][step], operand);
    }
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        fft_complex pair[2];
        TC_UNROLL
        for (int j = 0; j < 2; j++) {
            const fft_complex sum = {sums[0][2 * i + j], sums[1][2 * i + j]};
            pair[j] = fft_product(
                sum, fft_decode(core->operands.tiles[tile].twiddles[2 * i + j], FFT_FP32));
        }
        re[i] = i % 2 < FRAMES_STEPS ? tc_pack(pair[0].re, pair[1].re) : 0;
        im[i] = i % 2 < FRAMES_STEPS ? tc_pack(pair[0].im, pair[1].im) : 0;
    }
}

TC_DEVICE frames_tile frames_second_stage(const frames_core *core, int tile, const uint32_t re[4],
                                          uint32_t im[4]) {
    const uint32_t(*matrix)[4] = core->operands.tiles[tile].second;
    frames_tile y = {{0}, {0}, {0}};
    if (FRAMES_PACKS_NYQUIST(FRAMES_RADIX)) {
        tc_mma(y.nyquist, im, core->operands.tiles[tile].nyquist);
        im[0] = frames_lane() < 4 ? 0 : im[0];
        im[2] = frames_lane() < 4 ? 0 : im[2];
    }
    tc_mma(y.re, re, matrix[0]);
    tc_mma(y.im, re, matrix[1]);
    tc_mma(y.re, im, matrix[2]);
    tc_mma(y.im, im, matrix[0]);
    return y;
}

// `y` has each tile's Y[k], for the k that is `bin` above the lane's first. It gives X[k], or if
// `mirrored` X[n / TILES - k]. `gain` is squared for power.
TC_DEVICE void frames_put_bin(frames_places row, int bin, const fft_complex y[FRAMES_TILES],
                              bool mirrored, bool wanted, float gain, bool power) {
    fft_complex x = y[0];
    if (FRAMES_TILES > 1) {
        x.re += mirrored ? -y[FRAMES_TILES - 1].re : y[FRAMES_TILES - 1].re;
        x.im += mirrored ? -y[FRAMES_TILES - 1].im : y[FRAMES_TILES - 1].im;
    }
    const uint32_t place = (mirrored ? row.down : row.up) +
                           (power ? 4 : 8) * (mirrored ? 16 * FRAMES_RADIX - bin : bin);
    const float parts[2] = {x.re * gain, x.im * (mirrored ? -gain : gain)};
    if (power)
        tc_shared_store_if(wanted, place, tc_bits_of(fft_power(x) * gain));
    else if (wanted)
        frames_put(place, parts, 2);
}

// Sum i of a lane has c = g + 8 (i / 2 % 2) and k = t + 4 (i % 2) + 8 (i / 4). Each bin is written
// once, so columns that are their own mirror images give only half of theirs.
TC_DEVICE void frames_put_row(uint32_t start, const frames_tile tiles[FRAMES_TILES], float gain,
                              bool power) {
    const uint32_t g = frames_lane() / 4;
    const uint32_t t = frames_lane() % 4;
    const frames_places row = frames_places_of(start, g + FRAMES_RADIX * t, power ? 4 : 8);
    fft_complex y[FRAMES_TILES];
    TC_UNROLL
    for (int i = 0; i < 8; i++) {
        if (i / 2 % 2 >= FRAMES_STEPS)
            continue;
        const uint32_t c = g + 8 * (i / 2 % 2);
        const int bin = 8 * (i / 2 % 2) + FRAMES_RADIX * (4 * (i % 2) + 8 * (i / 4));
        const bool is_last = i == (FRAMES_TILES > 1 ? 0 : 4) && t == 0; // X[n / 2], if c is 0
        TC_UNROLL
        for (int a = 0; a < FRAMES_TILES; a++)
            y[a].re = tiles[a].re[i], y[a].im = tiles[a].im[i];
        if (FRAMES_TILES > 1 || i < 4)
            frames_put_bin(row, bin, y, false, 2 * c <= FRAMES_RADIX, gain, power);
        if (FRAMES_TILES > 1 || i >= 4)
            frames_put_bin(row, bin, y, true, c ? 2 * c < FRAMES_RADIX : is_last, gain, power);
    }
    TC_UNROLL
    for (int i = 0; i < (FRAMES_PACKS_NYQUIST(FRAMES_RADIX) ? 8 : 0); i += 4) {
        TC_UNROLL
        for (int a = 0; a < FRAMES_TILES; a++)
            y[a].re = tiles[a].nyquist[i], y[a].im = tiles[a].nyquist[i + 1];
        TC_UNROLL
        for (int a = 0; a < FRAMES_TILES; a++)
            frames_put_bin(row, FRAMES_RADIX / 2 + FRAMES_RADIX * i, y, a, g == 0, gain, power);
    }
}

// With two tiles, the second 16 slots have the mirror images.
TC_DEVICE void frames_put_slots(uint32_t row, const frames_tile tiles[FRAMES_TILES], float gain) {
    const uint32_t place = row + frames_lane() % 4 * FRAMES_SLOT_BYTES + frames_lane() / 4 * 4;
    TC_UNROLL
    for (int i = 0; i < 4 * FRAMES_TILES; i++) {
        float powers[2];
        TC_UNROLL
        for (int half = 0; half < 2; half++) {
            const int sum = i % 2 + 2 * half + i / 2 % 2 * 4;
            fft_complex x = {tiles->re[sum], tiles->im[sum]};
            if (FRAMES_TILES > 1) {
                x.re += i / 4 ? -tiles[FRAMES_TILES - 1].re[sum] : tiles[FRAMES_TILES - 1].re[sum];
                x.im += i / 4 ? -tiles[FRAMES_TILES - 1].im[sum] : tiles[FRAMES_TILES - 1].im[sum];
            }
            powers[half] = fft_power(x);
        }
        const uint32_t word = tc_pack(powers[0], powers[1]);
        tc_shared_store(place + 4 * FRAMES_SLOT_BYTES * (uint32_t)i, &word, 1);
    }
    tc_shared_store_if(frames_lane() == 0, row + FRAMES_SLOTS * FRAMES_SLOT_BYTES,
                       tc_bits_of(gain));
}

typedef enum { FRAMES_AS_VALUES, FRAMES_AS_POWER, FRAMES_IN_SLOTS } frames_row_form;

// `form` is a constant.
TC_DEVICE void frames_transform_frame(const frames_core *core, frames_samples x, uint32_t row,
                                      frames_row_form form) {
    const bool power = form == FRAMES_AS_POWER;
    frames_tile tiles[FRAMES_TILES];
    const float gain = frames_normalize(core, x) * core->gain.first * core->gain.second;
    TC_UNROLL
    for (int tile = 0; tile < FRAMES_TILES; tile++) {
        uint32_t re[4];
        uint32_t im[4];
        frames_first_stage(core, x, tile, re, im);
        tiles[tile] = frames_second_stage(core, tile, re, im);
    }
    if (form == FRAMES_IN_SLOTS)
        frames_put_slots(row, tiles, gain);
    else
        frames_put_row(row, tiles, power ? gain * gain : gain, power);
}

TC_DEVICE void frames_transform(const frames_arguments *args, const frames_core *core,
                                frames_buffer input, uint32_t first, uint32_t frames, uint32_t rows,
                                uint32_t pitch) {
    const uint32_t end = rows + frames * pitch;
    const bool in_pairs = frames_reads_pairs(args, FRAMES_LENGTH, first);
    frames_samples x;
    const bool in_slots = FRAMES_SLOTS && args->slot_steps;
    // The usual cases have loops without branches.
    TC_ROLLED
    for (; rows != end && in_slots && in_pairs; rows += pitch, first += args->hop) {
        frames_load_frame(x, input, first, FRAMES_LENGTH, true);
        frames_transform_frame(core, x, rows, FRAMES_IN_SLOTS);
    }
    TC_ROLLED
    for (; rows != end && args->power && in_pairs; rows += pitch, first += args->hop) {
        frames_load_frame(x, input, first, FRAMES_LENGTH, true);
        frames_transform_frame(core, x, rows, FRAMES_AS_POWER);
    }
    TC_ROLLED
    for (; rows != end; rows += pitch, first += args->hop) {
        frames_load_frame(x, input, first, args->samples, in_pairs);
        if (in_slots)
            frames_transform_frame(core, x, rows, FRAMES_IN_SLOTS);
        else if (args->power)
            frames_transform_frame(core, x, rows, FRAMES_AS_POWER);
        else
            frames_transform_frame(core, x, rows, FRAMES_AS_VALUES);
    }
}

#endif

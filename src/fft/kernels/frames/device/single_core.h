// The STFT's core in FP32: the complex FFT of a frame's pairs of samples, and the post-processing
// of common/real.h. With S and D for Z[k] + Z* and Z[k] - Z*, a gain g, and v = -i g w^k,
//
//     X[k] = g S + v D        X[M - k] = conj(g S - v D)
//
// A lane takes the k below M / 2 of its columns, and gets their mirror images from other lanes.
#ifndef FFT_KERNELS_FRAMES_DEVICE_SINGLE_CORE_H
#define FFT_KERNELS_FRAMES_DEVICE_SINGLE_CORE_H

#include "fft/kernels/frames/device/butterflies.h"
#include "fft/kernels/frames/device/input.h"

enum {
    FRAMES_SWIZZLE = 0,
    FRAMES_IS_SINGLE = 1,
    FRAMES_SLOTS = 0,
    FRAMES_PAIRS = FRAMES_LANES / 2, // of a column
    // Bytes of a frame's Z[M / 2] to Z[M], padded so that the next frame's lanes meet other banks.
    FRAMES_MIRROR_PITCH = 8 * ((FRAMES_POINTS / 2 + 16) / 16 * 16 + FRAMES_LANES % 16)
};

typedef struct {
    fft_complex twiddles[FRAMES_RADIX];
    fft_complex v[FRAMES_COLUMNS * FRAMES_PAIRS];
    float gain;
} frames_core;

TC_DEVICE void frames_start_core(const frames_arguments *args, frames_core *core) {
    frames_load_list(args, 0, core->twiddles, FRAMES_RADIX);
    frames_load_list(args, 1, core->v, FRAMES_COLUMNS * FRAMES_PAIRS);
    const int32_t height = frames_load_window(args, FRAMES_LENGTH);
    const int32_t early = frames_early_exponent(args, args->exponent + height);
    frames_scale_window(args, FRAMES_LENGTH, early - height);
    core->gain = frames_times_power(args->mantissa, args->exponent + height - early - 1);
    TC_UNROLL
    for (int i = 0; i < FRAMES_COLUMNS * FRAMES_PAIRS; i++)
        core->v[i] = fft_scaled(core->v[i], core->gain);
}

// Samples past a short frame's end are not read, as they might not be finite.
TC_DEVICE void frames_load_frames(const frames_arguments *args, fft_complex x[FRAMES_RADIX],
                                  frames_buffer input, uint32_t first) {
    enum { STEP = 2 * FRAMES_LANES };
    const uint32_t own = 2 * frames_column(0);
    const uint32_t from = frames_place(input, first + frames_own_frame() * args->hop + own);
    uint32_t words[FRAMES_RADIX][2];
    if (frames_reads_pairs(args, FRAMES_LENGTH, first)) {
        TC_UNROLL
        for (int j = 0; j < FRAMES_RADIX; j++)
            tc_shared_load(words[j], from + 4 * STEP * j, 2);
    } else {
        const int32_t left = (int32_t)tc_pin_word(args->samples - own);
        TC_UNROLL
        for (int i = 0; i < 2 * FRAMES_RADIX; i++) {
            const int index = i / 2 * STEP + i % 2;
            words[i / 2][i % 2] = 0;
            tc_shared_load_if(index < left, &words[i / 2][i % 2], from + 4 * index);
        }
    }
    TC_UNROLL
    for (int j = 0; j < FRAMES_RADIX; j++) {
        float weights[2];
        frames_get(weights, 4 * (own + STEP * j), 2);
        x[j].re = tc_float_of(words[j][0]) * weights[0];
        x[j].im = tc_float_of(words[j][1]) * weights[1];
    }
}

// Replaces z[i][PAIRS + k] by the mirror image of z[i][k]. `buffer` is then free.
TC_DEVICE void frames_trade_mirrors(fft_complex z[FRAMES_COLUMNS][FRAMES_LANES], uint32_t buffer) {
    const uint32_t middle = buffer + frames_own_frame() * FRAMES_MIRROR_PITCH;
    const uint32_t end = middle + 8 * (FRAMES_POINTS / 2);
    TC_UNROLL
    for (int i = 0; i < FRAMES_COLUMNS; i++) {
        TC_UNROLL
        for (int k = 0; k < FRAMES_PAIRS; k++) {
            const float parts[2] = {z[i][FRAMES_PAIRS + k].re, z[i][FRAMES_PAIRS + k].im};
            if (frames_keeps_column(i))
                frames_put(middle + 8 * (frames_column(i) + FRAMES_RADIX * k), parts, 2);
        }
    }
    const float dc[2] = {z[0][0].re, z[0][0].im};
    if (frames_keeps_column(0) && frames_column(0) == 0)
        frames_put(end, dc, 2);
    tc_warp_sync();
    TC_UNROLL
    for (int i = 0; i < FRAMES_COLUMNS; i++) {
        const uint32_t own = tc_pin_word(end - 8 * fft_smaller(frames_column(i), FRAMES_RADIX - 1));
        TC_UNROLL
        for (int k = 0; k < FRAMES_PAIRS; k++) {
            uint32_t words[2];
            tc_shared_load(words, own - 8 * FRAMES_RADIX * k, 2);
            z[i][FRAMES_PAIRS + k] = fft_decode(words, FFT_FP32);
        }
    }
    tc_warp_sync();
}

TC_DEVICE void frames_put_bin(uint32_t row, int bin, fft_complex value, bool power) {
    const float parts[2] = {power ? fft_power(value) : value.re, value.im};
    frames_put(row + bin * (power ? 4 : 8), parts, power ? 1 : 2);
}

// `middle` is Z[M / 2] in column 0, and `power` a constant.
TC_DEVICE void frames_postprocess(const frames_core *core,
                                  fft_complex z[FRAMES_COLUMNS][FRAMES_LANES], fft_complex middle,
                                  uint32_t row, bool power) {
    const frames_places places = frames_places_of(row, frames_column(0), power ? 4 : 8);
    const float g = core->gain;
    const fft_complex centre = {2 * g * middle.re, -2 * g * middle.im};
    TC_UNROLL
    for (int i = 0; i < FRAMES_COLUMNS; i++) {
        if (!frames_keeps_column(i))
            continue;
        TC_UNROLL
        for (int k = 0; k < FRAMES_PAIRS; k++) {
            const fft_complex a = z[i][k];
            const fft_complex b = z[i][FRAMES_PAIRS + k];
            const fft_complex sum = {a.re + b.re, a.im - b.im};
            const fft_complex difference = {a.re - b.re, a.im + b.im};
            const fft_complex odd = fft_product(difference, core->v[i * FRAMES_PAIRS + k]);
            const fft_complex low = {fmaf(g, sum.re, odd.re), fmaf(g, sum.im, odd.im)};
            const fft_complex high = {fmaf(g, sum.re, -odd.re), fmaf(-g, sum.im, odd.im)};
            const int bin = FRAMES_LANES * i + FRAMES_RADIX * k;
            frames_put_bin(places.up, bin, low, power);
            frames_put_bin(places.down, FRAMES_POINTS - bin, high, power);
        }
    }
    if (frames_keeps_column(0) && frames_column(0) == 0)
        frames_put_bin(row, FRAMES_POINTS / 2, centre, power);
}

// It does a whole round, however few the frames. The exchanges take the room of the rows.
TC_DEVICE void frames_transform(const frames_arguments *args, const frames_core *core,
                                frames_buffer input, uint32_t first, uint32_t frames, uint32_t rows,
                                uint32_t pitch) {
    (void)frames;
    const uint32_t exchange = input.start + args->layout.rows;
    fft_complex x[FRAMES_RADIX];
    fft_complex z[FRAMES_COLUMNS][FRAMES_LANES];
    frames_load_frames(args, x, input, first);
    frames_first_stage(x, core->twiddles, exchange);
    frames_second_stage(z, exchange);
    const fft_complex middle = z[0][FRAMES_PAIRS];
    z[0][0] = fft_scaled(z[0][0], frames_column(0) ? 1 : args->edge_gain);
    frames_trade_mirrors(z, exchange);
    if (args->power)
        frames_postprocess(core, z, middle, rows + frames_own_frame() * pitch, true);
    else
        frames_postprocess(core, z, middle, rows + frames_own_frame() * pitch, false);
}

#endif

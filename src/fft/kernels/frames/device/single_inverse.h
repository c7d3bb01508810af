// The inverse STFT's core in FP32. The pre-processing of common/real.h is conjugated, so that the
// forward FFT serves. With S and D for X[k] + X* and X[k] - X*, and v = -i w^k, its input is
// conj(S) + v conj(D).
#ifndef FFT_KERNELS_FRAMES_DEVICE_SINGLE_INVERSE_H
#define FFT_KERNELS_FRAMES_DEVICE_SINGLE_INVERSE_H

#include "fft/kernels/frames/device/butterflies.h"

// Padded so that the next frame's lanes meet other banks.
enum { FRAMES_ROW_PITCH = 4 * (FRAMES_LENGTH + (2 * FRAMES_LANES + 31 * FRAMES_LENGTH) % 32) };

// A quarter turn gives the v of k + M / 2, if the same lane has that.
enum { FRAMES_ROOTS = FRAMES_RADIX % 2 ? FRAMES_RADIX : FRAMES_RADIX / 2 };

typedef struct {
    fft_complex twiddles[FRAMES_RADIX];
    fft_complex v[FRAMES_ROOTS];
    float gain; // a power of two
} frames_core;

// Rows are multiplied by 2^exponent.
TC_DEVICE void frames_start_core(const frames_arguments *args, frames_core *core,
                                 int32_t exponent) {
    frames_load_list(args, 0, core->twiddles, FRAMES_RADIX);
    frames_load_list(args, 1, core->v, FRAMES_ROOTS);
    core->gain = fft_power_of_two(exponent);
}

// The imaginary parts of DC and Nyquist do not count. `format` is a constant.
TC_DEVICE void frames_preprocess(const frames_arguments *args, const frames_core *core,
                                 fft_complex x[FRAMES_RADIX], uint32_t spectra, fft_format format) {
    const int bytes = 2 * FFT_FORMAT_BYTES(format);
    const frames_places places = frames_places_of(
        spectra + 4 * frames_own_frame() * args->row_words, frames_column(0), bytes);
    TC_UNROLL
    for (int j = 0; j < FRAMES_RADIX; j++) {
        uint32_t words[2][2] = {{0}};
        tc_shared_load(words[0], places.up + bytes * FRAMES_LANES * j, bytes / 4);
        tc_shared_load(words[1], places.down + bytes * (FRAMES_POINTS - FRAMES_LANES * j),
                       bytes / 4);
        fft_complex a = fft_decode(words[0], format);
        fft_complex b = fft_decode(words[1], format);
        if (j == 0 && frames_column(0) == 0)
            a.im = b.im = 0;
        const float g = j == 0 && frames_column(0) == 0 ? core->gain * args->edge_gain : core->gain;
        const fft_complex own = {g * a.re, -g * a.im};
        const fft_complex sum = {fmaf(g, b.re, own.re), fmaf(g, b.im, own.im)};
        const fft_complex difference = {fmaf(-g, b.re, own.re), fmaf(-g, b.im, own.im)};
        const fft_complex root = core->v[j % FRAMES_ROOTS];
        const fft_complex v = {j < FRAMES_ROOTS ? root.re : root.im,
                               j < FRAMES_ROOTS ? root.im : -root.re};
        x[j].re = fmaf(v.re, difference.re, fmaf(-v.im, difference.im, sum.re));
        x[j].im = fmaf(v.re, difference.im, fmaf(v.im, difference.re, sum.im));
    }
}

// It does a whole round, however few the frames, and is done with the spectra when it returns.
TC_DEVICE void frames_begin_rows(const frames_arguments *args, const frames_core *core,
                                 uint32_t spectra, uint32_t frames, uint32_t rows) {
    (void)frames;
    fft_complex x[FRAMES_RADIX];
    if (args->spectrum_format == FFT_FP32)
        frames_preprocess(args, core, x, spectra, FFT_FP32);
    else if (args->spectrum_format == FFT_FP16)
        frames_preprocess(args, core, x, spectra, FFT_FP16);
    else
        frames_preprocess(args, core, x, spectra, FFT_BF16);
    frames_first_stage(x, core->twiddles, rows);
}

TC_DEVICE void frames_finish_rows(uint32_t rows) {
    fft_complex z[FRAMES_COLUMNS][FRAMES_LANES];
    frames_second_stage(z, rows);
    const uint32_t row = rows + frames_own_frame() * FRAMES_ROW_PITCH;
    TC_UNROLL
    for (int i = 0; i < FRAMES_COLUMNS; i++) {
        if (!frames_keeps_column(i))
            continue;
        float weights[FRAMES_LANES][2];
        TC_UNROLL
        for (int k = 0; k < FRAMES_LANES; k++)
            frames_get(weights[k], 8 * (frames_column(i) + FRAMES_RADIX * k), 2);
        TC_UNROLL
        for (int k = 0; k < FRAMES_LANES; k++) {
            const float pair[2] = {z[i][k].re * weights[k][0], -z[i][k].im * weights[k][1]};
            frames_put(row + 8 * (frames_column(i) + FRAMES_RADIX * k), pair, 2);
        }
    }
}

#endif

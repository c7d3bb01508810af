// The inverse STFT, in FP32. A task finishes a run of a signal's hops, and for that first repeats
// the earlier frames that reach into them. So no two warps write the same sample.
//
// The pre-processing of common/real.h is conjugated, so that the forward FFT serves. With S and D
// for X[k] + X* and X[k] - X*, and v = -i w^k, its input is conj(S) + v conj(D).
#ifndef FFT_KERNELS_FRAMES_DEVICE_ISTFT_H
#define FFT_KERNELS_FRAMES_DEVICE_ISTFT_H

#include "fft/kernels/frames/device/input.h"
#include "fft/kernels/frames/device/overlap_add.h"

// A quarter turn gives the v of k + M / 2, if the same lane has that.
enum { FRAMES_ROOTS = FRAMES_RADIX % 2 ? FRAMES_RADIX : FRAMES_RADIX / 2 };

typedef struct {
    fft_complex twiddles[FRAMES_RADIX];
    fft_complex v[FRAMES_ROOTS];
    float gain; // a power of two
} frames_core;

// The imaginary parts of DC and Nyquist do not count. `format` is a constant.
TC_DEVICE void frames_preprocess(const frames_arguments *args, const frames_core *core,
                                 fft_complex x[FRAMES_RADIX], uint32_t spectra, fft_format format) {
    const int bytes = 2 * FFT_FORMAT_BYTES(format);
    const frames_places places = frames_places_of(
        spectra + 4 * frames_own_frame() * args->row_words, frames_column(0), bytes);
    const float g = core->gain;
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

TC_DEVICE void frames_put_rows(fft_complex z[FRAMES_COLUMNS][FRAMES_LANES], uint32_t rows) {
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

// Those that exist of the round that starts with `frame`.
TC_DEVICE uint32_t frames_in_round(const frames_arguments *args, uint32_t frame) {
    return frames_least(args->frames - frames_least(frame, args->frames), FRAMES_ROUND);
}

// There must be one.
TC_DEVICE frames_span frames_request_round(const frames_arguments *args, frames_buffer input,
                                           const uint8_t *spectra, uint32_t frame) {
    const uint32_t row = (FRAMES_POINTS + 1) * (args->spectrum_format == FFT_FP32 ? 2 : 1);
    const frames_span span =
        frames_span_of(args, spectra, (int64_t)frame * args->row_words,
                       (frames_in_round(args, frame) - 1) * args->row_words + row);
    frames_request(args, input, &span);
    return span;
}

TC_DEVICE void frames_run_task(const frames_arguments *args, const frames_core *core,
                               frames_buffer input, frames_sums sums, frames_start at) {
    const uint32_t end = frames_least(at.frame + args->run, args->hops);
    const uint32_t last = frames_least(end, args->frames);
    uint32_t frame = at.frame - frames_least(at.frame, args->halo);
    frames_span span = {NULL, 0, 0, 0, 0, 0};
    if (frame < last)
        span = frames_request_round(args, input, at.in, frame);
    frames_clear_carry(args, &sums);
    for (; frame < end; frame += FRAMES_ROUND) {
        sums.frames = frames_in_round(args, frame);
        if (sums.frames) {
            fft_complex x[FRAMES_RADIX];
            fft_complex z[FRAMES_COLUMNS][FRAMES_LANES];
            const uint32_t spectra = frames_place(input, span.first);
            frames_await(args, input, &span, FFT_FP32);
            if (args->spectrum_format == FFT_FP32)
                frames_preprocess(args, core, x, spectra, FFT_FP32);
            else if (args->spectrum_format == FFT_FP16)
                frames_preprocess(args, core, x, spectra, FFT_FP16);
            else
                frames_preprocess(args, core, x, spectra, FFT_BF16);
            frames_first_stage(x, core->twiddles, sums.rows);
            if (frame + FRAMES_ROUND < last)
                span = frames_request_round(args, input, at.in, frame + FRAMES_ROUND);
            frames_second_stage(z, sums.rows);
            frames_put_rows(z, sums.rows);
        }
        tc_warp_sync();
        if (frame >= at.frame)
            frames_emit(args, &sums, at.out, frame);
        tc_warp_sync();
        frames_end_round(args, &sums);
        tc_warp_sync();
    }
}

TC_DEVICE void frames_run_istft(const frames_arguments *args) {
    frames_core core;
    frames_load_list(args, 0, core.twiddles, FRAMES_RADIX);
    frames_load_list(args, 1, core.v, FRAMES_ROOTS);
    const int32_t height = frames_load_window(args, FRAMES_LENGTH);
    frames_scale_window(args, FRAMES_LENGTH, -height);
    const int32_t exponent = args->exponent + (args->divides ? -height : height);
    const int32_t early = frames_early_exponent(args, exponent);
    core.gain = fft_power_of_two(early);

    const frames_buffer input = {frames_own_part(args), 0};
    const frames_sums sums = {input.start + args->layout.rows, input.start + args->layout.carry, 0,
                              0, frames_times_power(args->mantissa, exponent - early)};
    frames_tabulate_factors(args, sums.gain);
    tc_block_sync();
    for (uint32_t task = frames_first_task(); task < args->tasks; task += frames_task_step(args))
        frames_run_task(args, &core, input, sums, frames_locate(args, task));
}

#endif

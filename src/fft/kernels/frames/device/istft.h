// The inverse STFT. A task finishes a run of a signal's hops, and for that first repeats the
// earlier frames that reach into them. So no two warps write the same sample.
//
// A core, which the kernel includes first, turns a round of spectra into windowed rows of FP32. It
// has FRAMES_ROW_PITCH, frames_core, frames_start_core, frames_begin_rows and frames_finish_rows.
#ifndef FFT_KERNELS_FRAMES_DEVICE_ISTFT_H
#define FFT_KERNELS_FRAMES_DEVICE_ISTFT_H

#include "fft/kernels/frames/device/input.h"
#include "fft/kernels/frames/device/overlap_add.h"

// Those that exist of the round that starts with `frame`.
TC_DEVICE uint32_t frames_in_round(const frames_arguments *args, uint32_t frame) {
    return fft_smaller(args->frames - fft_smaller(frame, args->frames), FRAMES_ROUND);
}

// There must be one.
TC_DEVICE frames_span frames_request_round(const frames_arguments *args, frames_buffer input,
                                           const uint8_t *spectra, uint32_t frame) {
    const uint32_t row = (FRAMES_LENGTH / 2 + 1) * (args->spectrum_format == FFT_FP32 ? 2 : 1);
    const frames_span span =
        frames_span_of(args, spectra, (int64_t)frame * args->row_words,
                       (frames_in_round(args, frame) - 1) * args->row_words + row);
    frames_request(args, input, &span);
    return span;
}

TC_DEVICE void frames_run_task(const frames_arguments *args, const frames_core *core,
                               frames_buffer input, frames_sums sums, frames_start at) {
    const uint32_t end = fft_smaller(at.frame + args->run, args->hops);
    const uint32_t last = fft_smaller(end, args->frames);
    uint32_t frame = at.frame - fft_smaller(at.frame, args->halo);
    frames_span span = {NULL, 0, 0, 0, 0, 0};
    if (frame < last)
        span = frames_request_round(args, input, at.in, frame);
    frames_clear_carry(args, &sums);
    for (; frame < end; frame += FRAMES_ROUND) {
        sums.frames = frames_in_round(args, frame);
        if (sums.frames) {
            frames_await(args, input, &span, FFT_FP32);
            frames_begin_rows(args, core, frames_place(input, span.first), sums.frames, sums.rows);
            if (frame + FRAMES_ROUND < last)
                span = frames_request_round(args, input, at.in, frame + FRAMES_ROUND);
            frames_finish_rows(sums.rows);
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
    const int32_t height = frames_load_window(args, FRAMES_LENGTH);
    frames_scale_window(args, FRAMES_LENGTH, -height);
    const int32_t exponent = args->exponent + (args->divides ? -height : height);
    const int32_t early = frames_early_exponent(args, exponent);
    frames_core core;
    frames_start_core(args, &core, early);

    const frames_buffer input = {frames_own_part(args), 0};
    const frames_sums sums = {input.start + args->layout.rows, input.start + args->layout.carry, 0,
                              frames_times_power(args->mantissa, exponent - early)};
    frames_tabulate_factors(args, sums.gain);
    tc_block_sync();
    for (uint32_t task = frames_first_task(args); task < args->tasks; task += args->task_step)
        frames_run_task(args, &core, input, sums, frames_locate(args, task));
}

#endif

// The STFT. A task's samples come to shared memory once, while the task before it is stored. A
// core, which the kernel includes first, turns a round of frames into rows of FP32: powers, or
// complex values. It has FRAMES_SWIZZLE, FRAMES_IS_SINGLE, FRAMES_SLOTS, frames_core,
// frames_start_core and frames_transform.
#ifndef FFT_KERNELS_FRAMES_DEVICE_STFT_H
#define FFT_KERNELS_FRAMES_DEVICE_STFT_H

#include "fft/kernels/frames/device/band_products.h"
#include "fft/kernels/frames/device/bands.h"
#include "fft/kernels/frames/device/input.h"

enum { FRAMES_BINS = FRAMES_LENGTH / 2 + 1, FRAMES_BAND_PITCH = 4 * (FRAMES_BINS + 1) };

typedef struct {
    frames_span span;
    uint8_t *out;
    uint32_t frames;
} frames_task;

TC_DEVICE frames_task frames_task_of(const frames_arguments *args, uint32_t number) {
    const frames_start at = frames_locate(args, number);
    const uint32_t frames = fft_smaller(args->run, args->frames - at.frame);
    const frames_task task = {
        frames_span_of(args, at.in, args->in.maps[2].origin + (int64_t)at.frame * args->hop,
                       (frames - 1) * args->hop + args->samples),
        at.out + at.frame * args->out.batch[3], frames};
    return task;
}

TC_DEVICE uint32_t frames_row_pitch(const frames_arguments *args) {
    if (FRAMES_SLOTS && args->slot_steps)
        return FRAMES_SLOTS_PITCH(FRAMES_SLOTS);
    return args->bands ? (uint32_t)FRAMES_BAND_PITCH : FRAMES_BINS * (args->power ? 4 : 8);
}

TC_DEVICE void frames_store_round(const frames_arguments *args, uint8_t *to, uint32_t rows,
                                  uint32_t frames) {
    const uint32_t pitch = frames_row_pitch(args);
    if (args->is_dense) {
        frames_store_run(args, to, rows, frames * pitch / 4);
    } else if (FRAMES_SLOTS && args->slot_steps) {
        frames_multiply_bands(args, to, rows, FRAMES_SLOTS, frames);
    } else if (args->bands) {
        const uint32_t zero = 0;
        if (frames_lane() < FRAMES_ROUND)
            tc_shared_store(rows + frames_lane() * FRAMES_BAND_PITCH + 4 * FRAMES_BINS, &zero, 1);
        tc_warp_sync();
        frames_store_bands(args, to, rows, FRAMES_BAND_PITCH, FRAMES_ROUND, frames,
                           FRAMES_IS_SINGLE);
    } else {
        TC_ROLLED
        for (uint32_t frame = 0; frame < frames; frame++)
            frames_store_row(args, to + frame * args->out.batch[3], rows + frame * pitch,
                             FRAMES_IS_SINGLE);
    }
}

TC_DEVICE void frames_run_stft(const frames_arguments *args) {
    const frames_buffer input = {frames_own_part(args), FRAMES_SWIZZLE};
    uint32_t number = frames_first_task(args);
    frames_load_terms(args);
    frames_task next = frames_task_of(args, fft_smaller(number, args->tasks - 1));
    if (number < args->tasks)
        frames_request(args, input, &next.span);
    frames_core core;
    frames_start_core(args, &core);

    while (number < args->tasks) {
        frames_await(args, input, &next.span, args->in.format);
        uint32_t first = next.span.first;
        uint32_t left = next.frames;
        uint8_t *to = next.out;
        number += args->task_step;
        if (number < args->tasks) {
            next = frames_task_of(args, number);
            frames_prefetch(args, &next.span);
        }
        while (left) {
            const uint32_t frames = fft_smaller(left, args->round);
            const uint32_t rows =
                input.start + args->layout.rows + (args->is_dense ? 4 * frames_skew(args, to) : 0);
            frames_transform(args, &core, input, first, frames, rows, frames_row_pitch(args));
            tc_warp_sync();
            left -= frames;
            if (!left && number < args->tasks)
                frames_request(args, input, &next.span);
            frames_store_round(args, to, rows, frames);
            tc_warp_sync();
            first += frames * args->hop;
            to += frames * args->out.batch[3];
        }
    }
}

#endif

// What a warp needs first: its part of shared memory, its tasks, and the block's window.
#ifndef FFT_KERNELS_FRAMES_DEVICE_WARP_H
#define FFT_KERNELS_FRAMES_DEVICE_WARP_H

#include <stddef.h>

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/common/extremes.h"
#include "fft/kernels/frames/device/arguments.h"
#include "fft/kernels/io/formats.h"

TC_DEVICE uint32_t frames_lane(void) {
    return tc_thread() % 32;
}

// These two move 1, 2 or 4 floats of shared memory. As macros, they leave the emulator their
// caller's line, by which it tells accesses apart.
#define frames_get(values, place, count)                  \
    do {                                                  \
        uint32_t words_[4];                               \
        tc_shared_load(words_, place, count);             \
        TC_UNROLL                                         \
        for (int word_ = 0; word_ < (count); word_++)     \
            (values)[word_] = tc_float_of(words_[word_]); \
    } while (0)

#define frames_put(place, values, count)                 \
    do {                                                 \
        uint32_t words_[4];                              \
        TC_UNROLL                                        \
        for (int word_ = 0; word_ < (count); word_++)    \
            words_[word_] = tc_bits_of((values)[word_]); \
        tc_shared_store(place, words_, count);           \
    } while (0)

TC_DEVICE uint32_t frames_own_part(const frames_arguments *args) {
    return args->layout.first_warp + tc_warp() * args->layout.warp_bytes;
}

// Neighbours go to different blocks, so that few tasks still spread over the device.
TC_DEVICE uint32_t frames_first_task(const frames_arguments *args) {
    const uint32_t warp = tc_warp() * tc_block_count() + tc_block();
    return warp < args->task_step ? warp : args->tasks;
}

// A task's signal on either side, and its first frame.
typedef struct {
    const uint8_t *in;
    uint8_t *out;
    uint32_t frame;
} frames_start;

TC_DEVICE frames_start frames_locate(const frames_arguments *args, uint32_t task) {
    frames_start at = {args->in.data, args->out.data,
                       fft_take_digit(&task, &args->runs) * args->run};
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        if (axis && args->batch[axis].divisor == 1)
            continue;
        const uint32_t digit = axis ? fft_take_digit(&task, &args->batch[axis]) : task;
        at.in += digit * args->in.batch[axis];
        at.out += digit * args->out.batch[axis];
    }
    return at;
}

// A lane's bins lie at constant distances from one of its own, and their mirror images from that
// one's negative. With these two pinned, no access has an address to compute.
typedef struct {
    uint32_t up, down;
} frames_places;

TC_DEVICE frames_places frames_places_of(uint32_t row, uint32_t bin, uint32_t bytes) {
    const frames_places places = {tc_pin_word(row + bin * bytes), tc_pin_word(row - bin * bytes)};
    return places;
}

TC_DEVICE float frames_times_power(float value, int32_t exponent) {
    const fft_factors factors = fft_split_power(exponent);
    return value * factors.first * factors.second;
}

// The part of a gain's exponent that the data takes before the butterflies. Their sums are no
// larger than their results, so whatever fits at the end fits on the way.
TC_DEVICE int32_t frames_early_exponent(const frames_arguments *args, int32_t exponent) {
    return fft_clamped(exponent - args->headroom, 100);
}

// The block puts n weights at the start of shared memory. Returns the e for which their amax is in
// (2^(e - 1), 2^e].
TC_DEVICE int32_t frames_load_window(const frames_arguments *args, uint32_t n) {
    const uint32_t threads = 32 * args->layout.warps;
    for (uint32_t i = tc_thread(); i < n; i += threads) {
        const uint32_t bits = i >= args->samples ? 0
                              : args->window     ? fft_read(args->window + i, 4)
                                                 : tc_bits_of(1);
        tc_shared_store(4 * i, &bits, 1);
    }
    tc_block_sync();
    float amax = 0;
    for (uint32_t i = 2 * frames_lane(); i < n; i += 64) {
        float pair[2];
        frames_get(pair, 4 * i, 2);
        amax = fmaxf(amax, fmaxf(fabsf(pair[0]), fabsf(pair[1])));
    }
    const uint32_t bits = tc_warp_max(tc_bits_of(amax));
    return bits ? (int32_t)((bits - 1) >> 23) - 126 : 0;
}

// The block multiplies them by 2^exponent.
TC_DEVICE void frames_scale_window(const frames_arguments *args, uint32_t n, int32_t exponent) {
    tc_block_sync();
    for (uint32_t i = tc_thread(); i < n; i += 32 * args->layout.warps) {
        float weight;
        frames_get(&weight, 4 * i, 1);
        weight = frames_times_power(weight, exponent);
        frames_put(4 * i, &weight, 1);
    }
    tc_block_sync();
}

#endif

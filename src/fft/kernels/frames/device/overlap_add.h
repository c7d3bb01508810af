// Adds up a round's windowed frames. Position p counts from the start of its first frame, and
//
//     sum[p] = carry[p] + sum_f row_f[p - f hop]
//
// in that order, so the bits do not depend on how a signal is cut into tasks. The first ROUND hops
// are finished. The rest is the next round's carry, which is a ring of `samples - hop` floats.
#ifndef FFT_KERNELS_FRAMES_DEVICE_OVERLAP_ADD_H
#define FFT_KERNELS_FRAMES_DEVICE_OVERLAP_ADD_H

#include "fft/kernels/frames/device/output.h"
#include "fft/kernels/io/elements.h"

typedef struct {
    uint32_t rows, carry;
    uint32_t head;   // the ring's index of position 0
    uint32_t frames; // that the round has
    float gain;
} frames_sums;

TC_DEVICE uint32_t frames_carried(const frames_arguments *args) {
    return args->samples - fft_smaller(args->hop, args->samples);
}

// For an index below twice the ring's length.
TC_DEVICE uint32_t frames_wrap(const frames_arguments *args, uint32_t index) {
    return fft_smaller(index, index - frames_carried(args));
}

// What a sum is multiplied by, if the frames from `first` up to `end` exist. Those before the
// round have negative numbers.
TC_DEVICE float frames_factor(const frames_arguments *args, float gain, uint32_t position,
                              int32_t first, int32_t end) {
    float envelope = 0;
    if (args->divides) {
        int32_t frame = fft_within(position / args->hop, first - 1, end - 1);
        for (uint32_t i = position - (uint32_t)frame * args->hop;
             frame >= first && i < args->samples; frame--, i += args->hop) {
            float weight;
            frames_get(&weight, 4 * i, 1);
            envelope += weight * weight;
        }
    }
    return envelope == 0 ? gain : gain / envelope;
}

// The block's table has those of a round that is far from both ends. A block barrier must follow.
TC_DEVICE void frames_tabulate_factors(const frames_arguments *args, float gain) {
    for (uint32_t p = tc_thread(); p < FRAMES_ROUND * args->hop; p += 32 * args->layout.warps) {
        const float factor = frames_factor(args, gain, p, -(int32_t)args->halo, FRAMES_ROUND);
        frames_put(args->layout.table + 4 * p, &factor, 1);
    }
}

TC_DEVICE void frames_clear_carry(const frames_arguments *args, const frames_sums *sums) {
    const uint32_t zeros[4] = {0, 0, 0, 0};
    for (uint32_t i = 4 * frames_lane(); i < frames_carried(args); i += 32 * 4)
        tc_shared_store(sums->carry + 4 * i, zeros, 4);
}

// A lane has four positions, which are neighbours if four divides hop and frame, and else a warp's
// width apart. `in_vectors` is a constant. This adds what a row of `end` values has there.
TC_DEVICE void frames_add_row(float sum[4], uint32_t row, uint32_t index, uint32_t end,
                              bool in_vectors) {
    uint32_t terms[4] = {0, 0, 0, 0};
    if (in_vectors && index >= end)
        return;
    if (in_vectors)
        tc_shared_load(terms, row + 4 * index, 4);
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        if (!in_vectors)
            tc_shared_load_if(index + 32 * i < end, &terms[i], row + 4 * index + 128 * i);
        sum[i] += tc_float_of(terms[i]);
    }
}

// The sums at a lane's positions.
TC_DEVICE void frames_gather(const frames_arguments *args, const frames_sums *sums,
                             uint32_t position, float sum[4], bool in_vectors) {
    sum[0] = sum[1] = sum[2] = sum[3] = 0;
    TC_UNROLL
    for (uint32_t i = 0; i < (in_vectors ? 1 : 4); i++)
        if (position + 32 * i < frames_carried(args))
            frames_get(&sum[i], sums->carry + 4 * frames_wrap(args, sums->head + position + 32 * i),
                       in_vectors ? 4 : 1);
    TC_UNROLL
    for (uint32_t frame = 0; frame < FRAMES_ROUND; frame++)
        frames_add_row(sum, sums->rows + frame * FRAMES_ROW_PITCH, position - frame * args->hop,
                       frame < sums->frames ? args->samples : 0, in_vectors);
}

TC_DEVICE bool frames_adds_vectors(const frames_arguments *args) {
    return (args->hop | args->samples) % 4 == 0;
}

// Stores what is finished of the round that starts with `frame`.
TC_DEVICE void frames_emit(const frames_arguments *args, const frames_sums *sums, uint8_t *signal,
                           uint32_t frame) {
    const fft_map *map = &args->out.maps[2];
    const uint32_t finished = FRAMES_ROUND * args->hop;
    const int64_t origin = map->origin + (int64_t)frame * args->hop;
    const uint32_t first = (uint32_t)fft_within(-origin, 0, (int32_t)finished);
    const uint32_t end = (uint32_t)fft_within(map->extent - origin, 0, (int32_t)finished);
    const bool is_inner = frame >= args->halo && sums->frames == FRAMES_ROUND;
    const size_t bytes = frames_output_bytes(args);
    uint8_t *to = signal + origin * (int64_t)bytes;
    float sum[4];
    float factors[4];
    if (is_inner && frames_adds_vectors(args) && (first | end | frames_skew(args, to)) % 4 == 0) {
        TC_ROLLED
        for (uint32_t p = first + 4 * frames_lane(); p < end; p += 32 * 4) {
            frames_get(factors, args->layout.table + 4 * p, 4);
            frames_gather(args, sums, p, sum, true);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                sum[i] *= factors[i];
            frames_store_vectors(args, to + p * bytes, sum, 1);
        }
        return;
    }
    TC_ROLLED
    for (uint32_t p = first + frames_lane(); p < end; p += 32 * 4) {
        frames_gather(args, sums, p, sum, false);
        TC_UNROLL
        for (uint32_t i = 0; i < 4 && is_inner; i++) {
            uint32_t factor = 0;
            tc_shared_load_if(p + 32 * i < end, &factor, args->layout.table + 4 * p + 128 * i);
            sum[i] *= tc_float_of(factor);
        }
        TC_UNROLL
        for (uint32_t i = 0; i < 4 && !is_inner; i++)
            sum[i] *= frames_factor(args, sums->gain, p + 32 * i,
                                    -(int32_t)fft_smaller(frame, args->halo),
                                    (int32_t)(args->frames - frame));
        frames_store_spread(args, to + p * bytes, sum, end - p);
    }
}

// A position keeps its place in the ring, so each lane writes only what it has read itself.
TC_DEVICE void frames_carry_on(const frames_arguments *args, const frames_sums *sums, uint32_t head,
                               bool in_vectors) {
    TC_ROLLED
    for (uint32_t p = (in_vectors ? 4 : 1) * frames_lane(); p < frames_carried(args); p += 32 * 4) {
        float sum[4];
        frames_gather(args, sums, FRAMES_ROUND * args->hop + p, sum, in_vectors);
        TC_UNROLL
        for (uint32_t i = 0; i < (in_vectors ? 1 : 4); i++)
            if (p + 32 * i < frames_carried(args))
                frames_put(sums->carry + 4 * frames_wrap(args, head + p + 32 * i), &sum[i],
                           in_vectors ? 4 : 1);
    }
}

TC_DEVICE void frames_end_round(const frames_arguments *args, frames_sums *sums) {
    const uint32_t head = frames_wrap(args, sums->head + args->advance);
    if (frames_adds_vectors(args))
        frames_carry_on(args, sums, head, true);
    else
        frames_carry_on(args, sums, head, false);
    sums->head = head;
}

#endif

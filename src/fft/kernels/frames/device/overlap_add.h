// Adds up a round's windowed frames. Position p counts from the start of its first frame, and
//
//     sum[p] = carry[p] + sum_f row_f[p - f hop]
//
// in that order, so the bits do not depend on how a signal is cut into tasks. The first ROUND hops
// are finished. The rest is the next round's carry, of `samples - hop` floats.
#ifndef FFT_KERNELS_FRAMES_DEVICE_OVERLAP_ADD_H
#define FFT_KERNELS_FRAMES_DEVICE_OVERLAP_ADD_H

#include "fft/kernels/frames/device/output.h"
#include "fft/kernels/io/elements.h"

typedef struct {
    uint32_t rows, carry;
    uint32_t frames; // that the round has
    float gain;
} frames_sums;

TC_DEVICE uint32_t frames_carried(const frames_arguments *args) {
    return args->samples - fft_smaller(args->hop, args->samples);
}

TC_DEVICE void frames_clear_carry(const frames_arguments *args, const frames_sums *sums) {
    const uint32_t zeros[4] = {0, 0, 0, 0};
    for (uint32_t i = 4 * frames_lane(); i < frames_carried(args); i += 32 * 4)
        tc_shared_store(sums->carry + 4 * i, zeros, 4);
}

TC_DEVICE bool frames_adds_vectors(const frames_arguments *args) {
    return (args->hop | args->samples) % 4 == 0;
}

// A lane's positions are four neighbours if four divides hop and frame. Else they are a warp's
// width apart, and so many. `in_vectors` is a constant wherever it is passed.
enum { FRAMES_SPREAD = FRAMES_LENGTH < 800 ? 2 : 4 };

TC_DEVICE uint32_t frames_positions(bool in_vectors) {
    return in_vectors ? 4 : FRAMES_SPREAD;
}

// A lane's values from `place` on, or zeros where `index` has reached `end`.
TC_DEVICE void frames_get_before(float values[4], uint32_t place, uint32_t index, uint32_t end,
                                 bool in_vectors) {
    uint32_t words[4] = {0, 0, 0, 0};
    if (in_vectors && index < end)
        tc_shared_load(words, place, 4);
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        if (!in_vectors && i < FRAMES_SPREAD)
            tc_shared_load_if(index + 32 * i < end, &words[i], place + 128 * i);
        values[i] = tc_float_of(words[i]);
    }
}

// What the sums at place q of a hop are multiplied by, if the frames from `nearest` to `farthest`
// hops back exist: gain / sum_d window[q + d hop]^2.
TC_DEVICE void frames_factors(const frames_arguments *args, float factors[4], float gain,
                              uint32_t q, uint32_t nearest, uint32_t farthest) {
    float envelope[4] = {0, 0, 0, 0};
    const uint32_t end = args->divides ? fft_smaller((farthest + 1) * args->hop, args->samples) : 0;
    TC_ROLLED
    for (uint32_t back = nearest * args->hop; back < end; back += args->hop) {
        float weights[4];
        frames_get_before(weights, 4 * (q + back), q + back, args->samples, false);
        TC_UNROLL
        for (uint32_t i = 0; i < FRAMES_SPREAD; i++)
            envelope[i] += weights[i] * weights[i];
    }
    TC_UNROLL
    for (uint32_t i = 0; i < FRAMES_SPREAD; i++)
        factors[i] = envelope[i] == 0 ? gain : gain / envelope[i];
}

// The block's table has those of a hop that is far from both ends. A block barrier must follow.
TC_DEVICE void frames_tabulate_factors(const frames_arguments *args, float gain) {
    for (uint32_t q = 32 * FRAMES_SPREAD * tc_warp() + frames_lane(); q < args->hop;
         q += 32 * FRAMES_SPREAD * args->layout.warps) {
        float factors[4];
        frames_factors(args, factors, gain, q, 0, args->halo);
        TC_UNROLL
        for (uint32_t i = 0; i < FRAMES_SPREAD; i++)
            if (q + 32 * i < args->hop)
                frames_put(args->layout.table + 4 * (q + 32 * i), &factors[i], 1);
    }
}

// Adds what a frame's row of `end` values has at `index`.
TC_DEVICE void frames_add_row(float sum[4], const frames_sums *sums, uint32_t frame, uint32_t index,
                              uint32_t end, bool in_vectors) {
    float terms[4];
    frames_get_before(terms, sums->rows + frame * FRAMES_ROW_PITCH + 4 * index, index, end,
                      in_vectors);
    TC_UNROLL
    for (uint32_t i = 0; i < frames_positions(in_vectors); i++)
        sum[i] += terms[i];
}

// The sums at a lane's positions, wherever they are.
TC_DEVICE void frames_gather(const frames_arguments *args, const frames_sums *sums,
                             uint32_t position, float sum[4], bool in_vectors) {
    frames_get_before(sum, sums->carry + 4 * position, position, frames_carried(args), in_vectors);
    TC_UNROLL
    for (uint32_t frame = 0; frame < FRAMES_ROUND; frame++)
        frames_add_row(sum, sums, frame, position - frame * args->hop,
                       frame < sums->frames ? args->samples : 0, in_vectors);
}

// `format` is a constant.
TC_DEVICE void frames_write_spread(const frames_arguments *args, uint8_t *to, const float *values,
                                   uint32_t hops, uint32_t left, fft_format format) {
    TC_UNROLL
    for (uint32_t h = 0; h < hops; h++, to += (size_t)args->hop * FFT_FORMAT_BYTES(format)) {
        TC_UNROLL
        for (uint32_t i = 0; i < FRAMES_SPREAD; i++)
            if (32 * i < left)
                fft_write_number(to + (size_t)32 * i * FFT_FORMAT_BYTES(format), values[4 * h + i],
                                 format);
    }
}

// A lane's positions in so many `hops`, which is a constant, as far as each has any `left`.
TC_DEVICE void frames_store_spread(const frames_arguments *args, uint8_t *to, const float *values,
                                   uint32_t hops, uint32_t left) {
    if (args->overflow_flag) {
        TC_UNROLL
        for (uint32_t i = 0; i < 4 * hops; i++)
            if (i % 4 < FRAMES_SPREAD && 32 * (i % 4) < left)
                fft_flag_overflow(args->overflow_flag, values[i], args->out.format);
    }
    if (args->out.format == FFT_FP32)
        frames_write_spread(args, to, values, hops, left, FFT_FP32);
    else if (args->out.format == FFT_FP16)
        frames_write_spread(args, to, values, hops, left, FFT_FP16);
    else
        frames_write_spread(args, to, values, hops, left, FFT_BF16);
}

// Stores a round that is far from both ends. A lane takes the same place q in all of its hops, and
// so they share the factor, and the test of whether a frame d hops back reaches q + d hop.
TC_DEVICE void frames_emit_hops(const frames_arguments *args, const frames_sums *sums, uint8_t *to,
                                bool in_vectors) {
    const uint32_t hop = args->hop, bytes = frames_output_bytes(args);
    TC_ROLLED
    for (uint32_t q = (in_vectors ? 4 : 1) * frames_lane(); q < hop;
         q += 32 * frames_positions(in_vectors)) {
        float factors[4];
        float sum[FRAMES_ROUND * 4];
        frames_get_before(factors, args->layout.table + 4 * q, q, hop, in_vectors);
        TC_UNROLL
        for (uint32_t h = 0; h < FRAMES_ROUND; h++) {
            frames_get_before(&sum[4 * h], sums->carry + 4 * (q + h * hop), q + (h + 1) * hop,
                              args->samples, in_vectors);
            TC_UNROLL
            for (uint32_t frame = 0; frame <= h; frame++)
                frames_add_row(&sum[4 * h], sums, frame, q + (h - frame) * hop, args->samples,
                               in_vectors);
            TC_UNROLL
            for (uint32_t i = 0; i < frames_positions(in_vectors); i++)
                sum[4 * h + i] *= factors[i];
            if (in_vectors) // at once: the terms of all hops would take too many registers
                frames_store_vectors(args, to + (size_t)((q + h * hop) * bytes), &sum[4 * h], 1);
        }
        if (!in_vectors)
            frames_store_spread(args, to + (size_t)(q * bytes), sum, FRAMES_ROUND, hop - q);
    }
}

// Adds a lane's values to the floats at `to` and below, as far as there are any `left`.
TC_DEVICE void frames_add_mirrored(const frames_arguments *args, uint8_t *to, const float values[4],
                                   uint32_t left) {
    TC_UNROLL
    for (uint32_t i = 0; i < FRAMES_SPREAD; i++, to -= 32 * sizeof(float))
        if (32 * i < left)
            frames_store_number(args, to, values[i] + fft_read_number(to, FFT_FP32));
}

// Stores what is finished of the round that starts with `frame`.
TC_DEVICE void frames_emit(const frames_arguments *args, const frames_sums *sums, uint8_t *signal,
                           uint32_t frame) {
    const fft_map *map = &args->out.maps[2];
    const uint32_t finished = FRAMES_ROUND * args->hop;
    const int64_t origin = map->origin + (int64_t)frame * args->hop;
    const uint32_t first = (uint32_t)fft_within(-origin, 0, (int32_t)finished);
    const uint32_t end = (uint32_t)fft_within(map->extent - origin, 0, (int32_t)finished);
    const size_t bytes = frames_output_bytes(args);
    uint8_t *to = signal + origin * (int64_t)bytes;
    if (frame >= args->halo && sums->frames == FRAMES_ROUND && end - first == finished &&
        !args->mirrors) {
        if (frames_adds_vectors(args) && frames_skew(args, to) == 0)
            frames_emit_hops(args, sums, to, true);
        else
            frames_emit_hops(args, sums, to, false);
        return;
    }
    TC_ROLLED
    for (uint32_t h = 0, start = 0; start < end; h++, start += args->hop) {
        const uint32_t nearest = frame + h + 1 - fft_smaller(frame + h + 1, args->frames);
        const uint32_t farthest = h + fft_smaller(frame, args->halo);
        const uint32_t last = fft_smaller(start + args->hop, end);
        TC_ROLLED
        for (uint32_t p = (first > start ? first : start) + frames_lane(); p < last;
             p += 32 * FRAMES_SPREAD) {
            float sum[4];
            float factors[4];
            frames_gather(args, sums, p, sum, false);
            frames_factors(args, factors, sums->gain, p - start, nearest, farthest);
            TC_UNROLL
            for (uint32_t i = 0; i < FRAMES_SPREAD; i++)
                sum[i] *= factors[i];
            if (args->mirrors)
                frames_add_mirrored(args, signal - (origin + p) * (int64_t)bytes, sum, last - p);
            else
                frames_store_spread(args, to + p * bytes, sum, 1, last - p);
        }
    }
}

// Moves the unfinished sums down. Other lanes may have yet to read the places that they go to.
TC_DEVICE void frames_carry_on(const frames_arguments *args, const frames_sums *sums,
                               bool in_vectors) {
    TC_ROLLED
    for (uint32_t done = 0; done < frames_carried(args);
         done += 32 * frames_positions(in_vectors)) {
        const uint32_t p = done + (in_vectors ? 4 : 1) * frames_lane();
        float sum[4];
        frames_gather(args, sums, FRAMES_ROUND * args->hop + p, sum, in_vectors);
        tc_warp_sync();
        TC_UNROLL
        for (uint32_t i = 0; i < (in_vectors ? 1 : FRAMES_SPREAD); i++)
            if (p + 32 * i < frames_carried(args))
                frames_put(sums->carry + 4 * (p + 32 * i), &sum[i], in_vectors ? 4 : 1);
    }
}

TC_DEVICE void frames_end_round(const frames_arguments *args, const frames_sums *sums) {
    if (frames_adds_vectors(args))
        frames_carry_on(args, sums, true);
    else
        frames_carry_on(args, sums, false);
}

#endif

// Moves the points of one lane. Their addresses take no table, so many loads are under way at once.
// Each `steps` is a constant.
#ifndef FFT_KERNELS_MIXED_DEVICE_STEPS_H
#define FFT_KERNELS_MIXED_DEVICE_STEPS_H

#include "fft/kernels/common/pinned.h"
#include "fft/kernels/mixed/device/points.h"

enum { MIXED_GROUP = 4 }; // steps that go together

// The steps that a lane has left.
typedef struct {
    uint8_t *parts[2]; // the second only of a word in parts
    int64_t step;
    uint32_t place, slot;
    int32_t place_step, count;
    bool is_marked;
    uint32_t kept, flipped; // the bits of a word
    // Of the four-step twiddles of a unit's points. They stay below 33 pi, so are good to 1e-4.
    float angles[4], angle_steps[4];
} mixed_lane;

// Pinned, the address takes two additions and no more.
TC_DEVICE uint8_t *mixed_take_address(mixed_lane *lane, int part) {
    uint8_t *address = lane->parts[part];
    lane->parts[part] = fft_pinned(address + lane->step);
    return address;
}

TC_DEVICE uint32_t mixed_take_place(mixed_lane *lane) {
    const uint32_t place = lane->place;
    lane->place += (uint32_t)lane->place_step;
    return place;
}

TC_DEVICE bool mixed_is_twiddled(const mixed_arguments *pass, mixed_way way) {
    return way.move == MIXED_TWIDDLED ||
           (way.move == MIXED_AVERAGED && pass->twiddled_side == FFT_INPUT);
}

// Gives a unit its twiddles on the side of memory, and what its flags ask on that of the tile.
TC_DEVICE void mixed_amend(const mixed_arguments *pass, mixed_lane *lane, uint32_t words[4],
                           mixed_way way) {
    const bool has_flags = way.level > MIXED_LEAN && way.move != MIXED_IN_PARTS;
    TC_UNROLL
    for (int j = 0; j < way.width; j++) {
        if (has_flags && way.io == FFT_OUTPUT)
            words[j] = (words[j] & lane->kept) ^ lane->flipped;
        if (mixed_is_twiddled(pass, way)) {
            words[j] = fft_pack(fft_product(fft_unpack(words[j]), smooth_root(lane->angles[j])));
            lane->angles[j] += lane->angle_steps[j];
        }
        if (has_flags && way.io == FFT_INPUT)
            words[j] = (words[j] & lane->kept) ^ lane->flipped;
    }
}

// ---- Loads

// A unit in parts gets its first halves, and then its second ones.
TC_DEVICE void mixed_copy_steps(const mixed_arguments *pass, mixed_lane *lane, int steps,
                                mixed_way way) {
    TC_UNROLL
    for (int i = 0; i < steps; i++) {
        const uint32_t place = mixed_take_place(lane);
        if (way.move == MIXED_POINTS)
            tc_cp_async(place, mixed_take_address(lane, 0), way.width);
        TC_UNROLL
        for (int part = 0; part < 2 && way.move == MIXED_IN_PARTS; part++)
            tc_cp_async_or_zero(place + 2 * part * way.width, mixed_take_address(lane, part),
                                way.width / 2, mixed_has_part(pass, lane->slot, part, way));
    }
}

// What the thread has copied becomes points, where it lies.
TC_DEVICE void mixed_mend_steps(const mixed_arguments *pass, mixed_lane *lane, int steps,
                                mixed_way way) {
    uint32_t places[MIXED_GROUP];
    uint32_t words[MIXED_GROUP][4] = {{0}};
    TC_UNROLL
    for (int i = 0; i < steps; i++) {
        places[i] = mixed_take_place(lane);
        tc_shared_load(words[i], places[i], way.width);
    }
    TC_UNROLL
    for (int i = 0; i < steps; i++) {
        if (way.move == MIXED_IN_PARTS) {
            words[i][2] = words[i][way.width / 2];
            mixed_join(pass, words[i], way);
        }
        mixed_amend(pass, lane, words[i], way);
        tc_shared_store(places[i], words[i], way.width);
    }
}

// What no copy can do goes through registers. The last step stands in for those that the lane
// lacks, and one part of a word for the other.
TC_DEVICE void mixed_read_steps(const mixed_arguments *pass, mixed_lane *lane, int steps,
                                mixed_way way) {
    const bool has_parts = mixed_has_parts(way);
    const int64_t distance = lane->parts[1] - lane->parts[0];
    const bool has[2] = {!has_parts || mixed_has_part(pass, lane->slot, 0, way),
                         mixed_has_part(pass, lane->slot, 1, way)};
    const uint8_t *from[2] = {fft_pinned(lane->parts[0] + (has[0] ? 0 : distance)),
                              fft_pinned(lane->parts[0] + (has[1] ? distance : 0))};
    uint32_t words[2 * MIXED_GROUP][4] = {{0}};
    TC_UNROLL
    for (int i = 0; i < steps; i++) {
        const uint32_t step = (uint32_t)(i && i >= lane->count ? lane->count - 1 : i);
        TC_UNROLL
        for (int part = 0; part <= has_parts; part++)
            tc_read_once(&words[i][2 * part], from[part] + (uint64_t)step * (uint32_t)lane->step,
                         way.width * way.bytes * (has_parts ? 1 : 2));
    }
    TC_UNROLL
    for (int i = 0; i < steps; i++) {
        const uint32_t place = mixed_take_place(lane);
        if (way.move != MIXED_AVERAGED)
            mixed_join(pass, words[i], way);
        // But for padding, a real stage multiplies what memory lacks by 0.
        TC_UNROLL
        for (int j = 0; j < way.width && has_parts && way.level == MIXED_MAPPED; j++)
            words[i][j] &= (has[0] ? 0xffffU : 0) | (has[1] ? 0xffff0000U : 0);
        mixed_amend(pass, lane, words[i], way);
        if (way.move != MIXED_IN_PARTS && way.width == 1 && lane->is_marked && i < lane->count)
            words[i][0] =
                mixed_hermitian_part(smooth_shared_word(place), words[i][0],
                                     way.level == MIXED_MAPPED ? pass->sides->format : FFT_FP16);
        if (i == 0 || i < lane->count)
            tc_shared_store(place, words[i], way.width);
    }
    lane->parts[0] += steps * lane->step;
    lane->parts[1] += steps * lane->step;
}

// ---- Stores

TC_DEVICE void mixed_store_unit(const mixed_arguments *pass, mixed_lane *lane, uint32_t place,
                                const uint32_t words[4], mixed_way way) {
    const fft_complex wide =
        way.bytes == 4 ? mixed_widened(pass, words[0], place) : fft_unpack(words[0]);
    if (way.move < MIXED_IN_PARTS)
        tc_global_store(mixed_take_address(lane, 0), words, way.width);
    if (way.move == MIXED_CONVERTED)
        fft_write_point(mixed_take_address(lane, 0), wide, FFT_FP32);
    TC_UNROLL
    for (int part = 0; part < 2 && mixed_has_parts(way); part++) {
        uint8_t *to = mixed_take_address(lane, part);
        if (!mixed_has_part(pass, lane->slot, part, way))
            continue;
        if (way.bytes == 4)
            fft_write_number(to, part ? wide.im : wide.re, FFT_FP32);
        else
            mixed_write_part(to, words, part, way.width);
    }
}

TC_DEVICE void mixed_store_steps(const mixed_arguments *pass, const mixed_walk *walk,
                                 mixed_lane *lane, int steps, mixed_way way) {
    uint32_t places[MIXED_GROUP];
    uint32_t words[MIXED_GROUP][4];
    TC_UNROLL
    for (int i = 0; i < steps; i++) {
        places[i] = mixed_take_place(lane);
        if (way.move != MIXED_GATHERED)
            tc_shared_load(words[i], places[i], way.width);
        TC_UNROLL
        for (int j = 0; j < way.width && way.move == MIXED_GATHERED; j++)
            words[i][j] = smooth_shared_word(places[i] + (uint32_t)(j * walk->transform_place));
    }
    TC_UNROLL
    for (int i = 0; i < steps; i++) {
        mixed_amend(pass, lane, words[i], way);
        mixed_store_unit(pass, lane, places[i], words[i], way);
    }
}

// ---- A lane

// Points that are their own mirror images are real, whatever the roundings have left there. Where
// that depends on the tile, a walk of zeros comes after the one that has stored them.
TC_DEVICE void mixed_move_steps(const mixed_arguments *pass, const mixed_walk *walk,
                                mixed_lane *lane, int steps, mixed_way way) {
    if (way.move == MIXED_ZEROS)
        fft_write_number(mixed_take_address(lane, 1), 0, pass->sides[FFT_OUTPUT].format);
    else if (way.io == FFT_OUTPUT)
        mixed_store_steps(pass, walk, lane, steps, way);
    else if (way.mends)
        mixed_mend_steps(pass, lane, steps, way);
    else if (MIXED_IS_COPIED(way.move, way.width))
        mixed_copy_steps(pass, lane, steps, way);
    else
        mixed_read_steps(pass, lane, steps, way);
    lane->count -= steps;
}

TC_DEVICE void mixed_move_lane(const mixed_arguments *pass, const mixed_walk *walk, mixed_lane lane,
                               mixed_way way) {
    const bool reads = way.io == FFT_INPUT && !MIXED_IS_COPIED(way.move, way.width);
    const int group = way.width == 4 && (way.io == FFT_OUTPUT || way.move != MIXED_POINTS)
                          ? MIXED_GROUP / 2
                          : MIXED_GROUP;
    TC_ROLLED
    while (!reads && way.move != MIXED_ZEROS && lane.count >= group)
        mixed_move_steps(pass, walk, &lane, group, way);
    TC_ROLLED
    while (lane.count > 0)
        mixed_move_steps(pass, walk, &lane, reads ? 2 * group : 1, way);
}

#endif

// A warp's group of points: where they lie in the array and in its message.
#ifndef MP_KERNELS_GROUP_H
#define MP_KERNELS_GROUP_H

#include <stdbool.h>
#include <stddef.h>

#include "device/primitives.h"
#include "mp/kernels/arguments.h"

// A lane's points are 32 apart.
typedef struct {
    const mp_piece *piece;
    uint32_t count;            // of this lane's points
    uint32_t *array, *message; // at the lane's first point
    uint32_t *unit;
    uint32_t middle, inner, length[2];
} mp_group;

// False for a whole warp past its piece's end. A point has `words` words in the array.
TC_DEVICE bool mp_find_group(const mp_packing *args, int words, mp_group *group) {
    const mp_piece *piece = args->pieces + tc_block() / args->blocks_per_piece;
    const uint64_t points = tc_global_load_long(&piece->points);
    const uint64_t index =
        (uint64_t)(tc_block() % args->blocks_per_piece) * (MP_THREADS / 32) + tc_warp();
    if (index * MP_GROUP_POINTS >= points)
        return false;
    const uint64_t first = index * MP_GROUP_POINTS + tc_thread() % 32;
    const uint64_t left = (points + 31 - first) / 32;
    group->piece = piece;
    group->count = left < MP_LANE_POINTS ? (uint32_t)left : MP_LANE_POINTS;
    group->length[0] = (uint32_t)tc_global_load_long(&piece->length[0]);
    group->length[1] = (uint32_t)tc_global_load_long(&piece->length[1]);
    const uint64_t row = first / group->length[1];
    group->inner = (uint32_t)(first - row * group->length[1]);
    const uint64_t outer = row / group->length[0];
    group->middle = (uint32_t)(row - outer * group->length[0]);
    group->array =
        args->array + (tc_global_load_long(&piece->array_offset) + outer * args->stride[0] +
                       group->middle * args->stride[1] + group->inner) *
                          words;
    uint32_t *message = args->messages + tc_global_load_long(&piece->message_offset);
    group->message = message + first * (args->narrows ? 1 : words);
    group->unit = args->narrows ? message + points + index : NULL;
    return true;
}

// The lane's point i is so many rows past its first, and then has this inner index.
typedef struct {
    uint32_t rows, inner;
} mp_place;

// Most groups lie in one row, and need no division.
TC_DEVICE mp_place mp_place_of(const mp_group *group, uint32_t i) {
    mp_place place = {0, group->inner + 32 * i};
    if (place.inner >= group->length[1]) {
        place.rows = place.inner / group->length[1];
        place.inner %= group->length[1];
    }
    return place;
}

TC_DEVICE uint32_t *mp_in_array(const mp_packing *args, const mp_group *group, uint32_t i,
                                int words) {
    const mp_place at = mp_place_of(group, i);
    if (at.rows == 0)
        return group->array + (size_t)32 * i * words;
    const uint32_t planes = (group->middle + at.rows) / group->length[0];
    const int64_t rows = (int64_t)at.rows - (int64_t)planes * group->length[0];
    return group->array + (planes * (int64_t)args->stride[0] + rows * (int64_t)args->stride[1] +
                           at.inner - group->inner) *
                              words;
}

TC_DEVICE uint32_t *mp_in_message(const mp_group *group, uint32_t i, int words) {
    return group->message + (size_t)32 * i * words;
}

#endif

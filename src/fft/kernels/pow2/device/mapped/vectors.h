// Follows the maps of io/map.h for vectors of four points. Lengths are powers of two, so a shift
// flips a bit, and most of a coordinate is a constant. A vector that a map cuts, or that is not
// aligned, goes point by point through io/elements.h.
#ifndef FFT_KERNELS_POW2_DEVICE_MAPPED_VECTORS_H
#define FFT_KERNELS_POW2_DEVICE_MAPPED_VECTORS_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/elements.h"
#include "fft/kernels/pow2/device/mapped/arguments.h"
#include "fft/kernels/pow2/device/range.h"
#include "fft/kernels/pow2/device/tiles.h"

enum { POW2_VECTORS = 1 << POW2_MAPPED_BITS };

// A thread's vectors. Each bit of a vector's number flips some of the first one's index and slot.
typedef struct {
    uint32_t index, slot; // of the first, in the dense transform and in shared memory
    // The rest are constants.
    uint32_t index_flips[POW2_MAPPED_BITS], slot_flips[POW2_MAPPED_BITS];
    uint32_t bits[3]; // of the axes, slowest first
} pow2_vectors;

TC_DEVICE uint32_t pow2_flips_of(const uint32_t flips[POW2_MAPPED_BITS], uint32_t i) {
    return (i & 1 ? flips[0] : 0) ^ (i & 2 ? flips[1] : 0);
}

TC_DEVICE uint32_t pow2_slot_of(const pow2_vectors *vectors, uint32_t i) {
    return pow2_slot(vectors->slot, pow2_flips_of(vectors->slot_flips, i));
}

TC_DEVICE int32_t pow2_coordinate(const pow2_vectors *vectors, uint32_t index, int axis) {
    const uint32_t *bits = vectors->bits;
    const uint32_t below = axis == 2 ? 0 : axis == 1 ? bits[2] : bits[1] + bits[2];
    return (int32_t)(index >> below & ((1U << bits[axis]) - 1));
}

// One transform on one side. The intervals are of the last map's index.
typedef struct {
    uint8_t *data;
    int64_t origin;     // of its frame
    uint8_t *zero;      // where the index 0 lies
    int32_t first, end; // the values that exist
    int32_t straight;   // from here on,
    uint32_t starts;    // so many indices can start a whole vector
    bool may_cut;       // some vector may be neither whole nor absent
} pow2_signal;

TC_DEVICE pow2_signal pow2_signal_of(const pow2_options *options, fft_io io, const pow2_tile *tile,
                                     uint32_t transform) {
    const pow2_side *side = &options->sides[io];
    const fft_map *map = &side->operand.maps[2];
    pow2_signal signal = {side->operand.data, 0, 0, 0, 0, 0, 0, false};
    uint32_t number = tile->first_transform + transform;
    const int32_t count = transform < tile->transforms ? map->count : 0;
    if (side->is_steady) {
        signal.zero = signal.data += number * side->batch[0];
        signal.end = count;
        signal.starts = count ? (uint32_t)count - 3 : 0;
        signal.may_cut = map->count % 4;
        return signal;
    }
    TC_ROLLED
    for (uint32_t axis = 0; axis < options->batch_rank; axis++) {
        const uint32_t rest =
            axis + 1 == options->batch_rank ? 0 : fft_divide(number, &options->batch[axis]);
        const uint32_t steps = number - rest * options->batch[axis].divisor;
        signal.data += steps * side->batch[axis];
        signal.origin += axis ? 0 : steps * side->operand.hop;
        number = rest;
    }
    const int64_t origin = signal.origin + map->origin;
    const int32_t first = fft_within(-origin, 0, count);
    const int32_t end = fft_within(map->extent - origin, first, count);
    signal.zero = signal.data + origin * side->stride[2];
    signal.first = map->edges == FFT_ZEROS ? first : 0;
    signal.end = map->edges == FFT_ZEROS ? end : count;
    signal.straight = first;
    const bool is_aligned = side->words && !((uintptr_t)signal.zero & (4 * side->words - 1));
    signal.starts = is_aligned && end - first > 3 ? (uint32_t)(end - first - 3) : 0;
    signal.may_cut = !is_aligned || (first | end) % 4 || signal.first != first || signal.end != end;
    return signal;
}

typedef struct {
    int32_t index[3]; // as in io/map.h
    int64_t row;      // bytes from the transform's start
    bool has_row;
    bool is_whole; // it is one vector in memory
    bool has_any;
} pow2_place;

TC_DEVICE pow2_place pow2_place_of(const pow2_side *side, const pow2_vectors *vectors,
                                   const pow2_signal *signal, uint32_t i) {
    pow2_place place = {{0, 0, 0}, 0, true, false, false};
    TC_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const fft_map *map = &side->operand.maps[axis];
        if (!vectors->bits[axis])
            continue;
        place.index[axis] =
            (pow2_coordinate(vectors, vectors->index ^ side->flips, axis) ^
             pow2_coordinate(vectors, pow2_flips_of(vectors->index_flips, i), axis)) -
            map->start;
        if (axis == 2)
            continue;
        place.has_row &= (uint32_t)place.index[axis] < (uint32_t)map->count;
        place.row += (int64_t)place.index[axis] * side->stride[axis];
    }
    const int32_t x = place.index[2];
    place.is_whole = place.has_row && (uint32_t)(x - signal->straight) < signal->starts;
    place.has_any = place.has_row && x + 4 > signal->first && x < signal->end;
    return place;
}

// A bit for each vector that has points in memory, but is not whole.
TC_DEVICE uint32_t pow2_cut_vectors(const pow2_side *side, const pow2_vectors *vectors,
                                    const pow2_signal *signal) {
    uint32_t cut = 0;
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS && signal->may_cut; i++) {
        const pow2_place place = pow2_place_of(side, vectors, signal, i);
        cut |= (uint32_t)(place.has_any && !place.is_whole) << i;
    }
    return cut;
}

// Where each starts in memory, if it is whole.
TC_DEVICE void pow2_find_vectors(const pow2_side *side, const pow2_vectors *vectors,
                                 const pow2_signal *signal, uint8_t *addresses[POW2_VECTORS],
                                 bool is_whole[POW2_VECTORS]) {
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++) {
        const pow2_place place = pow2_place_of(side, vectors, signal, i);
        addresses[i] = signal->zero + place.row + (int64_t)place.index[2] * side->stride[2];
        is_whole[i] = place.is_whole;
    }
}

// The point j of the vector i, along the last map.
TC_DEVICE fft_element pow2_find_point(const pow2_side *side, const pow2_vectors *vectors,
                                      const pow2_signal *signal, uint32_t i, int32_t j) {
    const uint32_t index = vectors->index ^ pow2_flips_of(vectors->index_flips, i);
    fft_element point =
        fft_find(&side->operand.maps[2], pow2_coordinate(vectors, index, 2) + j, signal->origin);
    point.exists &= signal->first < signal->end;
    return point;
}

// The product of the slower axes' windows. A row that does not exist gets that of another.
TC_DEVICE float pow2_row_weight(const pow2_side *side, const pow2_vectors *vectors,
                                const pow2_place *place) {
    float weight = 1;
    TC_UNROLL
    for (int axis = 0; axis < 2; axis++)
        if (vectors->bits[axis] && side->operand.maps[axis].window)
            weight *=
                fft_window(&side->operand.maps[axis], place->has_row ? place->index[axis] : 0);
    return weight;
}

// A point's weight is its row's times its own.
typedef struct {
    float rows[POW2_VECTORS], points[POW2_VECTORS][4];
} pow2_weights;

// Of the whole vectors; the others weigh 0. No load waits for a branch on another.
TC_DEVICE void pow2_weigh(const pow2_side *side, const pow2_vectors *vectors,
                          const pow2_signal *signal, pow2_weights *weights) {
    const fft_map *map = &side->operand.maps[2];
    int32_t x[POW2_VECTORS];
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++) {
        const pow2_place place = pow2_place_of(side, vectors, signal, i);
        const float row = pow2_row_weight(side, vectors, &place);
        weights->rows[i] = place.is_whole ? row : 0;
        x[i] = place.is_whole ? place.index[2] : 0;
    }
    if (map->window && signal->starts) {
        TC_UNROLL
        for (int i = 0; i < POW2_VECTORS; i++) {
            uint32_t window[4];
            tc_table_load(window, (const uint32_t *)map->weights + x[i]);
            TC_UNROLL
            for (int j = 0; j < 4; j++)
                weights->points[i][j] = tc_float_of(window[j]);
        }
    } else {
        TC_UNROLL
        for (int i = 0; i < 4 * POW2_VECTORS; i++)
            weights->points[i / 4][i % 4] = 1;
    }
}

TC_DEVICE void pow2_join_planes(uint32_t words[4]) {
    const uint32_t planes[4] = {words[0], words[1], words[2], words[3]};
    TC_UNROLL
    for (int j = 0; j < 4; j++)
        words[j] = tc_pick_bytes(planes[j / 2], planes[2 + j / 2], j % 2 ? 0x7632 : 0x5410);
}

TC_DEVICE void pow2_part_planes(uint32_t words[4]) {
    const uint32_t points[4] = {words[0], words[1], words[2], words[3]};
    TC_UNROLL
    for (int j = 0; j < 4; j++)
        words[j] =
            tc_pick_bytes(points[j % 2 ? 2 : 0], points[j % 2 ? 3 : 1], j / 2 ? 0x7632 : 0x5410);
}

enum { POW2_LEAST_EXPONENT = -24, POW2_MOST_EXPONENT = 15 }; // of a power of two in FP16

// Multiplies FP16 words by a power of two that FP16 holds.
TC_DEVICE void pow2_scale_vector(uint32_t words[4], float factor) {
    const uint32_t both = tc_pack(factor, factor);
    TC_UNROLL
    for (int j = 0; j < 4; j++)
        words[j] = tc_multiply_add_halves(words[j], both, 0x80008000U);
}

// The e of a transform in the tile.
TC_DEVICE int32_t pow2_exponent_of(const pow2_options *options, uint32_t table,
                                   uint32_t transform) {
    return options->finds_amax ? (int32_t)(pow2_factors(table, transform) >> 7 & 0xffU) - 127
                               : options->exponent;
}

#endif

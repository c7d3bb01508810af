// How generated kernels find a tile in global memory, and a point in shared memory.
#ifndef FFT_KERNELS_POW2_DEVICE_TILES_H
#define FFT_KERNELS_POW2_DEVICE_TILES_H

#include <stdbool.h>

#include "fft/kernels/common/arithmetic.h"
#include "fft/kernels/pow2/device/arguments.h"

typedef struct {
    const uint16_t *in;
    uint16_t *out;
    uint32_t phase;           // 2^32 t2 / N for its first transform; see shape.h
    uint32_t transforms;      // how many of its transforms exist
    uint32_t index;           // of its first point, or its first column
    uint32_t first_transform; // where the batch wraps
} pow2_tile;

// Takes the steps of one loop out of the tile's number, and returns how many they are.
TC_DEVICE uint32_t pow2_advance(const pow2_arguments *pass, uint32_t level, uint32_t *number,
                                pow2_tile *tile) {
    const pow2_loop *loop = &pass->loops[level];
    uint32_t rest = level + 1 == pass->loop_count ? 0 : fft_divide(*number, &loop->count);
    uint32_t steps = *number - rest * loop->count.divisor;
    tile->in += steps * loop->stride[FFT_INPUT];
    tile->out += steps * loop->stride[FFT_OUTPUT];
    tile->index += steps * (uint32_t)loop->stride[POW2_INDEX];
    tile->phase += steps * loop->phase;
    *number = rest;
    return steps;
}

TC_DEVICE pow2_tile pow2_locate(const pow2_arguments *pass, uint32_t number, int batch_bits) {
    pow2_tile tile = {pass->in, pass->out, 0, 0, 0, 0};
    number = (number & ~pass->fold) | (((number & pass->fold) >> 1 ^ -(number & 1)) & pass->fold);
    uint32_t steps = pow2_advance(pass, 0, &number, &tile);
    int64_t left = pass->batch_length - ((int64_t)steps << batch_bits);
    tile.transforms = left >> batch_bits ? 1U << batch_bits : (uint32_t)left;
    tile.first_transform = steps * pass->wrap.tile_step;
    TC_ROLLED
    for (uint32_t level = 1; level < pass->loop_count; level++)
        pow2_advance(pass, level, &number, &tile);
    return tile;
}

// Asks for a `later` block's tile, or else for this one.
TC_DEVICE void pow2_prefetch_tile(const pow2_arguments *pass, const pow2_tile *tile, bool later) {
    if (tc_thread() == 0 && tc_block() < pass->prefetch.blocks)
        tc_prefetch_l2_bulk(tile->in + (later ? pass->prefetch.distance : 0), pass->prefetch.bytes);
}

// A point of a tile, and its byte offset in shared memory.
typedef struct {
    uint32_t inner, outer, transform, slot;
} pow2_point;

// From the tile's origin, by the strides `which`.
TC_DEVICE int64_t pow2_offset(const pow2_arguments *pass, const pow2_tile *tile,
                              const pow2_point *point, int which) {
    uint32_t transform = tile->first_transform + point->transform;
    uint32_t wraps = fft_divide(transform, &pass->wrap.length);
    const int64_t *stride = pass->stride[which];
    return point->inner * stride[POW2_INNER] + point->outer * stride[POW2_OUTER] +
           (transform - wraps * pass->wrap.length.divisor) * stride[POW2_BATCH] +
           wraps * pass->wrap.stride[which];
}

// by_thread ^ by_register, for two parts of a swizzled byte offset. They overlap only in bits 4 to
// 6, which pick a group of banks; adding the others lets them be an instruction's immediate.
TC_DEVICE uint32_t pow2_slot(uint32_t by_thread, uint32_t by_register) {
    return (by_thread ^ (by_register & 0x70U)) + (by_register & ~0x70U);
}

#endif

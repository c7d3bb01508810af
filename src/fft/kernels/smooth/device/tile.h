// How a block finds its tile, and reads the plan's tables.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_TILE_H
#define FFT_KERNELS_SMOOTH_DEVICE_TILE_H

#include <stdbool.h>

#include "device/format_primitives.h"
#include "fft/kernels/common/arithmetic.h"
#include "fft/kernels/pow2/device/tiles.h"
#include "fft/kernels/smooth/device/arguments.h"

// The multiplier is rounded down, so that a divisor of 1 has one too.
TC_DEVICE uint32_t mix_quotient(uint32_t number, const mix_divider *by) {
    return (uint32_t)((uint64_t)(number + 1) * by->multiplier >> 32);
}

TC_DEVICE uint32_t mix_read(const void *from, int bytes) {
    uint32_t word;
    tc_global_read(&word, from, bytes);
    return word;
}

TC_DEVICE uint32_t mix_shared_word(uint32_t offset) {
    uint32_t word;
    tc_shared_load(&word, offset, 1);
    return word;
}

TC_DEVICE void mix_set_shared_word(uint32_t offset, uint32_t word) {
    tc_shared_store(offset, &word, 1);
}

// The byte offset of entry `index` in a table of places.
TC_DEVICE uint32_t mix_place(const mix_pass *pass, uint32_t table, uint32_t index) {
    return 4 * mix_read(pass->tables + (table + 2 * index), 2);
}

// The same without a table, for an end that is `in_order` with at most the constant `gaps`.
TC_DEVICE uint32_t mix_even_place(const mix_end *end, uint32_t point, int gaps) {
    uint32_t offset = 4 * point;
    TC_UNROLL
    for (int i = 0; i < gaps; i++)
        offset += mix_quotient(point, &end->gap_periods[i]) * end->gap_bytes[i];
    return offset;
}

// The chirp or twiddle for two factors. A turn wraps exactly, so their product may be of any size.
TC_DEVICE fft_complex mix_phase_of(const mix_end *end, int32_t u, int32_t v) {
    uint64_t product = (uint64_t)((int64_t)u * v);
    uint32_t low = (uint32_t)product;
    uint32_t high = (uint32_t)(product >> 32);
    const uint32_t *turns = end->phase_turns;
    uint32_t turn = low * turns[0] + high * turns[1] + (uint32_t)((uint64_t)low * turns[1] >> 32) +
                    (uint32_t)((uint64_t)high * turns[2] >> 32);
    return fft_root(turn, end->phase_sign);
}

TC_DEVICE float mix_squared(fft_complex value) {
    return value.re * value.re + value.im * value.im;
}

TC_DEVICE void mix_advance(mix_cursor *cursor, const mix_cursor *step, uint32_t steps) {
    cursor->address += steps * step->address;
    cursor->origin += steps * step->origin;
    TC_UNROLL
    for (int map = 0; map < MIX_MAX_MAPS; map++)
        cursor->x[map] += (int32_t)steps * step->x[map];
    cursor->u += (int32_t)steps * step->u;
    cursor->v += (int32_t)steps * step->v;
}

typedef struct {
    mix_cursor at;
    uint8_t *spectrum;
    uint32_t sides;   // how many of its transforms exist
    bool is_followed; // by another in the same block
} mix_tile;

// The first loop steps by a block's share of the side, and `repeat` counts tiles within that.
TC_DEVICE mix_tile mix_locate_block(const mix_pass *pass, fft_end which, uint32_t number,
                                    uint32_t repeat) {
    const mix_end *end = &pass->ends[which];
    mix_tile tile = {end->base, pass->spectrum, 0, false};
    TC_ROLLED
    for (uint32_t level = 0; level < pass->loop_count; level++) {
        const mix_loop *loop = &pass->loops[level];
        uint32_t rest = fft_divide(number, &loop->count);
        uint32_t steps = number - rest * loop->count.divisor;
        number = rest;
        if (level == 0) {
            uint32_t tiles = pass->repeats ? steps * pass->repeats + repeat : steps;
            int64_t left = pass->side_length - (int64_t)tiles * pass->sides;
            tile.sides = left >= pass->sides ? pass->sides : (uint32_t)left;
            tile.is_followed = repeat + 1 < pass->repeats && left > pass->sides;
            steps = which == FFT_INPUT ? tiles : steps;
            tile.spectrum += (int64_t)steps * pass->sides * loop->filter_step;
        } else {
            tile.spectrum += steps * loop->filter_step;
        }
        mix_advance(&tile.at, &loop->step[which], steps);
    }
    return tile;
}

TC_DEVICE mix_tile mix_locate(const mix_pass *pass, fft_end which, uint32_t repeat) {
    return mix_locate_block(pass, which, tc_block(), repeat);
}

#endif

// How a block finds its tile, and reads the plan's tables.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_TILE_H
#define FFT_KERNELS_SMOOTH_DEVICE_TILE_H

#include <stdbool.h>

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/elements.h"
#include "fft/kernels/smooth/device/arguments.h"

// The multiplier is rounded down, so that a divisor of 1 has one too.
TC_DEVICE uint32_t smooth_quotient(uint32_t number, const smooth_divider *by) {
    return (uint32_t)((uint64_t)(number + 1) * by->multiplier >> 32);
}

TC_DEVICE uint32_t smooth_shared_word(uint32_t offset) {
    uint32_t word;
    tc_shared_load(&word, offset, 1);
    return word;
}

TC_DEVICE void smooth_set_shared_word(uint32_t offset, uint32_t word) {
    tc_shared_store(offset, &word, 1);
}

// The byte offset of entry `index` in a table of places.
TC_DEVICE uint32_t smooth_place(const smooth_arguments *pass, uint32_t table, uint32_t index) {
    return 4 * fft_read(pass->tables + (table + 2 * index), 2);
}

// The same without a table, for a load or store that is `in_order` with at most the constant
// `gaps`.
TC_DEVICE uint32_t smooth_even_place(const smooth_access *access, uint32_t point, int gaps) {
    uint32_t offset = 4 * point;
    TC_UNROLL
    for (int i = 0; i < gaps; i++)
        offset += smooth_quotient(point, &access->gap_periods[i]) * access->gap_bytes[i];
    return offset;
}

TC_DEVICE void smooth_advance(smooth_cursor *cursor, const smooth_cursor *step, uint32_t steps) {
    cursor->address += steps * step->address;
    cursor->origin += steps * step->origin;
    TC_UNROLL
    for (int map = 0; map < SMOOTH_MAX_MAPS; map++)
        cursor->x[map] += (int32_t)steps * step->x[map];
    cursor->u += (int32_t)steps * step->u;
    cursor->v += (int32_t)steps * step->v;
}

typedef struct {
    smooth_cursor at;
    uint8_t *spectrum;
    uint32_t transforms; // how many of its transforms exist
    bool is_followed;    // by another in the same block
} smooth_tile;

// The first loop steps by a block's share of the batch, and `repeat` counts tiles within that.
TC_DEVICE smooth_tile smooth_locate_block(const smooth_arguments *pass, fft_io io, uint32_t number,
                                          uint32_t repeat) {
    const smooth_access *access = &pass->access[io];
    smooth_tile tile = {access->base, pass->spectrum, 0, false};
    TC_ROLLED
    for (uint32_t level = 0; level < pass->loop_count; level++) {
        const smooth_loop *loop = &pass->loops[level];
        uint32_t rest = fft_divide(number, &loop->count);
        uint32_t steps = number - rest * loop->count.divisor;
        number = rest;
        if (level == 0) {
            uint32_t tiles = pass->repeats ? steps * pass->repeats + repeat : steps;
            int64_t left = pass->batch_length - (int64_t)tiles * pass->transforms;
            tile.transforms = left >= pass->transforms ? pass->transforms : (uint32_t)left;
            tile.is_followed = repeat + 1 < pass->repeats && left > pass->transforms;
            steps = io == FFT_INPUT ? tiles : steps;
            tile.spectrum += (int64_t)steps * pass->transforms * loop->filter_step;
        } else {
            tile.spectrum += steps * loop->filter_step;
        }
        smooth_advance(&tile.at, &loop->step[io], steps);
    }
    return tile;
}

TC_DEVICE smooth_tile smooth_locate(const smooth_arguments *pass, fft_io io, uint32_t repeat) {
    return smooth_locate_block(pass, io, tc_block(), repeat);
}

#endif

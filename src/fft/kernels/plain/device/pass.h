// The load and the store of a pass. Its stages go between them.
#ifndef FFT_KERNELS_PLAIN_DEVICE_PASS_H
#define FFT_KERNELS_PLAIN_DEVICE_PASS_H

#include "fft/kernels/plain/device/grid.h"

TC_DEVICE smooth_block plain_block_of(const plain_arguments *pass) {
    const smooth_block block = {pass->tables, pass->threads, 0, 0};
    return block;
}

// Points that are their own mirror images are real, whatever the roundings have left there. Their
// walk is a grid, and comes after the one that has stored them.
TC_DEVICE void plain_clear_imaginary(const plain_arguments *pass, const plain_walk *walk,
                                     const plain_part *part) {
    const smooth_divider *units = &walk->units[0];
    TC_ROLLED
    for (uint32_t item = tc_thread(); item < part->steps * units->divisor; item += pass->threads) {
        const uint32_t step = smooth_quotient(item, units);
        const uint32_t lane = item - step * units->divisor;
        const uint32_t offset = fft_read(pass->tables + (walk->lanes + 8 * lane), 4) +
            fft_read(pass->tables + (walk->steps + 8 * step), 4);
        if (lane < part->lanes)
            tc_global_store_half(part->data + offset + 2, 0);
    }
}

TC_DEVICE void plain_walk_side(const plain_arguments *pass, fft_io io, uint32_t number,
                               int64_t shift, bool lean) {
    const plain_tile tile = plain_locate(pass, io, number, shift, lean);
    const plain_side *side = &pass->sides[io];
    const uint32_t first = lean || io == FFT_INPUT ? (uint32_t)io : side->first_walk;
    TC_ROLLED
    for (uint32_t i = first; i < (lean ? first + 1 : side->end_walk); i++) {
        const plain_walk *walk = &pass->walks[i];
        if (!lean && walk->waits) {
            tc_cp_async_wait();
            tc_block_sync();
        }
        const plain_part part = plain_part_of(pass, walk, &tile, io, lean);
        if (!lean && !part.transforms)
            continue;
        if (!lean && io == FFT_OUTPUT && walk->flags == PLAIN_MARKED) {
            if (tile.own == tile.image)
                plain_clear_imaginary(pass, walk, &part);
        } else if (walk->steps) {
            plain_walk_grid(pass, walk, &tile, &part, io, lean);
        } else {
            plain_walk_run(pass, walk, &part, io, lean);
        }
    }
}

// One thread has L2 fetch the input of a tile, whose first wait is then for L2 and not for memory.
TC_DEVICE void plain_prefetch(const plain_arguments *pass, uint32_t number, int64_t shift,
                              bool lean) {
    const plain_tile tile = plain_locate(pass, FFT_INPUT, number, shift, lean);
    TC_ROLLED
    for (uint32_t i = 0; i < (lean ? 1 : pass->sides[FFT_INPUT].end_walk); i++) {
        const plain_part part = plain_part_of(pass, &pass->walks[i], &tile, FFT_INPUT, lean);
        const uint32_t bytes = part.transforms * pass->walks[i].compact_bytes / 16 * 16;
        if (bytes)
            tc_prefetch_l2_bulk(part.data, bytes);
    }
}

// The first stage's barrier completes the tile.
TC_DEVICE void plain_begin(const plain_arguments *pass, bool lean) {
    if (tc_thread() == 0 && pass->lead && tc_block() + pass->lead < tc_block_count())
        plain_prefetch(pass, tc_block() + pass->lead, 0, lean);
    plain_walk_side(pass, FFT_INPUT, tc_block(), 0, lean);
    tc_cp_async_wait();
}

TC_DEVICE void plain_finish(const plain_arguments *pass, bool lean) {
    tc_block_sync();
    plain_walk_side(pass, FFT_OUTPUT, tc_block(), 0, lean);
}

TC_DEVICE void plain_run_stages(const plain_arguments *pass, int largest_radix) {
    TC_ROLLED
    for (uint32_t stage = 0; stage < pass->stage_count; stage++)
        smooth_run_any_stage(plain_block_of(pass), &pass->stages[stage], 0, largest_radix,
                             SMOOTH_SCALED_ALIKE);
}

// The table-driven kernel's body.
TC_DEVICE void plain_run_pass(const plain_arguments *pass, int largest_radix) {
    plain_begin(pass, false);
    plain_run_stages(pass, largest_radix);
    plain_finish(pass, false);
}

#endif

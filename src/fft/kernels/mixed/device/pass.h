// The load and the store of a pass. Its stages go between them.
#ifndef FFT_KERNELS_MIXED_DEVICE_PASS_H
#define FFT_KERNELS_MIXED_DEVICE_PASS_H

#include "fft/kernels/mixed/device/grid.h"
#include "fft/kernels/mixed/device/run.h"

TC_DEVICE smooth_block mixed_block_of(const mixed_arguments *pass) {
    const smooth_block block = {pass->tables, pass->threads, 0, pass->options.tile_bytes, 4};
    return block;
}

TC_DEVICE void mixed_walk_side(const mixed_arguments *pass, const mixed_tile *tile, fft_io io,
                               mixed_level level) {
    const mixed_side *side = &pass->sides[io];
    const uint32_t first = level == MIXED_LEAN || io == FFT_INPUT ? (uint32_t)io : side->first_walk;
    TC_ROLLED
    for (uint32_t i = first; i < (level == MIXED_LEAN ? first + 1 : side->end_walk); i++) {
        const mixed_walk *walk = &pass->walks[i];
        if (level > MIXED_LEAN && walk->waits) {
            tc_cp_async_wait();
            tc_block_sync();
        }
        const mixed_part part = mixed_part_of(pass, walk, tile, io, level);
        if (level > MIXED_LEAN && !part.transforms)
            continue;
        if (walk->steps)
            mixed_walk_grid(pass, walk, tile, &part, io, level);
        else
            mixed_walk_run(pass, walk, &part, io, level);
    }
}

// One thread has L2 fetch the input of a tile, whose first wait is then for L2 and not for memory.
TC_DEVICE void mixed_prefetch(const mixed_arguments *pass, const mixed_work *work,
                              mixed_level level) {
    const mixed_tile tile = mixed_locate(pass, FFT_INPUT, work, level);
    TC_ROLLED
    for (uint32_t i = 0; i < (level == MIXED_LEAN ? 1 : pass->sides->end_walk); i++) {
        const mixed_part part = mixed_part_of(pass, &pass->walks[i], &tile, FFT_INPUT, level);
        const uint32_t bytes = part.transforms * pass->walks[i].compact_bytes / 16 * 16;
        if (bytes)
            tc_prefetch_l2_bulk(part.data, bytes);
    }
}

// The first stage's barrier completes the tile.
TC_DEVICE void mixed_load(const mixed_arguments *pass, const mixed_work *work, mixed_level level) {
    const bool finds_amax = pass->options.source == MIXED_AMAX_OF_TILE;
    const mixed_tile tile = mixed_locate(pass, FFT_INPUT, work, level);
    if (level == MIXED_MAPPED) {
        mixed_clear(pass);
        if (pass->options.clears)
            tc_block_sync();
    }
    mixed_walk_side(pass, &tile, FFT_INPUT, level);
    const bool sweeps = level == MIXED_MAPPED && pass->sides->sweeps;
    if (level == MIXED_MAPPED && !finds_amax)
        mixed_set_factors(pass, &tile, FFT_INPUT);
    tc_cp_async_wait();
    if (!sweeps)
        return;
    tc_block_sync();
    if (finds_amax) {
        mixed_sweep_tile(pass, &tile, FFT_INPUT, true);
        tc_block_sync();
        mixed_set_factors(pass, &tile, FFT_INPUT);
        tc_block_sync();
    }
    mixed_sweep_tile(pass, &tile, FFT_INPUT, false);
}

TC_DEVICE void mixed_store(const mixed_arguments *pass, const mixed_work *work, mixed_level level) {
    const mixed_tile tile = mixed_locate(pass, FFT_OUTPUT, work, level);
    const mixed_side *side = &pass->sides[FFT_OUTPUT];
    if (level == MIXED_MAPPED && (side->sweeps || side->format == FFT_FP32))
        mixed_set_factors(pass, &tile, FFT_OUTPUT);
    tc_block_sync();
    if (level == MIXED_MAPPED && side->sweeps) {
        mixed_sweep_tile(pass, &tile, FFT_OUTPUT, false);
        tc_block_sync();
    }
    mixed_walk_side(pass, &tile, FFT_OUTPUT, level);
    if (level == MIXED_MAPPED && !side->sweeps && pass->options.overflow_flag)
        mixed_find_overflow(pass);
}

TC_DEVICE void mixed_run_stages(const mixed_arguments *pass, int largest_radix, mixed_level level) {
    TC_ROLLED
    for (uint32_t stage = 0; stage < pass->stage_count; stage++)
        smooth_run_any_stage(mixed_block_of(pass), &pass->stages[stage], 0, largest_radix,
                             level == MIXED_MAPPED ? SMOOTH_SCALED_BY_TRANSFORM
                                                   : SMOOTH_SCALED_ALIKE);
}

// ---- A launch of one pass

TC_DEVICE void mixed_begin(const mixed_arguments *pass, mixed_level level) {
    const mixed_work own = {tc_block(), 0, {0, 0}};
    const mixed_work later = {tc_block() + pass->lead, 0, {0, 0}};
    if (tc_thread() == 0 && pass->lead && later.tile < tc_block_count())
        mixed_prefetch(pass, &later, level);
    mixed_load(pass, &own, level);
}

TC_DEVICE void mixed_finish(const mixed_arguments *pass, mixed_level level) {
    const mixed_work own = {tc_block(), 0, {0, 0}};
    mixed_store(pass, &own, level);
}

// The table-driven kernel's body.
TC_DEVICE void mixed_run_pass(const mixed_arguments *pass, int largest_radix, mixed_level level) {
    mixed_begin(pass, level);
    mixed_run_stages(pass, largest_radix, level);
    mixed_finish(pass, level);
}

#endif

// The load and the store of a pass, once its tile is posted. Its stages go between them.
#ifndef FFT_KERNELS_MIXED_DEVICE_PASS_H
#define FFT_KERNELS_MIXED_DEVICE_PASS_H

#include "fft/kernels/mixed/device/lanes.h"
#include "fft/kernels/mixed/device/run.h"

TC_DEVICE smooth_block mixed_block_of(const mixed_arguments *pass) {
    const smooth_block block = {mixed_tables(pass), pass->threads, 0, pass->options.tile_bytes, 4};
    return block;
}

// `waits` if a barrier must come first. Returns whether one still must.
TC_DEVICE bool mixed_walk_side(const mixed_arguments *pass, fft_io io, mixed_level level,
                               bool waits) {
    const mixed_side *side = &pass->sides[io];
    const uint32_t first = level == MIXED_LEAN || io == FFT_INPUT ? (uint32_t)io : side->first_walk;
    TC_ROLLED
    for (uint32_t i = first; i < (level == MIXED_LEAN ? first + 1 : side->end_walk); i++) {
        const mixed_walk *walk = &pass->walks[i];
        const mixed_part part = mixed_posted_part(pass, i);
        waits |= level > MIXED_LEAN && walk->waits;
        if (level > MIXED_LEAN && !part.transforms)
            continue;
        if (part.split == MIXED_AS_RUN)
            mixed_walk_run(pass, walk, &part, io, waits);
        else
            mixed_walk_lanes(pass, i, part.split, io, level, waits);
        waits = false;
    }
    return waits;
}

TC_DEVICE void mixed_start_load(const mixed_arguments *pass, mixed_level level) {
    if (level == MIXED_MAPPED)
        mixed_clear(pass);
    mixed_walk_side(pass, FFT_INPUT, level, level == MIXED_MAPPED && pass->options.clears);
}

// The first stage's barrier completes the tile.
TC_DEVICE void mixed_end_load(const mixed_arguments *pass, mixed_level level) {
    if (level < MIXED_MAPPED) {
        tc_cp_async_wait();
        return;
    }
    const bool finds_amax = pass->options.source == MIXED_AMAX_OF_TILE;
    const mixed_tile tile = mixed_posted_tile(pass, FFT_INPUT, level);
    if (!finds_amax)
        mixed_set_factors(pass, &tile, FFT_INPUT);
    tc_cp_async_wait();
    if (!pass->sides->sweeps)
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

TC_DEVICE void mixed_finish(const mixed_arguments *pass, mixed_level level) {
    const mixed_side *side = &pass->sides[FFT_OUTPUT];
    if (level == MIXED_MAPPED && (side->sweeps || side->format == FFT_FP32)) {
        const mixed_tile tile = mixed_posted_tile(pass, FFT_OUTPUT, level);
        mixed_set_factors(pass, &tile, FFT_OUTPUT);
        mixed_wait(side->sweeps, FFT_OUTPUT);
        if (side->sweeps)
            mixed_sweep_tile(pass, &tile, FFT_OUTPUT, false);
    }
    const bool waits = mixed_walk_side(pass, FFT_OUTPUT, level, true);
    if (level == MIXED_MAPPED && !side->sweeps && pass->options.overflow_flag) {
        mixed_wait(waits, FFT_OUTPUT);
        mixed_find_overflow(pass);
    }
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
    if (tc_thread() < 32)
        mixed_post(pass, &own, level);
    else if (tc_thread() < 64 && pass->lead && later.tile < tc_block_count())
        mixed_prefetch(pass, &later, level);
    tc_block_sync();
    mixed_start_load(pass, level);
    mixed_end_load(pass, level);
}

// The table-driven kernel's body.
TC_DEVICE void mixed_run_pass(const mixed_arguments *pass, int largest_radix, mixed_level level) {
    mixed_begin(pass, level);
    mixed_run_stages(pass, largest_radix, level);
    mixed_finish(pass, level);
}

#endif

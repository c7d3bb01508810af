// The load and the store of a pass. Its stages go between them.
#ifndef FFT_KERNELS_PLAIN_DEVICE_PASS_H
#define FFT_KERNELS_PLAIN_DEVICE_PASS_H

#include "fft/kernels/plain/device/grid.h"
#include "fft/kernels/plain/device/run.h"

TC_DEVICE smooth_block plain_block_of(const plain_arguments *pass) {
    const smooth_block block = {pass->tables, pass->threads, 0, pass->options.tile_bytes, 4};
    return block;
}

TC_DEVICE void plain_walk_side(const plain_arguments *pass, const plain_tile *tile, fft_io io,
                               plain_level level) {
    const plain_side *side = &pass->sides[io];
    const uint32_t first = level == PLAIN_LEAN || io == FFT_INPUT ? (uint32_t)io : side->first_walk;
    TC_ROLLED
    for (uint32_t i = first; i < (level == PLAIN_LEAN ? first + 1 : side->end_walk); i++) {
        const plain_walk *walk = &pass->walks[i];
        if (level > PLAIN_LEAN && walk->waits) {
            tc_cp_async_wait();
            tc_block_sync();
        }
        const plain_part part = plain_part_of(pass, walk, tile, io, level);
        if (level > PLAIN_LEAN && !part.transforms)
            continue;
        if (walk->steps)
            plain_walk_grid(pass, walk, tile, &part, io, level);
        else
            plain_walk_run(pass, walk, &part, io, level);
    }
}

// One thread has L2 fetch the input of a tile, whose first wait is then for L2 and not for memory.
TC_DEVICE void plain_prefetch(const plain_arguments *pass, const plain_work *work,
                              plain_level level) {
    const plain_tile tile = plain_locate(pass, FFT_INPUT, work, level);
    TC_ROLLED
    for (uint32_t i = 0; i < (level == PLAIN_LEAN ? 1 : pass->sides->end_walk); i++) {
        const plain_part part = plain_part_of(pass, &pass->walks[i], &tile, FFT_INPUT, level);
        const uint32_t bytes = part.transforms * pass->walks[i].compact_bytes / 16 * 16;
        if (bytes)
            tc_prefetch_l2_bulk(part.data, bytes);
    }
}

// The first stage's barrier completes the tile.
TC_DEVICE void plain_load(const plain_arguments *pass, const plain_work *work, plain_level level) {
    const bool finds_amax = pass->options.source == PLAIN_AMAX_OF_TILE;
    const plain_tile tile = plain_locate(pass, FFT_INPUT, work, level);
    if (level == PLAIN_MAPPED) {
        plain_clear(pass);
        if (pass->options.clears)
            tc_block_sync();
    }
    plain_walk_side(pass, &tile, FFT_INPUT, level);
    const bool sweeps = level == PLAIN_MAPPED && pass->sides->sweeps;
    if (level == PLAIN_MAPPED && !finds_amax)
        plain_set_factors(pass, &tile, FFT_INPUT);
    tc_cp_async_wait();
    if (!sweeps)
        return;
    tc_block_sync();
    if (finds_amax) {
        plain_sweep_tile(pass, &tile, FFT_INPUT, true);
        tc_block_sync();
        plain_set_factors(pass, &tile, FFT_INPUT);
        tc_block_sync();
    }
    plain_sweep_tile(pass, &tile, FFT_INPUT, false);
}

TC_DEVICE void plain_store(const plain_arguments *pass, const plain_work *work, plain_level level) {
    const plain_tile tile = plain_locate(pass, FFT_OUTPUT, work, level);
    const plain_side *side = &pass->sides[FFT_OUTPUT];
    if (level == PLAIN_MAPPED && (side->sweeps || side->format == FFT_FP32))
        plain_set_factors(pass, &tile, FFT_OUTPUT);
    tc_block_sync();
    if (level == PLAIN_MAPPED && side->sweeps) {
        plain_sweep_tile(pass, &tile, FFT_OUTPUT, false);
        tc_block_sync();
    }
    plain_walk_side(pass, &tile, FFT_OUTPUT, level);
    if (level == PLAIN_MAPPED && !side->sweeps && pass->options.overflow_flag)
        plain_find_overflow(pass);
}

TC_DEVICE void plain_run_stages(const plain_arguments *pass, int largest_radix, plain_level level) {
    TC_ROLLED
    for (uint32_t stage = 0; stage < pass->stage_count; stage++)
        smooth_run_any_stage(plain_block_of(pass), &pass->stages[stage], 0, largest_radix,
                             level == PLAIN_MAPPED ? SMOOTH_SCALED_BY_TRANSFORM
                                                   : SMOOTH_SCALED_ALIKE);
}

// ---- A launch of one pass

TC_DEVICE void plain_begin(const plain_arguments *pass, plain_level level) {
    const plain_work own = {tc_block(), 0, {0, 0}};
    const plain_work later = {tc_block() + pass->lead, 0, {0, 0}};
    if (tc_thread() == 0 && pass->lead && later.tile < tc_block_count())
        plain_prefetch(pass, &later, level);
    plain_load(pass, &own, level);
}

TC_DEVICE void plain_finish(const plain_arguments *pass, plain_level level) {
    const plain_work own = {tc_block(), 0, {0, 0}};
    plain_store(pass, &own, level);
}

// The table-driven kernel's body.
TC_DEVICE void plain_run_pass(const plain_arguments *pass, int largest_radix, plain_level level) {
    plain_begin(pass, level);
    plain_run_stages(pass, largest_radix, level);
    plain_finish(pass, level);
}

#endif

// The parts of a kernel that does everything else: any format, window, frames, chirp, filter and
// power.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_FUSED_H
#define FFT_KERNELS_SMOOTH_DEVICE_FUSED_H

#include "fft/kernels/smooth/device/copy.h"
#include "fft/kernels/smooth/device/direct.h"
#include "fft/kernels/smooth/device/load.h"
#include "fft/kernels/smooth/device/power.h"
#include "fft/kernels/smooth/device/real.h"
#include "fft/kernels/smooth/device/spectrum.h"
#include "fft/kernels/smooth/device/store.h"

// `surveys` is a constant.
TC_DEVICE void mix_load_by_maps(const mix_pass *pass, const mix_tile *tile, bool surveys) {
    const uint8_t *rows = mix_direct_rows(&pass->ends[FFT_INPUT], tile);
    if (!rows) {
        mix_load(pass, tile, surveys);
        return;
    }
    if (!surveys && tile->is_followed)
        mix_foresee_direct(pass, tile, rows);
    mix_load_direct(pass, tile, rows, surveys);
}

TC_DEVICE mix_tile mix_begin_fused(const mix_pass *pass, uint32_t repeat) {
    const mix_tile tile = mix_locate(pass, FFT_INPUT, repeat);
    // Without a survey, the sides' table holds for every tile.
    const bool settles = repeat == 0 || pass->survey != MIX_NO_SURVEY;
    if (pass->ends[FFT_INPUT].path == MIX_BY_MAPS)
        mix_prefetch_direct(pass);
    else
        mix_prefetch_dense(pass);
    if (repeat == 0 && pass->repeats)
        mix_clear(pass, pass->tile_bytes);
    if (settles)
        mix_reset_sides(pass, &tile);
    if (pass->clears)
        mix_clear(pass, 0);
    if (settles || pass->clears)
        tc_block_sync();
    if (pass->survey == MIX_SURVEY_MEMORY) {
        mix_load_by_maps(pass, &tile, true);
        tc_block_sync();
    }
    if (pass->ends[FFT_INPUT].path == MIX_BY_MAPS)
        mix_load_by_maps(pass, &tile, false);
    else
        mix_copy(pass, &tile, FFT_INPUT);
    tc_fetch_wait();
    if (pass->survey == MIX_SURVEY_TILE) {
        tc_block_sync();
        mix_survey_tile(pass, MIX_PEAK, pass->loaded_bytes);
        tc_block_sync();
        mix_lift_weak_sides(pass);
    }
    if (settles)
        mix_settle_sides(pass);
    if (pass->folding == FFT_FOLD_FIRST)
        mix_fold(pass, false);
    return tile;
}

// Returns whether the block has another tile to take.
TC_DEVICE bool mix_end_fused_tile(const mix_pass *pass, const mix_tile *tile) {
    if (pass->folding == FFT_UNFOLD_LAST)
        mix_fold(pass, true);
    if (pass->prepares)
        mix_store_spectrum(pass, tile);
    if (pass->repeats && pass->folding)
        mix_add_power(pass, tile);
    tc_block_sync();
    return tile->is_followed;
}

TC_DEVICE void mix_finish_fused(const mix_pass *pass) {
    if (pass->prepares)
        return;
    const mix_tile tile = mix_locate(pass, FFT_OUTPUT, 0);
    uint8_t *rows = mix_direct_rows(&pass->ends[FFT_OUTPUT], &tile);
    if (pass->repeats)
        mix_store_power(pass, &tile, 1);
    else if (pass->ends[FFT_OUTPUT].path != MIX_BY_MAPS)
        mix_copy(pass, &tile, FFT_OUTPUT);
    else if (rows)
        mix_store_direct(pass, &tile, rows);
    else
        mix_store(pass, &tile);
}

// The table-driven kernel's body.
TC_DEVICE void mix_run_fused(const mix_pass *pass, int largest_radix) {
    TC_ROLLED
    for (uint32_t repeat = 0;; repeat++) {
        const mix_tile tile = mix_begin_fused(pass, repeat);
        TC_ROLLED
        for (uint32_t stage = 0; stage < pass->stage_count; stage++) {
            if (stage && stage == pass->filter_stage)
                mix_apply_spectrum(pass, &tile);
            mix_run_any_stage(pass, &pass->stages[stage], tile.sides, largest_radix, MIX_SUMMED);
        }
        if (!mix_end_fused_tile(pass, &tile))
            break;
    }
    mix_finish_fused(pass);
}

#endif

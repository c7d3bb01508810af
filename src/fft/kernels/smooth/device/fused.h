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

// `finds_amax` is a constant.
TC_DEVICE void smooth_load_by_maps(const smooth_arguments *pass, const smooth_tile *tile,
                                   bool finds_amax) {
    const uint8_t *rows = smooth_direct_rows(&pass->access[FFT_INPUT], tile);
    if (!rows) {
        smooth_load(pass, tile, finds_amax);
        return;
    }
    if (!finds_amax && tile->is_followed)
        smooth_prefetch_next_direct(pass, tile, rows);
    smooth_load_direct(pass, tile, rows, finds_amax);
}

TC_DEVICE smooth_tile smooth_begin_fused(const smooth_arguments *pass, uint32_t repeat) {
    const smooth_tile tile = smooth_locate(pass, FFT_INPUT, repeat);
    // With a known amax, the table of scales holds for every tile.
    const bool settles = repeat == 0 || pass->amax_source != SMOOTH_AMAX_KNOWN;
    if (pass->access[FFT_INPUT].path == SMOOTH_BY_MAPS)
        smooth_prefetch_direct(pass);
    else
        smooth_prefetch_dense(pass);
    if (repeat == 0 && pass->repeats)
        smooth_clear(pass, pass->tile_bytes);
    if (settles)
        smooth_reset_scales(pass, &tile);
    if (pass->clears)
        smooth_clear(pass, 0);
    if (settles || pass->clears)
        tc_block_sync();
    if (pass->amax_source == SMOOTH_AMAX_OF_MEMORY) {
        smooth_load_by_maps(pass, &tile, true);
        tc_block_sync();
    }
    if (pass->access[FFT_INPUT].path == SMOOTH_BY_MAPS)
        smooth_load_by_maps(pass, &tile, false);
    else
        smooth_copy(pass, &tile, FFT_INPUT);
    tc_cp_async_wait();
    if (pass->amax_source == SMOOTH_AMAX_OF_TILE) {
        tc_block_sync();
        smooth_tile_amax(pass, SMOOTH_AMAX, pass->loaded_bytes);
        tc_block_sync();
        smooth_apply_early_exponents(pass);
    }
    if (settles)
        smooth_settle_scales(pass);
    if (pass->real_step == FFT_PREPROCESS)
        smooth_real_step(pass, false);
    return tile;
}

// Returns whether the block has another tile to take.
TC_DEVICE bool smooth_end_fused_tile(const smooth_arguments *pass, const smooth_tile *tile) {
    if (pass->real_step == FFT_POSTPROCESS)
        smooth_real_step(pass, true);
    if (pass->prepares)
        smooth_store_spectrum(pass, tile);
    if (pass->repeats && pass->real_step)
        smooth_add_power(pass, tile);
    tc_block_sync();
    return tile->is_followed;
}

TC_DEVICE void smooth_finish_fused(const smooth_arguments *pass) {
    if (pass->prepares)
        return;
    const smooth_tile tile = smooth_locate(pass, FFT_OUTPUT, 0);
    uint8_t *rows = smooth_direct_rows(&pass->access[FFT_OUTPUT], &tile);
    if (pass->repeats)
        smooth_store_power(pass, &tile, 1);
    else if (pass->access[FFT_OUTPUT].path != SMOOTH_BY_MAPS)
        smooth_copy(pass, &tile, FFT_OUTPUT);
    else if (rows)
        smooth_store_direct(pass, &tile, rows);
    else
        smooth_store(pass, &tile);
}

// The table-driven kernel's body.
TC_DEVICE void smooth_run_fused(const smooth_arguments *pass, int largest_radix) {
    TC_ROLLED
    for (uint32_t repeat = 0;; repeat++) {
        const smooth_tile tile = smooth_begin_fused(pass, repeat);
        TC_ROLLED
        for (uint32_t stage = 0; stage < pass->stage_count; stage++) {
            if (stage && stage == pass->filter_stage)
                smooth_apply_spectrum(pass, &tile);
            smooth_run_any_stage(smooth_block_of(pass), &pass->stages[stage], tile.transforms,
                                 largest_radix, SMOOTH_SUMMED);
        }
        if (!smooth_end_fused_tile(pass, &tile))
            break;
    }
    smooth_finish_fused(pass);
}

#endif

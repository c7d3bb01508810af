// The two ends of a kernel that convolves plain FP16 data with a filter, or with a chirp between
// two products with another. Its stages, and mix_apply_spectrum, go between them.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_FILTER_H
#define FFT_KERNELS_SMOOTH_DEVICE_FILTER_H

#include "fft/kernels/smooth/device/copy.h"
#include "fft/kernels/smooth/device/prefetch.h"
#include "fft/kernels/smooth/device/spectrum.h"
#include "fft/kernels/smooth/device/stage.h"

TC_DEVICE mix_tile mix_begin_filter(const mix_pass *pass) {
    const mix_chirp *chirp = &pass->chirps[FFT_INPUT];
    mix_tile tile = mix_locate(pass, FFT_INPUT, 0);
    if (pass->clears) {
        mix_clear(pass, 0);
        tc_block_sync();
    }
    mix_copy(pass, &tile, FFT_INPUT);
    mix_prefetch_dense(pass);
    mix_reset_sides(pass, &tile);
    tc_fetch_wait();
    tc_block_sync();
    mix_survey_tile(pass, MIX_PEAK, pass->loaded_bytes);
    tc_block_sync();
    mix_settle_sides(pass);
    if (!chirp->bytes) {
        mix_lift_weak_sides(pass);
        return tile;
    }
    MIX_FOR_EACH_SIDE(side, pass, tile.sides) {
        mix_multiply(pass, pass->tables + chirp->table, side * pass->side_bytes + chirp->first,
                     chirp->bytes, MIX_SCALES_FIRST,
                     mix_early_powers(pass, side) ^ mix_conjugating_bit(pass, FFT_INPUT));
    }
    return tile;
}

TC_DEVICE void mix_finish_filter(const mix_pass *pass) {
    const mix_chirp *chirp = &pass->chirps[FFT_OUTPUT];
    mix_tile tile = mix_locate(pass, FFT_OUTPUT, 0);
    tc_block_sync();
    if (chirp->bytes) {
        MIX_FOR_EACH_SIDE(side, pass, tile.sides) {
            mix_multiply(pass, pass->tables + chirp->table, side * pass->side_bytes + chirp->first,
                         chirp->bytes, MIX_FLIPS_SIGNS_LAST, mix_conjugating_bit(pass, FFT_OUTPUT));
        }
        tc_block_sync();
    }
    mix_copy(pass, &tile, FFT_OUTPUT);
}

// The table-driven kernel's body.
TC_DEVICE void mix_run_filter(const mix_pass *pass, int largest_radix) {
    const mix_tile tile = mix_begin_filter(pass);
    TC_ROLLED
    for (uint32_t stage = 0; stage < pass->stage_count; stage++) {
        if (stage == pass->filter_stage)
            mix_apply_spectrum(pass, &tile);
        mix_run_any_stage(pass, &pass->stages[stage], 0, largest_radix, MIX_SCALED_BY_SIDE);
    }
    mix_finish_filter(pass);
}

#endif

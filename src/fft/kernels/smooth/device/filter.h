// The load and the store of a kernel that convolves plain FP16 data with a filter. Its stages, and
// smooth_apply_spectrum, go between them. For Bluestein's algorithm, both also multiply by the
// chirp c[t] = exp(-pi i t^2 / n), and the filter is its conjugate:
//
//     X[k] = c[k] sum_t (x[t] c[t]) conj(c[k - t])
#ifndef FFT_KERNELS_SMOOTH_DEVICE_FILTER_H
#define FFT_KERNELS_SMOOTH_DEVICE_FILTER_H

#include "fft/kernels/smooth/device/copy.h"
#include "fft/kernels/smooth/device/prefetch.h"
#include "fft/kernels/smooth/device/spectrum.h"
#include "fft/kernels/smooth/device/stage.h"

TC_DEVICE smooth_tile smooth_begin_filter(const smooth_arguments *pass) {
    const smooth_chirp *chirp = &pass->chirps[FFT_INPUT];
    smooth_tile tile = smooth_locate(pass, FFT_INPUT, 0);
    if (pass->clears) {
        smooth_clear(pass, 0);
        tc_block_sync();
    }
    smooth_copy(pass, &tile, FFT_INPUT);
    smooth_prefetch_dense(pass);
    smooth_reset_scales(pass, &tile);
    tc_cp_async_wait();
    tc_block_sync();
    smooth_tile_amax(pass, SMOOTH_AMAX, pass->loaded_bytes);
    tc_block_sync();
    smooth_settle_scales(pass);
    if (!chirp->bytes) {
        smooth_apply_early_exponents(pass);
        return tile;
    }
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile.transforms) {
        smooth_multiply(
            pass, pass->tables + chirp->table, transform * pass->transform_bytes + chirp->first,
            chirp->bytes, SMOOTH_SCALES_FIRST,
            smooth_early_powers(pass, transform) ^ smooth_conjugating_bit(pass, FFT_INPUT));
    }
    return tile;
}

TC_DEVICE void smooth_finish_filter(const smooth_arguments *pass) {
    const smooth_chirp *chirp = &pass->chirps[FFT_OUTPUT];
    smooth_tile tile = smooth_locate(pass, FFT_OUTPUT, 0);
    tc_block_sync();
    if (chirp->bytes) {
        SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile.transforms) {
            smooth_multiply(pass, pass->tables + chirp->table,
                            transform * pass->transform_bytes + chirp->first, chirp->bytes,
                            SMOOTH_FLIPS_SIGNS_LAST, smooth_conjugating_bit(pass, FFT_OUTPUT));
        }
        tc_block_sync();
    }
    smooth_copy(pass, &tile, FFT_OUTPUT);
}

// The table-driven kernel's body.
TC_DEVICE void smooth_run_filter(const smooth_arguments *pass, int largest_radix) {
    const smooth_tile tile = smooth_begin_filter(pass);
    TC_ROLLED
    for (uint32_t stage = 0; stage < pass->stage_count; stage++) {
        if (stage == pass->filter_stage)
            smooth_apply_spectrum(pass, &tile);
        smooth_run_any_stage(smooth_block_of(pass), &pass->stages[stage], 0, largest_radix,
                             SMOOTH_SCALED_BY_TRANSFORM);
    }
    smooth_finish_filter(pass);
}

#endif

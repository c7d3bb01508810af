// The two ends of a kernel that only transforms FP16 data. Its stages go between them.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_PLAIN_H
#define FFT_KERNELS_SMOOTH_DEVICE_PLAIN_H

#include "fft/kernels/smooth/device/copy.h"
#include "fft/kernels/smooth/device/prefetch.h"
#include "fft/kernels/smooth/device/real.h"

TC_DEVICE void mix_begin_plain(const mix_pass *pass) {
    mix_tile tile = mix_locate(pass, FFT_INPUT, 0);
    mix_copy(pass, &tile, FFT_INPUT);
    mix_prefetch_dense(pass);
    tc_fetch_wait();
    if (pass->folding == FFT_FOLD_FIRST)
        mix_fold(pass, false);
}

TC_DEVICE void mix_finish_plain(const mix_pass *pass) {
    if (pass->folding == FFT_UNFOLD_LAST)
        mix_fold(pass, true);
    mix_tile tile = mix_locate(pass, FFT_OUTPUT, 0);
    tc_block_sync();
    if (pass->ends[FFT_OUTPUT].phase_sign != 0)
        mix_copy_twiddled(pass, &tile);
    else
        mix_copy(pass, &tile, FFT_OUTPUT);
}

// The table-driven kernel's body.
TC_DEVICE void mix_run_plain(const mix_pass *pass, int largest_radix) {
    mix_begin_plain(pass);
    TC_ROLLED
    for (uint32_t stage = 0; stage < pass->stage_count; stage++)
        mix_run_any_stage(pass, &pass->stages[stage], 0, largest_radix, MIX_SCALED_ALIKE);
    mix_finish_plain(pass);
}

#endif

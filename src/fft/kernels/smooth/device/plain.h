// The load and the store of a kernel that only transforms FP16 data. Its stages go between them.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_PLAIN_H
#define FFT_KERNELS_SMOOTH_DEVICE_PLAIN_H

#include "fft/kernels/smooth/device/copy.h"
#include "fft/kernels/smooth/device/prefetch.h"
#include "fft/kernels/smooth/device/real.h"

TC_DEVICE void smooth_begin_plain(const smooth_arguments *pass) {
    smooth_tile tile = smooth_locate(pass, FFT_INPUT, 0);
    smooth_copy(pass, &tile, FFT_INPUT);
    smooth_prefetch_dense(pass);
    tc_cp_async_wait();
    if (pass->real_step == FFT_PREPROCESS)
        smooth_real_step(pass, false);
}

TC_DEVICE void smooth_finish_plain(const smooth_arguments *pass) {
    if (pass->real_step == FFT_POSTPROCESS)
        smooth_real_step(pass, true);
    smooth_tile tile = smooth_locate(pass, FFT_OUTPUT, 0);
    tc_block_sync();
    if (pass->access[FFT_OUTPUT].phase.sign != 0)
        smooth_copy_twiddled(pass, &tile);
    else
        smooth_copy(pass, &tile, FFT_OUTPUT);
}

// The table-driven kernel's body.
TC_DEVICE void smooth_run_plain(const smooth_arguments *pass, int largest_radix) {
    smooth_begin_plain(pass);
    TC_ROLLED
    for (uint32_t stage = 0; stage < pass->stage_count; stage++)
        smooth_run_any_stage(pass, &pass->stages[stage], 0, largest_radix, SMOOTH_SCALED_ALIKE);
    smooth_finish_plain(pass);
}

#endif

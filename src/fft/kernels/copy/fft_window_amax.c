// Finds the largest magnitude in a window that a call brings.
#include <math.h>

#include "device/format_primitives.h"
#include "fft/kernels/smooth/device/arguments.h"

TC_DEVICE void find_peak(const mix_window_survey *survey) {
    enum { BATCH = 8 };
    uint32_t largest = 0;
    if (tc_thread() == 0)
        tc_shared_store(0, &largest, 1);
    tc_block_sync();
    // Below this, the data's lift could overflow before the window had undone it.
    float peak = 0x1p-100F;
    for (uint32_t first = tc_thread(); first < survey->length; first += BATCH * MIX_PEAK_THREADS) {
        TC_UNROLL
        for (uint32_t i = 0; i < BATCH; i++) {
            const uint32_t index = first + i * MIX_PEAK_THREADS;
            const float *weight = survey->window + (index < survey->length ? index : first);
            peak = fmaxf(peak, fabsf(tc_float_of(tc_global_load(weight))));
        }
    }
    tc_shared_raise(0, tc_bits_of(peak));
    tc_block_sync();
    tc_shared_load(&largest, 0, 1);
    if (tc_thread() == 0)
        tc_global_store(survey->peak, &largest, 1);
}

TC_KERNEL(fft_window_peak, find_peak, mix_window_survey, MIX_PEAK_THREADS, 1)

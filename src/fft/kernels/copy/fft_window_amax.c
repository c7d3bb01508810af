// Finds the largest magnitude in a window that a call brings.
#include <math.h>

#include "device/primitives.h"
#include "fft/kernels/copy/arguments.h"

TC_DEVICE void find_amax(const copy_window_arguments *amax_source) {
    enum { BATCH = 8 };
    uint32_t largest = 0;
    if (tc_thread() == 0)
        tc_shared_store(0, &largest, 1);
    tc_block_sync();
    // Below this, the data's lift could overflow before the window had undone it.
    float amax = 0x1p-100F;
    for (uint32_t first = tc_thread(); first < amax_source->length;
         first += BATCH * COPY_WINDOW_THREADS) {
        TC_UNROLL
        for (uint32_t i = 0; i < BATCH; i++) {
            const uint32_t index = first + i * COPY_WINDOW_THREADS;
            const float *weight =
                amax_source->window + (index < amax_source->length ? index : first);
            amax = fmaxf(amax, fabsf(tc_float_of(tc_global_load(weight))));
        }
    }
    tc_shared_atomic_max(0, tc_bits_of(amax));
    tc_block_sync();
    tc_shared_load(&largest, 0, 1);
    if (tc_thread() == 0)
        tc_global_store(amax_source->amax, &largest, 1);
}

TC_KERNEL(fft_window_amax, find_amax, copy_window_arguments, COPY_WINDOW_THREADS, 1)

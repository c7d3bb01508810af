// Launch arguments of the kernels that only load and store.
#ifndef FFT_KERNELS_COPY_ARGUMENTS_H
#define FFT_KERNELS_COPY_ARGUMENTS_H

#include <stdint.h>

// The kernel that finds a window's largest magnitude, in one block.
enum { COPY_WINDOW_THREADS = 512, COPY_WINDOW_SHARED_BYTES = 4 };

typedef struct {
    const float *window;
    float *amax;
    uint32_t length;
} copy_window_arguments;

#endif

// The kernels that do a whole STFT, or its inverse: their entries in the registry.
#ifndef FFT_KERNELS_FRAMES_KERNEL_H
#define FFT_KERNELS_FRAMES_KERNEL_H

#include "fft/kernels/family.h"
#include "fft/kernels/frames/device/arguments.h"

// Its threads are the most that a block may have, and a plan sets its shared memory.
typedef struct {
    fft_kernel base;
    bool is_inverse;
    bool is_single; // its arithmetic is FP32, and not the tensor cores'
    int length;
    int radix; // of the first stage
    int round; // frames; for an STFT on tensor cores, half as many if their values stay complex
    int instructions; // of a warp for a frame, between its input and its row in shared memory
} frames_kernel;

extern const fft_family frames_family;

#endif

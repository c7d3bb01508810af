// The kernels that do a whole STFT, or its inverse: their entries in the registry.
#ifndef FFT_KERNELS_FRAMES_KERNEL_H
#define FFT_KERNELS_FRAMES_KERNEL_H

#include "fft/kernels/family.h"
#include "fft/kernels/frames/device/arguments.h"

typedef enum {
    FRAMES_TENSOR, // an STFT on tensor cores
    FRAMES_SINGLE, // in FP32
    FRAMES_INVERSE // its inverse, in FP32
} frames_role;

// Its threads are the most that a block may have, and a plan sets its shared memory.
typedef struct {
    fft_kernel base;
    frames_role role;
    int length;
    int radix;        // of the first stage
    int round;        // frames; on tensor cores, half as many if their values stay complex
    int instructions; // of a warp for a frame, between its input and its row in shared memory
} frames_kernel;

extern const fft_family frames_family;

#endif

// The kernels of this build. The generator writes the table.
#ifndef FFT_KERNELS_POW2_DEVICE_REGISTRY_H
#define FFT_KERNELS_POW2_DEVICE_REGISTRY_H

#include "fft/kernels/pow2/device/arguments.h"
#include "runtime/device.h"

// A point where a pass rounds to FP16, after applying the next of fft_pass.scale.
typedef struct {
    int bits;    // log2 of the radices since the last one
    double gain; // of the butterfly matrix, which the scale must divide out
} fft_rounding;

typedef struct {
    fft_pass_shape shape;
    const char *radices; // "16 16 | 8": a bar is an exchange
    int rounding_count;
    fft_rounding roundings[FFT_MAX_ROUNDINGS];
    double bf16_gain; // in place of the first rounding's, where that stage reads BF16
} fft_pass_info;

typedef struct {
    tc_kernel code;
    double cost;    // expected time of its passes, in copies of the data
    int pass_count; // 1 takes an fft_pass, and 2 an fft_relay; 0 is the kernel that unfolds
    bool folds;     // it can fold and unfold within its tile
    fft_pass_info passes[2];
} fft_kernel;

extern const fft_kernel *const fft_kernels[];
extern const int fft_kernel_count;

#endif

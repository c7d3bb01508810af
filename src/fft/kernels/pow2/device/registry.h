// The kernels of this build. The generator writes the table.
#ifndef FFT_KERNELS_POW2_DEVICE_REGISTRY_H
#define FFT_KERNELS_POW2_DEVICE_REGISTRY_H

#include "fft/kernels/pow2/device/arguments.h"
#include "runtime/device.h"

// A point where a pass rounds to FP16, after applying the next of pow2_arguments.scale.
typedef struct {
    int bits;    // log2 of the radices since the last one
    double gain; // of the butterfly matrix, which the scale must divide out
} pow2_rounding;

typedef struct {
    pow2_shape shape;
    const char *radices; // "16 16 | 8": a bar is an exchange
    int rounding_count;
    pow2_rounding roundings[POW2_MAX_ROUNDINGS];
    double bf16_gain; // in place of the first rounding's, where that stage reads BF16
} pow2_pass_info;

typedef struct {
    tc_kernel code;
    double cost;    // expected time of its passes, in copies of the data
    int pass_count; // 1 takes an pow2_arguments, and 2 an pow2_relay; 0 is the kernel that unfolds
    bool has_real_step; // it can fold and unfold within its tile
    pow2_pass_info passes[2];
} pow2_kernel;

extern const pow2_kernel *const pow2_kernels[];
extern const int pow2_kernel_count;

#endif

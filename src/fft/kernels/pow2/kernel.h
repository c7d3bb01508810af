// The generated kernels for powers of two: their entries in the registry.
#ifndef FFT_KERNELS_POW2_KERNEL_H
#define FFT_KERNELS_POW2_KERNEL_H

#include "fft/kernels/family.h"
#include "fft/kernels/pow2/device/mapped/arguments.h"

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
    fft_kernel base;
    double copies;      // the time of its passes, while several blocks share a multiprocessor
    int pass_count;     // 1 takes a pow2_arguments, and 2 a pow2_relay; 0 only post-processes
    bool has_real_step; // within its tile
    bool postprocesses; // its last pass can take pairs of columns
    bool mapped;        // it takes a pow2_mapped, for any complex transform of just this shape:
    int axis_bits[FFT_MAX_RANK];
    pow2_pass_info passes[2];
} pow2_kernel;

extern const fft_family pow2_family;

// NULL for another family's.
static inline const pow2_kernel *pow2_kernel_of(const fft_kernel *kernel) {
    return kernel && kernel->family == &pow2_family ? (const pow2_kernel *)kernel : NULL;
}

// A pass as a kernel's arguments. They are cheap enough to work out for each call.
typedef struct {
    pow2_arguments args;
    int64_t tiles;
    double copies; // that the layout adds to its time; INFINITY if it has too many loops
} pow2_bound;

// For a chunk of that shape, and the kernel's pass of that `number`. It leaves the scales unset.
pow2_bound pow2_bind(const fft_pass *pass, int number, const int64_t chunk[FFT_BATCH_AXES],
                     const void *in, void *out);
void pow2_set_scales(const fft_pass *pass, int number, double scale, pow2_arguments *args);
// Every stage takes a mean, and the last also multiplies by `factor`.
void pow2_set_means(const pow2_pass_info *info, double factor, pow2_arguments *args);

// These two launch with `arguments`, of which `relay` is a part.
tc_status pow2_start(const fft_launch *launch, const fft_binding *call, int64_t tiles,
                     const void *arguments);
tc_status pow2_start_relay(const fft_launch *launch, const fft_binding *call, pow2_relay *relay,
                           const void *arguments);
tc_status pow2_run(const fft_launch *launch, const fft_binding *call);

#endif

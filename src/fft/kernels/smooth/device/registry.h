// The mixed-radix kernels of this build. The generator writes the table.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_REGISTRY_H
#define FFT_KERNELS_SMOOTH_DEVICE_REGISTRY_H

#include "fft/kernels/registers/device/shape.h"
#include "fft/kernels/smooth/device/arguments.h"
#include "runtime/device.h"

enum { MIX_MAX_DIGITS = MIX_MAX_STAGES / 2 };

// The radices of one length, in the order of its stages.
typedef struct {
    int count;
    int at[MIX_MAX_DIGITS];
} mix_radices;

typedef enum {
    MIX_PLAIN,         // transforms FP16 at plain strides
    MIX_FILTER_KERNEL, // convolves it
    MIX_FUSED,         // does anything; with a length, anything but convolving
    MIX_CONVOLVER,     // convolves a line of FP16
    MIX_SPECTROMETER,  // sums the power of lines of integers
    MIX_BLUESTEIN,     // transforms a line of FP16, as a convolution with a chirp
    MIX_SUM            // takes a mix_sum
} mix_role;

typedef struct {
    tc_kernel code; // a plan sets the threads and the shared memory
    mix_role role;
    int resident_threads; // that its registers allow on a multiprocessor
    int largest_radix;
    int length; // of the one dimension that it is specialised for, as padded rows; or 0
    mix_radices radices;
    mix_line line;
} mix_kernel;

extern const mix_kernel *const mix_kernels[]; // ends with NULL

#endif

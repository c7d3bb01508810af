// The mixed-radix kernels of this build. The generator writes the table.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_REGISTRY_H
#define FFT_KERNELS_SMOOTH_DEVICE_REGISTRY_H

#include "fft/kernels/registers/device/shape.h"
#include "fft/kernels/smooth/device/arguments.h"
#include "runtime/device.h"

enum { SMOOTH_MAX_DIGITS = SMOOTH_MAX_STAGES / 2 };

// The radices of one length, in the order of its stages.
typedef struct {
    int count;
    int at[SMOOTH_MAX_DIGITS];
} smooth_radices;

typedef enum {
    SMOOTH_PLAIN,         // transforms FP16 at plain strides
    SMOOTH_FILTER_KERNEL, // convolves it
    SMOOTH_FUSED,         // does anything; with a length, anything but convolving
    SMOOTH_CONVOLVER,     // convolves a line of FP16
    SMOOTH_SPECTROMETER,  // sums the power of lines of integers
    SMOOTH_BLUESTEIN,     // transforms a line of FP16, as a convolution with a chirp
    SMOOTH_SUM            // takes a sum_arguments
} smooth_role;

typedef struct {
    tc_kernel code; // a plan sets the threads and the shared memory
    smooth_role role;
    int resident_threads; // that its registers allow on a multiprocessor
    int largest_radix;
    int length; // of the one dimension that it is specialised for, as padded rows; or 0
    smooth_radices radices;
    reg_shape line;
} smooth_kernel;

extern const smooth_kernel *const smooth_kernels[]; // ends with NULL

#endif

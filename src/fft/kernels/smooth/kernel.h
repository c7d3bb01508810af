// The mixed-radix kernels: their entries in the registry.
#ifndef FFT_KERNELS_SMOOTH_KERNEL_H
#define FFT_KERNELS_SMOOTH_KERNEL_H

#include "fft/kernels/family.h"
#include "fft/kernels/smooth/tile/radices.h"

typedef enum {
    SMOOTH_PLAIN,  // transforms FP16 at plain strides; see kernels/mixed
    SMOOTH_RELAY,  // likewise, in two passes
    SMOOTH_MAPPED, // as those two, with formats and options
    SMOOTH_MAPPED_RELAY,
    SMOOTH_CARRIED, // one pass, plain or mapped, with its tables in its arguments
    SMOOTH_MAPPED_CARRIED,
    SMOOTH_FILTER_KERNEL, // convolves plain FP16
    SMOOTH_FUSED          // does anything; with a length, anything but convolving
} smooth_role;

typedef struct {
    fft_kernel base; // a plan sets the threads and the shared memory
    smooth_role role;
    int length;             // of the one dimension that it is specialised for, as padded rows; or 0
    smooth_radices radices; // without a length, only the largest that it takes
} smooth_kernel;

extern const fft_family smooth_family;

// The one with the most resident threads that has the role, takes the radix and is specialised for
// the length, or for none if that is 0. NULL if the build has none.
const smooth_kernel *smooth_find_kernel(const fft_family *family, smooth_role role, int radix,
                                        int64_t length);

#endif

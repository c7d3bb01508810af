// Direct sums for a real image under a small filter. A pass's sizes are the filter's, and its
// input's maps have the origin of the first value that result 0 needs.
#ifndef FFT_KERNELS_TOEPLITZ_FAMILY_H
#define FFT_KERNELS_TOEPLITZ_FAMILY_H

#include "fft/kernels/family.h"

extern const fft_family toeplitz_family;

#endif

// A real image under a filter, in one pass. A pass's sizes are the filter's, and its input's maps
// have the origin of the first value that result 0 needs.
#ifndef FFT_KERNELS_TOEPLITZ_FAMILY_H
#define FFT_KERNELS_TOEPLITZ_FAMILY_H

#include "fft/kernels/family.h"

// By direct sums, and by a DFT down the columns; see arguments.h.
extern const fft_family toeplitz_family, hybrid_family;

#endif

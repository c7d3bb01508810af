// Direct sums for short rows under a filter. A pass has the filter's placement, and its taps in
// `scaling`. The pass that prepares them has the data's matrix in its index: so many columns, and
// so many rows.
#ifndef FFT_KERNELS_SHORT_ROWS_FAMILY_H
#define FFT_KERNELS_SHORT_ROWS_FAMILY_H

#include "fft/kernels/family.h"

// On tensor cores; and in FP32, for rows that would leave most of their matrix empty.
extern const fft_family short_family, tiny_family;

#endif

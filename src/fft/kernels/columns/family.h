// The outer stage of a real convolution: FFT_FORWARD from a real view to the stage, and
// FFT_BACKWARD from it. The pass's sizes are a tile's H and M. Its real view has maps into a tile,
// or into all H M points of a signal. The stage has a tile's frequencies as parts of the
// `channel_axis`, and an image's tiles as parts of the frames. FFT_FIND_AMAX bounds the sum of the
// taps' magnitudes, or finds the amax of each of a signal's `filter_rows` segments.
#ifndef FFT_KERNELS_COLUMNS_FAMILY_H
#define FFT_KERNELS_COLUMNS_FAMILY_H

#include "fft/kernels/columns/arguments.h"
#include "fft/kernels/family.h"

extern const fft_family columns_family;

#endif

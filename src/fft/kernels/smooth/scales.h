// Spreads a call's scale over a pass's roundings.
#ifndef FFT_KERNELS_SMOOTH_SCALES_H
#define FFT_KERNELS_SMOOTH_SCALES_H

#include "fft/kernels/pass.h"

// Sets the scales of the pass's stages, its folding gain, and its gain and exponent.
void smooth_set_scales(const fft_scaling *scaling, double scale, smooth_arguments *args);

#endif

// Spreads a call's scale over a pass's roundings.
#ifndef FFT_KERNELS_SMOOTH_SCALES_H
#define FFT_KERNELS_SMOOTH_SCALES_H

#include "fft/kernels/pass.h"

// Sets the scales of the pass's stages, its folding gain, and its gain and exponent.
void mix_set_scales(const mix_scaling *scaling, double scale, mix_pass *pass);

#endif

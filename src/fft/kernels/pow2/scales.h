// Spreads a transform's scale over its stages, so that nothing in between overflows.
#ifndef FFT_KERNELS_POW2_SCALES_H
#define FFT_KERNELS_POW2_SCALES_H

#include "fft/kernels/pow2/pass.h"

// Sets the arguments' scales and gain. `narrows` and `widens` must be set.
void fft_set_scales(const fft_pass_plan *plan, const fft_geometry *geometry, double scale,
                    fft_pass *arguments);

#endif

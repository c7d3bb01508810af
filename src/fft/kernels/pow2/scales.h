// Spreads a transform's scale over its stages, so that nothing in between overflows.
#ifndef FFT_KERNELS_POW2_SCALES_H
#define FFT_KERNELS_POW2_SCALES_H

#include "fft/kernels/pow2/pass.h"

// Sets the arguments' scales and gain. `narrows` and `widens` must be set.
void pow2_set_scales(const pow2_pass_plan *plan, const pow2_geometry *geometry, double scale,
                     pow2_arguments *arguments);

#endif

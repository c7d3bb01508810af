// Checks the bands of a power spectrum, and its logarithm.
#ifndef FFT_API_BANDS_H
#define FFT_API_BANDS_H

#include "fft/api/request.h"

// The problem has its sides and frames.
tc_status fft_read_bands(const tcfftProblem *options, fft_problem *problem);

#endif

// C2R pre-processing and R2C post-processing in a tile of whole transforms.
// fft/kernels/pow2/device/real_tile.h has their arithmetic.
#ifndef CODEGEN_FFT_POW2_EMIT_REAL_H
#define CODEGEN_FFT_POW2_EMIT_REAL_H

#include "codegen/fft/pow2/layout/schedule.h"

// Defines preprocess() and postprocess(), which work in the first buffer. In the round that finds
// the amax, preprocess() itself waits for the tile.
void emit_real_functions(writer *out, const gen_schedule *schedule);

// The condition for them to load or store the half spectra themselves.
text packed_condition(const gen_schedule *schedule, fft_io io);

#endif

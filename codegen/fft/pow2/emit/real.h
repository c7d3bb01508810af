// Folding and unfolding in a tile of whole transforms. fft/kernels/pow2/device/real_tile.h has
// their arithmetic.
#ifndef CODEGEN_FFT_POW2_EMIT_REAL_H
#define CODEGEN_FFT_POW2_EMIT_REAL_H

#include "codegen/fft/pow2/layout/schedule.h"

// Defines fold(pass, tile, folding, ends) and unfold(pass, tile), which work in the first buffer.
// In a survey, fold itself waits for the tile.
void emit_real_functions(writer *out, const gen_schedule *schedule);

// The condition for them to load or store the half spectra themselves.
text packed_condition(const gen_schedule *schedule, fft_io io);

#endif

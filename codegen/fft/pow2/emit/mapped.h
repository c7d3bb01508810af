// The loads and stores of a mapped kernel. fft/kernels/pow2/device/mapped/ has their arithmetic.
#ifndef CODEGEN_FFT_POW2_EMIT_MAPPED_H
#define CODEGEN_FFT_POW2_EMIT_MAPPED_H

#include "codegen/fft/pow2/layout/schedule.h"

// Defines <prefix>load(), which starts copies, and <prefix>convert(), which ends with a block
// barrier. Where that finds the amax in a cluster, it takes a cluster barrier too.
void emit_mapped_load(writer *out, const char *prefix, const gen_schedule *schedule);
// Defines <prefix>rescale(), with which a relay's second pass starts.
void emit_rescaling(writer *out, const char *prefix, const gen_schedule *schedule);
// Defines <prefix>store().
void emit_mapped_store(writer *out, const char *prefix, const gen_schedule *schedule);

#endif

// Loads and stores between global memory and the chip. Each has a path for vectors, one for words
// in dense runs, and the general ones of fft/kernels/pow2/device/points.h.
#ifndef CODEGEN_FFT_POW2_EMIT_TRANSFER_H
#define CODEGEN_FFT_POW2_EMIT_TRANSFER_H

#include "codegen/fft/pow2/layout/schedule.h"

// Each defines the function <prefix>load or <prefix>store, over those of series.h. The first only
// prefetches for POW2_BY_PREPROCESSING.
void emit_load(writer *out, const char *prefix, const gen_schedule *schedule);
void emit_store(writer *out, const char *prefix, const gen_schedule *schedule);

// The condition for the last step to store from its registers.
text direct_condition(const gen_schedule *schedule);

// Within a loop over `by_register`, stores the `words` to the output. `by_thread` has the other
// bits, and emit_global_base must have seen it.
void emit_global_base(writer *out, const gen_schedule *schedule, fft_io io,
                      const gen_variables *by_thread);
void emit_global_store(writer *out, const gen_schedule *schedule, const gen_variables *by_register,
                       const char *words, int width_bits);

// Declares `rank` if the placement has ranks, and adds it to `variables`.
void emit_rank(writer *out, const bit_list *ranks, gen_variables *variables);

// A point's index along one dimension; empty if it is always zero.
text index_along(const gen_schedule *schedule, fft_io io, pow2_dimension dimension,
                 const gen_variables *from);

#endif

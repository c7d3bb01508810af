// Keeps BF16 within FP16's range. fft/kernels/pow2/device/range.h has the arithmetic.
#ifndef CODEGEN_FFT_POW2_EMIT_RANGE_H
#define CODEGEN_FFT_POW2_EMIT_RANGE_H

#include "codegen/fft/pow2/layout/schedule.h"

// Defines <prefix>find_amax(), which finds each transform's scale factors and ends with a block
// barrier. In a cluster it takes a cluster barrier too.
void emit_range_functions(writer *out, const char *prefix, const gen_schedule *schedule);
// Its two halves, for another loop over the groups of layout/sweep.h: the first goes on from each
// thread's BF16 amax[], and the second follows the loop.
void emit_amax_of_group(writer *out, const gen_schedule *schedule);
void emit_factors_table(writer *out, const gen_schedule *schedule);
// Whether a tile has few enough transforms for every warp to have a part in each. Then
// emit_amax_of_registers can go on from each thread's amax[transform].
bool range_amax_by_warps(const gen_schedule *schedule);
void emit_amax_of_registers(writer *out, const gen_schedule *schedule);
// Multiplies BF16 `words` by their transforms' factors for the input or the result. Their index has
// the bits `registers`, and `by_thread` has the others.
void emit_transform_scaling(writer *out, const gen_schedule *schedule, fft_io io,
                            const bit_list *registers, const gen_variables *by_thread,
                            const char *words);

// The tables lie in shared memory from the schedule's `table_offset` on.
int range_table_bytes(const gen_schedule *schedule);
// The table for pow2_factors.
int range_factors_offset(const gen_schedule *schedule);

#endif

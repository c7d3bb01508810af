// One stage in generated code: products, twiddles, tail and rounding.
#ifndef CODEGEN_FFT_POW2_EMIT_BUTTERFLY_H
#define CODEGEN_FFT_POW2_EMIT_BUTTERFLY_H

#include "codegen/fft/pow2/emit/code.h"

// Computes the words x<index + 1> from x<index>, with matrix<index>.
// `worker` has the bits outside the chunk, but for its first variable, the thread number, which
// has only the warps' bits here.
void emit_stage(writer *out, const pass_code *pass, int step, int index,
                const gen_variables *worker);

// `worker` with the thread number's low bits standing for the lanes of `layout`.
gen_variables with_lanes(const gen_variables *worker, const gen_layout *layout);

#endif

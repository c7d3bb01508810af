// One step in generated code: each warp reads its chunks from shared memory, transforms them, and
// writes them where the next step, or the output, wants them.
#ifndef CODEGEN_FFT_POW2_EMIT_EXCHANGE_H
#define CODEGEN_FFT_POW2_EMIT_EXCHANGE_H

#include "codegen/fft/pow2/emit/code.h"

// Defines <prefix>step<index>(pass, tile, buffer, target, matrices of its stages...).
void emit_step(writer *out, const pass_code *pass, int index);

#endif

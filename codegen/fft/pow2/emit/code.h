// What the emitters know of one pass.
#ifndef CODEGEN_FFT_POW2_EMIT_CODE_H
#define CODEGEN_FFT_POW2_EMIT_CODE_H

#include "codegen/fft/pow2/emit/matrix.h"

typedef struct {
    const char *prefix; // of its names
    gen_schedule schedule;
    gen_matrices matrices;
} pass_code;

#endif

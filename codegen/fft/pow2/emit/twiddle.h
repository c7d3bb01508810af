// Twiddles in generated code. A thread computes a few roots of unity, its factors, and gets each
// register's twiddle as a product of some of them.
#ifndef CODEGEN_FFT_POW2_EMIT_TWIDDLE_H
#define CODEGEN_FFT_POW2_EMIT_TWIDDLE_H

#include "codegen/fft/pow2/layout/twiddle.h"

typedef struct {
    const char *name;
    bit_list listed;  // register bits that choose a row of factors
    bit_list stepped; // register bits that each bring in one factor of the row
    bool based;       // the row's last factor applies to every register, and carries the scale
} gen_factors;

// Declares `name` for the registers of `layout`. `worker` has the bits outside the registers.
// Without a `scale` expression, the twiddle's time bits must all be registers.
gen_factors emit_factors(writer *out, const char *name, const gen_tile *tile,
                         const gen_twiddle *twiddle, const gen_layout *layout,
                         const gen_variables *worker, const char *scale);

// `value` times its twiddle, where `registers` says which register it is.
text twiddled(const gen_factors *factors, const char *value, const gen_variables *registers);

#endif

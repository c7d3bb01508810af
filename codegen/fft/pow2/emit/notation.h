// The formulas in a generated kernel's comments. They are made from the same bits as its code.
#ifndef CODEGEN_FFT_POW2_EMIT_NOTATION_H
#define CODEGEN_FFT_POW2_EMIT_NOTATION_H

#include "codegen/fft/pow2/layout/twiddle.h"

// The comment that explains the notation.
void emit_notation(writer *out, bool has_two_dimensions);

// Transformed bits, as digits of the time or of the frequency: "t[7:4]", or "ky[1:0], kx[5]".
text digit_formula(const gen_tile *tile, fft_io io, bit_set bits);
// "radix 16, t[7:4] -> k[3:0]"
text dft_formula(const gen_tile *tile, const bit_list *digit);
// "W_256^(k[3:0] t[3:0])", or nothing for no twiddle.
text twiddle_formula(const gen_tile *tile, const gen_twiddle *twiddle);

// "16 8.2": a dot joins a tail.
text step_radices(const gen_phase *phase);

#endif

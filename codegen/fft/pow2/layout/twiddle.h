// Which twiddles a stage applies. Every pair of a frequency bit and a later time bit of one axis
// owes a rotation. Pairs within a phase pay just before the time bit is consumed, which keeps
// those twiddles few; the others pay at the end of the frequency bit's phase.
#ifndef CODEGEN_FFT_POW2_LAYOUT_TWIDDLE_H
#define CODEGEN_FFT_POW2_LAYOUT_TWIDDLE_H

#include "codegen/fft/pow2/layout/phase.h"

// An angle that is the product of a frequency and a time.
typedef struct {
    pow2_dimension dimension;
    bit_set frequency, time;
    bool beyond_tile; // the time is that of the axis' later digits: the tile's, plus side bits
} twiddle_term;

typedef struct {
    int term_count;
    twiddle_term terms[2];
} gen_twiddle;

gen_twiddle twiddle_before_tail(const gen_tile *tile, const gen_phase *phase);
gen_twiddle twiddle_before_rounding(const gen_tile *tile, const gen_phase *phase, int stage_index);

// All the bits that it depends on.
bit_set twiddle_bits(const gen_twiddle *twiddle);

#endif

// Which twiddles a stage applies. W_N^(k t) is a product over all pairs of a bit of k and a bit of
// t; see tile_phase. The DFT matrices cover the pairs within one digit, and twiddles the rest. A
// pair within one gen_phase is applied just before its time bit is consumed, which keeps those
// twiddles few; any other at the end of its frequency bit's gen_phase.
#ifndef CODEGEN_FFT_POW2_LAYOUT_TWIDDLE_H
#define CODEGEN_FFT_POW2_LAYOUT_TWIDDLE_H

#include "codegen/fft/pow2/layout/phase.h"

// W_N^(k t) along one axis, where k and t have only these bits.
typedef struct {
    int axis;
    bit_set frequency, time;
    bool beyond_tile; // t is the t2 of device/shape.h: the tile's, plus bits of the batch
} twiddle_term;

typedef struct {
    int term_count;
    twiddle_term terms[TILE_AXES];
} gen_twiddle;

gen_twiddle twiddle_before_tail(const gen_tile *tile, const gen_phase *phase);
gen_twiddle twiddle_before_rounding(const gen_tile *tile, const gen_phase *phase, int stage_index);

// All the bits that it depends on.
bit_set twiddle_bits(const gen_twiddle *twiddle);

#endif

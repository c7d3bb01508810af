// How a block's threads go over the vectors of its share of a tile, where transforms have exponents
// of their own. A thread keeps to as few as it can: those of a vector, one group after another.
#ifndef CODEGEN_FFT_POW2_LAYOUT_SWEEP_H
#define CODEGEN_FFT_POW2_LAYOUT_SWEEP_H

#include "codegen/fft/pow2/layout/schedule.h"

typedef struct {
    const gen_placement *place;
    bit_list vector, threads, groups, rounds, unrolled;
    bit_list vector_batch;
    bit_list parts; // the warps that share a transform
} gen_sweep;

// The bits that number a tile's exponents. In a mapped relay, a tile has only one.
bit_list exponent_bits(const gen_schedule *schedule);
gen_sweep sweep_for(const gen_schedule *schedule, fft_io io);

#endif

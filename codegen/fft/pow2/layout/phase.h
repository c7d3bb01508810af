// A gen_phase, which is no angle, is what a warp does to a chunk of the tile between reading and
// writing shared memory: up to two tensor-core stages, and a tail, a radix 2 or 4 in FP32 on the
// last one's sums.
#ifndef CODEGEN_FFT_POW2_LAYOUT_PHASE_H
#define CODEGEN_FFT_POW2_LAYOUT_PHASE_H

#include "codegen/fft/pow2/layout/tile.h"

enum { LANE_BITS = 5, BANK_BITS = 5, MAX_STAGES = 2 };

// Which point each register of each lane holds.
typedef struct {
    bit_list lanes, registers;
} gen_layout;

// One rounding's worth of work: a matrix product, then the tail. Either may be absent.
//
// The product takes its digit from lanes 0 and 1 and from the registers `row` and `half`, and
// leaves it in lanes 2 to 4 and the register `upper`. The bits in lanes 2 to 4 make way: the first
// moves to a register, and the other two to lanes 0 and 1.
typedef struct {
    bit_list digit, tail;
    gen_layout in, out;
    int row, column, half, upper; // `half` and `upper` are -1 for radix 8
    int group_bits;               // the first registers of `out`, which are computed together
} gen_stage;

typedef struct {
    int stage_count;
    gen_stage stages[MAX_STAGES];
    bit_set before, consumed; // the bits done by earlier phases, and by this one
} gen_phase;

// Bits that a layout should have in lanes, best first, and bits that it should have in registers.
typedef struct {
    bit_list lanes;
    bit_set registers;
} gen_wish;

typedef struct {
    bit_set before;
    bit_list digits[MAX_STAGES], tail; // in the order of consumption
    bit_set chunk;
    gen_wish read, write;
} phase_request;

// False if the chunk has too few spare bits for the lanes.
bool phase_build(const gen_tile *tile, const phase_request *request, gen_phase *result);

static inline const gen_layout *phase_input(const gen_phase *phase) {
    return &phase->stages[0].in;
}

static inline const gen_layout *phase_output(const gen_phase *phase) {
    return &phase->stages[phase->stage_count - 1].out;
}

// How a layout reaches memory whose fastest address bits are `memory`.
typedef struct {
    int width_bits; // log2 of the words in one access
    int run_bits;   // log2 of the consecutive words that a warp covers with it
    bool conflicts; // some banks are out of reach, whatever the swizzle
} gen_access;

gen_access layout_access(const gen_layout *layout, const bit_list *memory);

#endif

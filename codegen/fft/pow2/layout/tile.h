// The named bits of a point's place in a tile. The FFT is Cooley-Tukey by decimation in frequency,
// in place: a butterfly turns bit j of an L-bit time index into bit L-1-j of the frequency index,
// whatever its radix. So a bit keeps its name throughout, and digit reversal is a matter of
// addresses.
#ifndef CODEGEN_FFT_POW2_LAYOUT_TILE_H
#define CODEGEN_FFT_POW2_LAYOUT_TILE_H

#include "codegen/common/bits.h"
#include "fft/kernels/pow2/device/shape.h"

enum { TILE_AXES = 3 }; // the inner dimension, the outer one, and the depth that is cut from that

typedef struct {
    pow2_shape shape;
    bit_list index[FFT_IO][POW2_DIMENSIONS]; // each dimension's time and frequency index
    bit_set dimension[POW2_DIMENSIONS];
    bit_list along[FFT_IO][TILE_AXES]; // each axis' likewise
    bit_set axis[TILE_AXES];
    bit_list memory[FFT_IO]; // all bits, fastest in memory first
    bit_set all, transformed;
} gen_tile;

gen_tile tile_of(const pow2_shape *shape);

// In a tile of pairs of columns, the bit that tells the mirror images from the others.
static inline int mirror_bit(const gen_tile *tile) {
    const bit_list *batch = &tile->index[FFT_INPUT][POW2_BATCH];
    return batch->at[batch->count - 1];
}

// The order in which butterflies consume the bits: `first`, then the other dimension, each
// axis from its top time bit down.
bit_list tile_sequence(const gen_tile *tile, pow2_dimension first);

// The phase of W_(2^L)^(2^f 2^t), where `done` is bit f of an axis' frequency and `pending` is
// bit t of its time. 0 for bits of different axes.
uint32_t tile_phase(const gen_tile *tile, int done, int pending);

#endif

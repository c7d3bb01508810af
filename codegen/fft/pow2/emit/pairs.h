// The pairs of points that C2R pre-processing and R2C post-processing combine within a tile. An
// index here is a point's place in the tile's dense order, [batch][row][k].
#ifndef CODEGEN_FFT_POW2_EMIT_PAIRS_H
#define CODEGEN_FFT_POW2_EMIT_PAIRS_H

#include "codegen/fft/pow2/layout/schedule.h"

enum { PAIR_BITS = 4 }; // log2 of the pairs that a thread takes at once

typedef struct {
    const gen_schedule *schedule;
    fft_io io;
    const bit_map *offsets;
    const char *slot_of; // the generated function from an index to its offset
    int k_bits, row_bits, tile_bits, thread_bits;
    uint32_t k_mask, y_mask, z_mask; // a row's number is [z][y]
} real_step;

// Halves from one row of a packed half spectrum to the next.
static inline int packed_pitch(const real_step *real) {
    return (2 << real->k_bits) + 2;
}

static inline text mirror_of(const real_step *real, const char *index) {
    return text_of("POW2_MIRROR_INDEX(%s, 0x%xU, 0x%xU, 0x%xU)", index, real->k_mask, real->y_mask,
                   real->z_mask);
}

// Takes every pair with k from 1 to M/2 - 1. Where the generated variable `packed` is true, the
// half spectra are in global memory, and post-processing takes k = 0 too. With `finds_amax`, such
// BF16 goes through amax_of_pairs first.
void emit_pairs(writer *out, const real_step *real, bool finds_amax);

#endif

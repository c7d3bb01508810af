// Finds a swizzle that frees a set of accesses from bank conflicts. The word at address a moves to
//
//     a ^ (G(a >> 5) << 2)
//
// where G is linear over GF(2) and has three bits, which pick a group of four banks. So only whole
// 16-byte vectors move, and asynchronous copies can follow them.
#ifndef CODEGEN_FFT_POW2_LAYOUT_SWIZZLE_H
#define CODEGEN_FFT_POW2_LAYOUT_SWIZZLE_H

#include "codegen/fft/pow2/layout/phase.h"

enum { MAX_ACCESSES = 16 };

typedef struct {
    int count;
    bit_list spread[MAX_ACCESSES]; // three positions that must reach all eight groups of banks
} swizzle_needs;

void swizzle_need(swizzle_needs *needs, const gen_layout *layout, const bit_list *positions);

// The map from positions to a byte offset. False if there is none.
bool swizzle_solve(const swizzle_needs *needs, bit_map *offsets);

#endif

// What to generate. A kernel's name says all of it; docs/kernels.md has the grammar.
#ifndef CODEGEN_FFT_POW2_SPEC_H
#define CODEGEN_FFT_POW2_SPEC_H

#include "fft/kernels/pow2/device/shape.h"

// In a relay, or not.
typedef enum { PASS_ALONE, PASS_FIRST, PASS_SECOND } pass_role;

typedef struct {
    pow2_shape shape;
    pass_role role;
    int cluster_bits; // log2 of the blocks that share a tile
    int warp_bits;    // log2 of the warps in a block
    int chunk_bits;   // log2 of the points that a warp holds at once
    int blocks;       // on a multiprocessor, which bounds the registers
    int direct;       // stores straight from registers are allowed, in runs of this many bits
} pass_spec;

typedef struct {
    const char *name;
    int pass_count;
    pass_spec passes[2];
} kernel_spec;

// Fails on a name that makes no sense.
kernel_spec spec_from_name(const char *name);

static inline int spec_block_bits(const pass_spec *pass) {
    return pow2_tile_bits(&pass->shape) - pass->cluster_bits;
}

// Whether a tile holds whole transforms in one block, so that it can do C2R pre-processing and R2C
// post-processing.
static inline bool spec_has_real_step(const pass_spec *pass) {
    return pass->role == PASS_ALONE && pass->shape.pattern == POW2_ROWS && !pass->cluster_bits &&
           pass->shape.bits[POW2_OUTER];
}

// Whether a tile can take columns together with their mirror images. Shorter runs would not pay.
static inline bool spec_pairs_columns(const pass_spec *pass) {
    return pass->shape.pattern == POW2_COLUMNS && pass->shape.bits[POW2_BATCH] >= 3;
}

// Whether the store can do R2C post-processing, in a tile that has no real step of its own.
static inline bool spec_postprocesses(const pass_spec *pass) {
    return spec_pairs_columns(pass) || (pass->shape.pattern == POW2_ROWS && pass->cluster_bits);
}

#endif

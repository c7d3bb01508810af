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
    // A mapped kernel takes any format and option, for one complex shape.
    bool mapped;
    int axis_bits[3];     // that shape, slowest first
    int first_tiles_bits; // in a relay, log2 of the first pass's tiles in a transform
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

static inline int spec_axes_bits(const pass_spec *pass) {
    return pass->axis_bits[0] + pass->axis_bits[1] + pass->axis_bits[2];
}

// Whether that side of the pass is the caller's, in a mapped kernel.
static inline bool spec_maps(const pass_spec *pass, fft_io io) {
    return pass->mapped && pass->role != (io == FFT_INPUT ? PASS_SECOND : PASS_FIRST);
}

// Whether the load can do C2R pre-processing.
static inline bool spec_preprocesses(const pass_spec *pass) {
    return pass->role != PASS_SECOND && !pass->mapped;
}

// Whether a tile holds whole transforms in one block, so that it can do C2R pre-processing and R2C
// post-processing.
static inline bool spec_has_real_step(const pass_spec *pass) {
    return pass->role == PASS_ALONE && pass->shape.pattern == POW2_ROWS && !pass->cluster_bits &&
           pass->shape.bits[POW2_OUTER] && !pass->mapped;
}

// Whether a tile can take columns together with their mirror images. Shorter runs would not pay.
static inline bool spec_pairs_columns(const pass_spec *pass) {
    return pass->shape.pattern == POW2_COLUMNS && pass->shape.bits[POW2_BATCH] >= 3 &&
           !pass->mapped;
}

#endif

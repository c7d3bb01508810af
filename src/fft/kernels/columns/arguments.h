// The outer stage of a long or a two-dimensional real convolution: a DFT down the columns of a tile
// of H real rows, at the odd frequencies, as one matrix product. The H / 2 results of a column are
//
//     X[k][u] = w^((2 k + 1) u) sum_t x[t][u] exp(-pi i (2 k + 1) t / H).
//
// In an image w = 1. A signal lies in rows of M samples, and has w = exp(-pi i / (H M)). The way
// back is the real part of the conjugate sum. A warp takes 32 columns, and 64 rows of the product.
#ifndef FFT_KERNELS_COLUMNS_ARGUMENTS_H
#define FFT_KERNELS_COLUMNS_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/problem/format.h"

enum {
    COLUMNS_THREADS = 128,
    COLUMNS_BLOCKS = 3,
    COLUMNS_STRIP = 32,
    COLUMNS_GROUP = 4, // matrices of 16 rows that a warp applies at once
    // Steps whose data it loads at once. Loads return in order, so those of the matrices would
    // wait for any that were further ahead.
    COLUMNS_BURST = 4,
    COLUMNS_SEGMENTS =
        32 // of a filter, each with a word for the exponent of the sum of its magnitudes
};

// Row t and column u of a tile lie in an image at frame * hop + first + t and first + u, and in a
// signal at first + t M + u.
typedef struct {
    int64_t stride; // bytes
    int32_t first, extent;
} columns_axis;

typedef struct {
    uint8_t *real, *stage;
    int64_t real_steps[3], stage_steps[4], frequency_step; // bytes; the fourth axis is the frames
    fft_divider batch[4], strips, groups;
    uint32_t warps;
    uint64_t stage_bytes;
    uint32_t block_bytes, lead_bytes; // of those, a block's share, and how far ahead L2 may fetch
    columns_axis rows, columns;
    int32_t hop;
    uint32_t wrap_bits;              // log2 M, or 0 in an image
    int64_t row_step;                // bytes
    uint32_t real_rows, frequencies; // that the product has
    const uint8_t *matrix;           // operands for whole groups, as [16 rows][16 columns][lane]
    uint32_t steps;                  // of 16 columns
    uint64_t turns;                  // of w's conjugate, in units of 2^-64
    fft_format format;
    float offset;
    uint32_t in_vectors;
    // Each is NULL unless the values are scaled by it.
    const uint32_t *amax, *norms;
    uint32_t amax_steps[3], norm_steps[3];
    uint32_t segment_bits; // log2 of the words of a transform's amax
    float gain;            // times 2^exponent
    int32_t exponent;
    uint32_t *overflow_flag;
} columns_arguments;

#endif

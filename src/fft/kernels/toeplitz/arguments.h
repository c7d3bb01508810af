// A real image under a filter, a tile to a block. With the taps g in the order of a correlation,
//
//     y[r][p] = sum_i sum_c x[r + i][c] g[i][c - p - delay],
//
// so each row i of the filter is a Toeplitz matrix, by which tensor cores multiply rows of the
// image. A step is 16 columns c of that matrix, for 16 results p. The delay puts x on a vector.
//
// The direct kernel takes both sums as they stand. The hybrid one replaces that over i by a DFT
// down the tile's H columns, at the odd frequencies f = 2 k + 1 and f + H, for k < H / 4:
//
//     X[f][c] = sum_t x[t][c] w^(-f t),  G[f][j] = sum_i g[i][j] w^(f i),  w = exp(pi i / H)
//     Y[f][p] = sum_c X[f][c] G[f][c - p - delay]
//     y[r][p] = 2 / H Re sum_f Y[f][p] w^(f r)
//
// The two of a pair differ only in the sign of the odd rows, so share their matrix products.
#ifndef FFT_KERNELS_TOEPLITZ_ARGUMENTS_H
#define FFT_KERNELS_TOEPLITZ_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/io/operand.h"

enum {
    TOEPLITZ_WARP_COLUMNS = 32,
    TOEPLITZ_PHASES = 4,         // a product takes every fourth row
    TOEPLITZ_MOST_COLUMNS = 256, // that a block loads
    TOEPLITZ_STAGED_ROWS = 16,   // of a warp's results in FP32, if they are stored singly
    TOEPLITZ_STAGED_PITCH = 144
};

enum {
    TOEPLITZ_THREADS = 128,
    TOEPLITZ_BLOCKS = 3,
    TOEPLITZ_ROWS = 64, // of a block's results
    TOEPLITZ_COLUMNS = 128,
    TOEPLITZ_MOST_STEPS = 9
};

// A channel's table is a vector with the taps' exponent, and then these vectors for each row of
// them. Lane (g, t) finds its operand for a step at 16 step + 2 t - (4 (g / 2) + g % 2) +
// TOEPLITZ_CENTRE.
enum { TOEPLITZ_CENTRE = 13 };
#define TOEPLITZ_ROW_VECTORS(steps) (16 * (steps) + 4)

// The hybrid kernel's table has a run of entries for each frequency instead. Entry HYBRID_CENTRE +
// j is two words: the real parts of G[j - delay] and the next, and their imaginary parts.
#define HYBRID_ENTRIES(steps) (16 * (steps) + 16)

enum {
    HYBRID_THREADS = TOEPLITZ_MOST_COLUMNS,
    HYBRID_BLOCKS = 2,
    HYBRID_HEIGHT = 128,
    HYBRID_PAIRS = HYBRID_HEIGHT / 4,
    HYBRID_MOST_STEPS = 7,
    HYBRID_CENTRE = 15,
    HYBRID_TAPS_THREADS = HYBRID_ENTRIES(HYBRID_MOST_STEPS),
    HYBRID_PITCH = 4 * TOEPLITZ_MOST_COLUMNS + 32, // of a frequency in shared memory
    HYBRID_MAILBOX = 2 * HYBRID_PAIRS * HYBRID_PITCH,
    HYBRID_SHARED_BYTES = HYBRID_MAILBOX + 4 * HYBRID_THREADS / 32,
    HYBRID_MATRICES = 32 // of 16 x 16, each way
};

// Of a forward matrix's eight rows, so that neighbours store to different banks.
#define HYBRID_FREQUENCY(row) ((row) / 4 * 4 + (row) % 2 * 2 + (row) / 2 % 2)

typedef struct {
    fft_operand sides[FFT_IO]; // the input's maps start at the first value that result 0 needs
    uint8_t *table;
    int64_t table_steps[4];
    // Forward as [eight k][step of 16 rows], and then back as [16 rows][eight k]; see the kernel.
    const uint8_t *matrices;
    uint32_t *overflow_flag;
    fft_divider batch[4], tiles[2];
    uint32_t results[2], loaded[2]; // a tile's rows and columns
    uint32_t tap_rows, steps, delay;
    uint32_t pitch, plane; // bytes in shared memory, which has a plane for each phase
    int32_t row_bytes;     // of the input
    uint32_t lead;         // blocks ahead, whose tiles L2 may fetch
    uint32_t in_vectors[FFT_IO];
    float gain; // times 2^exponent
    int32_t exponent;
} toeplitz_arguments;

#endif

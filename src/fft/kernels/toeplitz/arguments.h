// A real image under a small filter, by direct sums. With the taps g in the order of a correlation,
//
//     y[r][p] = sum_i sum_c x[r + i][c] g[i][c - p - delay],
//
// so each row i of the filter is a Toeplitz matrix, by which tensor cores multiply rows of the
// image. A step is 16 columns c of that matrix, for 16 results p. The delay puts x on a vector.
#ifndef FFT_KERNELS_TOEPLITZ_ARGUMENTS_H
#define FFT_KERNELS_TOEPLITZ_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/io/operand.h"

enum {
    TOEPLITZ_THREADS = 128,
    TOEPLITZ_BLOCKS = 3,
    TOEPLITZ_ROWS = 64, // of a block's results
    TOEPLITZ_COLUMNS = 128,
    TOEPLITZ_WARP_COLUMNS = 32,
    TOEPLITZ_PHASES = 4, // a product takes every fourth row
    TOEPLITZ_MOST_STEPS = 9
};

// A channel's table is a vector with the taps' exponent, and then these vectors for each row of
// them. Lane (g, t) finds its operand for a step at 16 step + 2 t - (4 (g / 2) + g % 2) +
// TOEPLITZ_CENTRE.
enum { TOEPLITZ_CENTRE = 13 };
#define TOEPLITZ_ROW_VECTORS(steps) (16 * (steps) + 4)

typedef struct {
    fft_operand sides[FFT_IO]; // the input's maps start at the first value that result 0 needs
    uint8_t *table;
    int64_t table_steps[4];
    uint32_t *overflow_flag;
    fft_divider batch[4], tiles[2];
    uint32_t tap_rows, steps, delay;
    uint32_t pitch, plane; // bytes in shared memory, which has a plane for each phase
    uint32_t in_vectors[FFT_IO];
    float gain; // times 2^exponent
    int32_t exponent;
} toeplitz_arguments;

#endif

// A line is one dense transform of rows × chunk points that a block keeps in its registers. The
// rim, a stage of radix `rows`, goes down its columns. A warp then takes a row, its chunk, through
// the core: radix 16 twice on tensor cores, and radix `tail` in FP32.
//
// With g = lane / 4 and t = lane % 4, a lane of the core holds eight points of each of `tail`
// squares of 16 × 16: the indices 2g + m of one digit and 4t + q of the other.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_SHAPE_H
#define FFT_KERNELS_REGISTERS_DEVICE_SHAPE_H

#include <stdbool.h>

enum {
    REG_SQUARE_POINTS = 256,
    REG_SQUARES_AT_ONCE = 4,   // in a warp: one chunk or several
    REG_FRAGMENT_COLUMNS = 32, // of the rim, in a warp
    REG_MAILBOX_BYTES = 128    // after the tile of a line that filters: a word for each warp
};

typedef struct {
    int rows; // a multiple of 4
    int tail; // 1, 2 or 4
    int warps;
    bool padded; // only the first half of the rows is loaded, and stored
} reg_shape;

// The groups of four rows that hold the input, and the output.
#define REG_SIGNAL_QUADS(shape) ((shape).padded ? ((shape).rows + 7) / 8 : (shape).rows / 4)

// The core's table, in vectors of each lane's.
enum {
    REG_CROSSING_MATRIX = 0, // trades the digits' lanes
    REG_STAYING_MATRIX = 4,  // leaves them
    REG_SQUARE_TWIDDLES = 8,
    REG_TAIL_TWIDDLES = 12, // w and its square, for each point
    REG_INNER_VECTORS = 20
};

#endif

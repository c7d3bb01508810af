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
    MIX_SQUARE_POINTS = 256,
    MIX_SQUARES_AT_ONCE = 4, // in a warp: one chunk or several
    MIX_STRIP_COLUMNS = 32,  // of the rim, in a warp
    MIX_MAILBOX_BYTES = 128  // after the tile of a line that filters: a word for each warp
};

typedef struct {
    int rows; // a multiple of 4
    int tail; // 1, 2 or 4
    int warps;
    bool padded; // only the first half of the rows is loaded, and stored
} mix_line;

// The groups of four rows that hold the input, and the output.
#define MIX_SIGNAL_QUADS(line) ((line).padded ? ((line).rows + 7) / 8 : (line).rows / 4)

// The core's table, in vectors of each lane's.
enum {
    MIX_CROSSING_MATRIX = 0, // trades the digits' lanes
    MIX_STAYING_MATRIX = 4,  // leaves them
    MIX_SQUARE_TWIDDLES = 8,
    MIX_TAIL_TWIDDLES = 12, // w and its square, for each point
    MIX_CORE_VECTORS = 20
};

#endif

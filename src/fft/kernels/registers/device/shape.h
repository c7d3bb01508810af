// A register-resident FFT is one dense transform of N = rows * L points, L = 256 * tail, that a
// block keeps in its registers. It is Cooley-Tukey by decimation in frequency, with
//
//     t = L t1 + u,  u = tail (16 t2 + t3) + t4        k = k1 + rows (k2 + 16 k3 + 256 k4)
//
//     outer stage     radix `rows`            t1 to k1, times W_N^(k1 u)
//     crossing stage  radix 16                t2 to k2, times W_256^(k2 t3)
//     staying stage   radix 16                t3 to k3, times W_L^((k2 + 16 k3) t4)
//     tail            radix `tail`, in FP32   t4 to k4
//
// For the outer stage a warp holds fragments: all rows of 32 neighbouring columns u. The other
// three are the inner stages. They make an inner FFT of length L for each k1, within one warp.
//
// A square is the 16 x 16 points of an inner FFT that share t4. With g = lane / 4, a lane holds
// eight points of each: the indices 2g + m of one digit and 4 (lane % 4) + q of the other.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_SHAPE_H
#define FFT_KERNELS_REGISTERS_DEVICE_SHAPE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    REG_SQUARE_POINTS = 256,
    REG_SQUARES_AT_ONCE = 4,   // in a warp, at most: one inner FFT or several
    REG_FRAGMENT_COLUMNS = 32, // of the outer stage, in a warp
    REG_MAILBOX_BYTES = 128    // after the tile of a kernel that filters: a word for each warp
};

typedef struct {
    int rows; // a multiple of 4; or without a tail, of 3
    int tail; // 1, 2 or 4
    int warps;
    bool padded;   // only the first half of the rows is loaded, and stored
    uint32_t slot; // which of its block's FFTs this is; the only field that may vary
} reg_shape;

// The outer stage takes rows in groups of four, and those past the last are zeros.
#define REG_QUADS(shape) (((shape).rows + 3) / 4)
#define REG_TILE_BYTES(shape) (16 * REG_QUADS(shape) * REG_SQUARE_POINTS * (shape).tail)
// What a warp takes through the inner stages in one round.
#define REG_ROUND_SQUARES(shape) ((shape).rows % 4 ? 3 : REG_SQUARES_AT_ONCE)

// The groups of four rows that hold the input, and the output.
#define REG_SIGNAL_QUADS(shape) ((shape).padded ? ((shape).rows + 7) / 8 : (shape).rows / 4)

// The inner stages' table, in vectors of each lane's.
enum {
    REG_CROSSING_MATRIX = 0, // trades the digits' lanes
    REG_STAYING_MATRIX = 4,  // leaves them
    REG_SQUARE_TWIDDLES = 8,
    REG_TAIL_TWIDDLES = 12, // w = W_L^(k2 + 16 k3) and w^2, for each point
    REG_INNER_VECTORS = 20
};

#endif

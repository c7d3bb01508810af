// A short row under a filter needs no FFT: y[m] = sum_i c[m - i] x[i] is a product with a Toeplitz
// matrix; see banded.h. A warp has 16 rows of one channel, whole, in its registers.
#ifndef FFT_KERNELS_SHORT_ROWS_ARGUMENTS_H
#define FFT_KERNELS_SHORT_ROWS_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/short_rows/banded.h"
#include "fft/problem/format.h"

enum {
    SHORT_THREADS = 128,
    SHORT_WARPS = SHORT_THREADS / 32,
    SHORT_ROWS = 16,                  // of a warp
    SHORT_NUMBERS = 2 * BANDED_WORDS, // in a segment
    SHORT_STAGED_PITCH = 4 * SHORT_NUMBERS + 16,
    SHORT_SHARED_BYTES = SHORT_WARPS * SHORT_ROWS * SHORT_STAGED_PITCH
};

// The segments of input that each kernel holds, and its blocks on a multiprocessor.
enum {
    SHORT_FEW = 1,
    SHORT_FEW_BLOCKS = 8,
    SHORT_SOME = 4,
    SHORT_SOME_BLOCKS = 5,
    SHORT_MANY = 8,
    SHORT_MANY_BLOCKS = 3,
    SHORT_MOST = 10,
    SHORT_MOST_BLOCKS = 3
};

// A channel's table is a vector with the taps' exponent, and then the matrix.
#define SHORT_TABLE_BYTES(diagonals) (16 + BANDED_TABLE_BYTES(diagonals))

typedef struct {
    uint8_t *data;
    int64_t steps[3], channel_step; // bytes; the former for each digit of a row's number
    uint32_t numbers;               // in a row
    fft_format format;
    uint32_t in_vectors; // of eight 16-bit numbers, whole, aligned and with no flag
} short_side;

typedef struct {
    short_side sides[FFT_IO];
    uint8_t *tables;
    fft_divider digits[2];
    fft_divider groups; // of a channel's rows
    uint32_t rows;      // of a channel
    uint32_t warps;
    int64_t rows_lead, tables_lead; // bytes ahead, that L2 may fetch

    // The least of an input's segment less a result's that the taps reach, and how many there are.
    int32_t first_diagonal;
    uint32_t diagonals;

    // c[d] is the tap `direction` (d - delay), for either delay. Taps that reach no result are left
    // out.
    int32_t delays[2], direction;
    uint32_t taps;
    uint32_t is_complex;

    float gain; // times 2^exponent
    int32_t exponent;
    uint32_t *overflow_flag;
} short_arguments;

// ---- Tiny rows. A thread has one, and its segments are vectors of four floats.
//
// A channel's table is a vector with the taps' exponent, and then one for each edge of the
// diagonals: vector 1 + j has the segment of c that is -(first_diagonal + j). So that neighbouring
// threads read side by side, the same vector of all channels makes a plane.
enum { TINY_NUMBERS = 4, TINY_FEW = 4, TINY_FEW_BLOCKS = 12, TINY_MANY = 16, TINY_MANY_BLOCKS = 5 };
// Rows that lie end to end may go a vector at a time: so many to a thread, and to a block.
enum {
    TINY_PACKED_BURST = 4,
    TINY_PACKED_VECTORS = TINY_PACKED_BURST * SHORT_THREADS,
    TINY_PACKED_BLOCKS = 6
};
#define TINY_TABLE_VECTORS(diagonals) ((diagonals) + 2)

typedef struct {
    short_arguments filter; // whose groups are single rows
    fft_divider abreast;    // channels, the fastest digit of a thread's number
    uint32_t channels;
    int64_t plane_bytes;
    uint32_t pitch;              // of a row in shared memory
    uint32_t unit_bytes[FFT_IO]; // of one access
    fft_divider units[FFT_IO];   // in a row
    uint64_t vectors;            // of all rows, if they go so
} tiny_arguments;

#endif

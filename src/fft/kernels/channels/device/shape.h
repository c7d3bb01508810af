// How a block splits a DFT of n = S x P x 16 x Q points. With W = exp(-2 pi i / n),
//
//     sample   j = (n / S) f + 16 Q r + Q a + b
//     channel  k = c + S P (u + 16 v),  where c = s + S p
//
//     fold     y[r, a, b] = sum_f (-1)^(s f) window[j] x[j]
//     outer    y[p, a, b] = sum_r W^(16 Q r c) y[r, a, b]
//     middle   y[p, u, b] = sum_a W^(Q a (c + S P u)) y[p, a, b]
//     inner    X[k]       = sum_b W^(16 S P b v) W^(b (c + S P u)) y[p, u, b]
//
// Each row p has a middle matrix of its own, so the twiddles before the inner stage are the only
// ones. A warp keeps all that it multiplies by in registers. Where that would take more than a
// multiprocessor has, S = 2 neighbouring blocks read the same samples, each for one s.
//
// A warp works on pieces of 512 points. For the outer stage a piece has 16 slots, each of one r,
// two neighbouring a and 16 b. After it, a piece is two squares, each of one p, all a and 16 b.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_SHAPE_H
#define FFT_KERNELS_CHANNELS_DEVICE_SHAPE_H

enum {
    CHAN_PIECE_POINTS = 512,
    CHAN_SQUARE_POINTS = 256,
    CHAN_SQUARE_BYTES = 4 * CHAN_SQUARE_POINTS,
    CHAN_MOST_PIECES = 2, // of a warp
    CHAN_MOST_SPLITS = 2
};

// Macros, so that kernels, the host and the generator share them.
#define CHAN_SPLITS(n) ((n) > 8192 ? 2U : 1U) // S
#define CHAN_PIECES(n) ((n) > 4096 ? 2U : 1U) // of a warp, and Q / 16
#define CHAN_POINTS(n) ((n) / CHAN_SPLITS(n)) // of a block
#define CHAN_WARPS(n) (CHAN_POINTS(n) / CHAN_PIECES(n) / CHAN_PIECE_POINTS)
#define CHAN_THREADS(n) (32 * CHAN_WARPS(n))
#define CHAN_ROWS(n) (2 * CHAN_WARPS(n)) // P
#define CHAN_TRANSFORM_BYTES(n) (4 * CHAN_POINTS(n))

// The polarisations that a block sums. Blocks that split a DFT have room for only one, so each
// polarisation then has its own, which read both.
#define CHAN_OWN_POLARISATIONS(n, polarisations) (CHAN_SPLITS(n) > 1 ? 1U : (polarisations))
#define CHAN_SHARERS(n, polarisations) \
    (CHAN_SPLITS(n) * (polarisations) / CHAN_OWN_POLARISATIONS(n, polarisations))

// A round of a spectrometer has so many transforms: one for each polarisation, or of consecutive
// frames. Shared memory has the transforms of two rounds, and then the samples of two.
#define CHAN_STREAMS(n, polarisations) \
    (CHAN_OWN_POLARISATIONS(n, polarisations) > 1 || CHAN_PIECES(n) == 1 ? 2U : 1U)
#define CHAN_SPECTROMETER_BYTES(n, polarisations, sample_bytes) \
    (2 * CHAN_STREAMS(n, polarisations) *                       \
     (CHAN_TRANSFORM_BYTES(n) +                                 \
      (sample_bytes) * (n) * (polarisations) / CHAN_OWN_POLARISATIONS(n, polarisations)))

// A cross-spectrum has room for two inputs, each of which may alternate with another signal.
#define CHAN_CROSS_BYTES(n) CHAN_SPECTROMETER_BYTES(n, 1, 4)

// A round of a pass over columns has one frame. Shared memory has the transforms of two, and a ring
// of samples.
enum { CHAN_COLUMN_SLOTS = 4 };
#define CHAN_COLUMNS_BYTES(n) ((2 + CHAN_COLUMN_SLOTS) * CHAN_TRANSFORM_BYTES(n))

// The pass that gathers their sums transposes squares of them.
enum {
    CHAN_GATHER_THREADS = 256,
    CHAN_GATHER_SIDE = 32,
    CHAN_GATHER_BYTES = 4 * CHAN_GATHER_SIDE * (CHAN_GATHER_SIDE + 1)
};

// A round of a filter bank has a group of frames. Shared memory has their transforms, the window in
// groups of taps, and a ring of samples with one group more.
enum { CHAN_GROUP = 4 };
#define CHAN_BANK_BYTES(n, groups, sample_bytes) \
    (CHAN_GROUP *                                \
     (CHAN_TRANSFORM_BYTES(n) + (n) * (2 * (groups) + ((groups) + 1) * (sample_bytes))))

// The tables are 16 x 16 matrices, each as the lanes hold tc_mma's `a`. First come the inner
// stage's, for each parity of v if Q is 32: Re, Im and -Im. Then for each s come the outer stage's
// four, and for each square the middle stage's four and the two parts of its twiddles.
enum { CHAN_MATRIX_WORDS = 128, CHAN_SQUARE_MATRICES = 6 };
#define CHAN_OUTER_TABLE(n, split) \
    (3 * CHAN_PIECES(n) +          \
     (split) * (4 + CHAN_POINTS(n) / CHAN_SQUARE_POINTS * CHAN_SQUARE_MATRICES))
#define CHAN_SQUARE_TABLE(n, split, square) \
    (CHAN_OUTER_TABLE(n, split) + 4 + (square)*CHAN_SQUARE_MATRICES)

#endif

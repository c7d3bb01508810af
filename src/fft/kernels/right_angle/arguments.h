// The right-angle transform, and what its kernels and their host code share.
//
// Real polynomials modulo z^2N + 1 multiply pointwise at z = exp(-2 pi i (k + 1/4) / N), k < N: the
// other N roots are the conjugates of these. A block transforms one row of N = 256 R points, with
//
//     t = 256 t1 + 16 t2 + t3,  t1 < 2 R      k = k1 + R (k2 + 16 k3),  f = (k1 + 1/4) / R
//
//     outer stage    t1 to k1    exp(-2 pi i f t1), a real matrix
//     second stage   t2 to k2    W_16^((t2 + f) (k2 + f))
//     twiddles                   W_256^((t3 + f) (k2 + f))
//     third stage    t3 to k3    W_16^(t3 k3)
//
// So each k1 has a second matrix of its own, and the outer stage no twiddles. That matrix and the
// twiddles are symmetric, and serve both directions from the same registers. For that the spectrum
// is skewed by W_256^(17 f (k2 + f)), which the way back undoes.
//
// In the outer stage a warp holds fragments: all t1 of 32 neighbouring columns 16 t2 + t3. In the
// others it holds a square: the 256 points of one k1.
//
// Complex rows take the same stages modulo z^N - 1: without the 1/4, and with t1 < R.
#ifndef FFT_KERNELS_RIGHT_ANGLE_ARGUMENTS_H
#define FFT_KERNELS_RIGHT_ANGLE_ARGUMENTS_H

#include <stdbool.h>

#include "fft/kernels/common/divider.h"
#include "fft/problem/format.h"

enum {
    RA_SQUARE_POINTS = 256,
    RA_FRAGMENTS = 8,
    RA_LEAST_TILE = 4,               // squares; a warp holds fewer in its registers
    RA_OUTER_EXPONENT = -3,          // of the outer matrices' gain
    RA_VECTOR_VALUES = 4,            // of a row, in one access
    RA_VECTOR_BYTES = 512,           // 16 for each lane: the unit of tables and spectra
    RA_SQUARE_BYTES = 1024,          // in FP16
    RA_PITCH = RA_SQUARE_BYTES + 32, // in a tile, so that four neighbours share no bank
    RA_SUMS_BYTES = 2048             // of a square in FP32
};

// A kernel takes any R up to `squares`. A part is that many t1, so a row has one part or two.
typedef struct {
    int squares, warps;
} ra_shape;

// The outer stage's products take t1 in bands of up to 16, and k1 in octets.
#define RA_BAND(shape) ((shape).squares < 16 ? (shape).squares : 16)
#define RA_BANDS(shape) ((shape).squares / RA_BAND(shape))
#define RA_OCTETS(shape) (((shape).squares + 7) / 8)
#define RA_TILE_BYTES(shape) ((shape).squares * RA_PITCH)
#define RA_SPECTRUM_BYTES(squares) ((squares)*RA_SQUARE_BYTES + 128)

// Where a complex row fills one of the largest shapes, a radix 2 over t1 and t1 + R / 2 halves the
// outer stage's products. An octet then has every other k1, and the tile has them octet by octet.
#define RA_MAY_HALVE(shape) ((shape).squares >= 32)
#define RA_HALVED_FREQUENCY(slot) ((slot) / 16 * 16 + (slot) % 8 * 2 + (slot) / 8 % 2)

typedef enum { RA_LEFT, RA_RIGHT } ra_side; // of a matrix in a product

// Dense rows, which start at t = 0.
typedef struct {
    uint8_t *data;
    const uint8_t *gate; // or NULL
    int64_t steps[3];    // bytes, for each digit of a row's number
    uint32_t count, bytes;
    fft_format format;
    uint32_t in_vectors; // of four FP16 or BF16 values, whole, aligned and with no flag
} ra_rows;

// An angle, in 2^-32 turns, that grows with the frequency k.
typedef struct {
    uint32_t first, step;
} ra_ramp;

typedef struct {
    ra_rows rows[FFT_IO];
    // Rows are numbered channel by channel, so that those with one spectrum run together.
    fft_divider digits[2], channel_rows;
    fft_divider shares; // blocks that each sum some of a channel's products
    uint32_t row_count;
    uint32_t lead; // rows ahead, which L2 may fetch

    uint32_t squares; // R
    uint32_t is_halved;
    float reciprocal; // 1 / R
    float offset;     // of k: 1/4, or for complex rows 0
    // [octet][part][band], [part][band][octet], [k1][plane] and [side][plane] vectors.
    const uint8_t *outer_forward, *outer_inverse, *second, *third;

    // [channel][k1] squares, each channel's with their exponent after them; or [channel][share][k1]
    // sums.
    uint8_t *spectra;
    // The taps act as (z^a + z^b) / 2 = z^((a + b) / 2) cos(...) times h(z), or times h(1/z).
    ra_ramp delay, cosine;
    float conjugation; // -1 for the latter, or else 1

    float gain; // times 2^exponent, on the result
    int32_t exponent;
    uint32_t *overflow_flag;
} ra_arguments;

#endif

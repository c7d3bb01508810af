// What the two kernels that join the trips of a split transform are launched with.
#ifndef FFT_OUT_OF_CORE_KERNELS_ARGUMENTS_H
#define FFT_OUT_OF_CORE_KERNELS_ARGUMENTS_H

#include <stdint.h>

#include "fft/problem/format.h"

enum { FFT_JOIN_THREADS = 256, FFT_JOIN_POINTS = 8 * FFT_JOIN_THREADS }; // of a block

// The four-step twiddle: multiplies point k of row r by exp(2 pi i k (first_row + r) step / 2^64).
// The angle is less than a whole circle.
typedef struct {
    uint32_t *points;
    uint64_t count;
    uint64_t step; // +-2^64 / N
    uint32_t row_points, first_row;
    fft_format format;
} fft_twiddling;

// Some columns k1 of a real transform's spectrum X[k1 + R k2], in `2 * half_rows` rows k2. A half
// spectrum holds their lower half as X[N - k] = conj(X[k]), so in reverse; this turns either form
// into the other.
typedef struct {
    uint32_t *points;
    uint64_t nyquist; // its place in the lower half beforehand, if these columns have it and DC
    uint32_t half_rows, row_points, pitch;
    uint32_t point_words;
} fft_mirroring;

#define FFT_NO_NYQUIST UINT64_MAX

#endif

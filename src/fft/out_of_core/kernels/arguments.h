// What the two kernels that join the trips of a split transform are launched with.
#ifndef FFT_OUT_OF_CORE_KERNELS_ARGUMENTS_H
#define FFT_OUT_OF_CORE_KERNELS_ARGUMENTS_H

#include <stdint.h>

#include "fft/problem/format.h"

enum { FFT_JOIN_THREADS = 256, FFT_JOIN_POINTS = 8 * FFT_JOIN_THREADS }; // of a block

// Turns point k of row r by k * (first_row + r) steps. That is less than a whole turn.
typedef struct {
    uint32_t *points;
    uint64_t count;
    uint64_t step; // in 2^-64 of a turn
    uint32_t row_points, first_row;
    fft_format format;
} fft_twiddling;

// A strip of a real transform's spectrum, in `2 * half_rows` rows. Its lower half is the conjugate
// of the points that a half spectrum holds, in reverse; this turns either form into the other.
typedef struct {
    uint32_t *points;
    uint64_t nyquist; // its place in the lower half beforehand, if this strip has it and DC
    uint32_t half_rows, row_points, pitch;
    uint32_t point_words;
} fft_mirroring;

#define FFT_NO_NYQUIST UINT64_MAX

#endif

// What a load or a store does besides moving numbers, as data that the host and the kernels share.
#ifndef FFT_KERNELS_IO_MAP_H
#define FFT_KERNELS_IO_MAP_H

#include <stdint.h>

#include "fft/problem/format.h"

typedef enum { FFT_ZEROS, FFT_REFLECT, FFT_WRAP } fft_edges;

// Padding, a crop, a shift, frames and a window along one axis. A coordinate x in [0, length) has
//
//     index    = (x + shift) mod length - start     into the window; it exists if in [0, count)
//     position = frame * hop + origin + index       in memory; outside [0, extent), see `edges`
//
// A value that does not exist loads as 0, and is not stored.
typedef struct {
    int64_t stride; // bytes
    int64_t origin, extent;
    int32_t length, shift, start, count;
    uint32_t window; // table, or FFT_WINDOW_OF_CALL
    fft_edges edges;
    // On loading a half spectrum, the length of the axis' transform; or 0. Of the DC and Nyquist
    // values of the `halved` axis, only the Hermitian part counts.
    int32_t real_length;
    uint32_t halved;
    const float *weights; // the window's address, which a call fills in
} fft_map;

enum { FFT_WINDOW_OF_CALL = 1 };

// What a point is in memory: one complex value, one real value, or two real values.
typedef enum { FFT_COMPLEX, FFT_REAL, FFT_PAIRS } fft_packing;

// The factor exp(sign 2 pi i u v / period): a twiddle, or with u = v a chirp.
typedef struct {
    float sign;       // 0 for no factor
    uint32_t step[3]; // 2^96 / period, highest word first
} fft_phase;

#endif

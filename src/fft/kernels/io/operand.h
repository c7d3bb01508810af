// A view as a kernel gets it.
#ifndef FFT_KERNELS_IO_OPERAND_H
#define FFT_KERNELS_IO_OPERAND_H

#include "fft/kernels/io/map.h"

enum { FFT_BURST = 8 }; // elements that a thread has under way at once

typedef struct {
    uint8_t *data;
    int64_t batch[4];   // bytes
    int64_t hop;        // of the last map's origin, along the last batch axis
    fft_map maps[3];    // the last axis is the last
    uint32_t first_map; // those before it are not used
    fft_format format;
    fft_packing packing; // complex or real
    uint32_t joined;     // a point's two numbers are one aligned access
    int64_t imaginary;
    float offset;
    float conjugation; // 1, or -1 to conjugate
    float edge_weight;
    fft_phase chirp; // along the last axis
    int32_t u;       // its argument at the coordinate 0
} fft_operand;

#endif

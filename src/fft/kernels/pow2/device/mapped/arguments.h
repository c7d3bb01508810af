// What a mapped kernel takes besides its passes: any format and option on the caller's sides.
#ifndef FFT_KERNELS_POW2_DEVICE_MAPPED_ARGUMENTS_H
#define FFT_KERNELS_POW2_DEVICE_MAPPED_ARGUMENTS_H

#include "fft/kernels/io/operand.h"
#include "fft/kernels/pow2/device/arguments.h"

enum { POW2_MAPPED_BITS = 2 }; // log2 of the vectors that a thread takes at once

// A vector of four points is one access of `words` words, or two. Distances are bytes.
typedef struct {
    fft_operand operand;
    int64_t batch[4];    // strides, as in pow2_options
    int64_t second;      // to the second access, or 0
    int32_t stride[3];   // of the maps
    uint32_t words;      // 2 or 4; or 0 if the layout has no vectors
    uint32_t flips;      // the bits of the dense index that the shifts flip
    uint32_t has_planes; // of 16-bit numbers: a vector has its four real parts first
    uint32_t weighs;     // it has a window, or zeros that an offset must spare
    // One batch axis, no frames, and aligned vectors: transforms differ only in where they start.
    uint32_t is_steady;
} pow2_side;

// The input is multiplied by 2^e, and the result by 2^(result_exponent - e).
typedef struct {
    pow2_side sides[FFT_IO];
    fft_divider batch[4]; // the axes that are longer than 1, fastest first
    uint32_t batch_rank;
    uint32_t finds_amax; // which gives e; see range.h
    int32_t exponent;    // or else this is e
    int32_t result_exponent;
    uint32_t in_halves; // the input is bytes, which FP16 arithmetic converts exactly
    uint32_t power;
    uint32_t *overflow_flag; // or NULL
    uint32_t *factors;       // of each of a relay's first tiles, by slot
} pow2_options;

// A kernel of one pass uses only the relay's first.
typedef struct {
    pow2_relay relay;
    pow2_options options;
} pow2_mapped;

#endif

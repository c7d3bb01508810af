// What the kernels that pack and unpack messages are launched with.
#ifndef MP_KERNELS_ARGUMENTS_H
#define MP_KERNELS_ARGUMENTS_H

#include <stdint.h>

#include "tcfft.h"

// A warp takes a group of points, which share an exponent when they travel as FP16.
enum { MP_THREADS = 256, MP_LANE_POINTS = 8 };
enum { MP_GROUP_POINTS = 32 * MP_LANE_POINTS, MP_BLOCK_POINTS = MP_THREADS * MP_LANE_POINTS };

// The part of an array that one message holds, row-major. Axes are in the order of the memory,
// and a matrix has the last two.
typedef struct {
    uint64_t array_offset;   // points
    uint64_t message_offset; // words
    uint64_t points;
    uint64_t length[2]; // of the middle and the inner axis
    uint64_t start[2];  // likewise, in the whole transform
} mp_piece;

typedef struct {
    uint32_t *array, *messages;
    const mp_piece *pieces;
    uint64_t stride[2]; // of the array's outer and middle axis, in points
    uint32_t blocks_per_piece;
    tcfftFormat format;
    // FP32 travels as FP16. A message then ends with each group's unit, a power of two in FP32.
    uint32_t narrows;
    // Unless `sign` is 0, packing multiplies point (j, k) by exp(sign 2 pi i j k / N). A step of
    // 2^88 / N is `step` and 24 more bits, which keep the phase exact up to N = 2^40.
    float sign;
    uint64_t step, step_fraction;
} mp_packing;

#endif

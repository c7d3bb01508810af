// What one pass over memory does to a tile of points. The generator and the planner share it.
#ifndef FFT_KERNELS_POW2_DEVICE_SHAPE_H
#define FFT_KERNELS_POW2_DEVICE_SHAPE_H

#include <stdbool.h>

#include "fft/problem/format.h"

// A tile holds a batch of independent transforms along its inner and outer dimensions.
//
// The outer one may be only a factor R of an axis, or of what earlier passes left of it, with
// length N = R S. That is a Cooley-Tukey step by decimation in frequency, as in the four-step
// algorithm. With t = S t1 + t2 and k = k1 + R k2, the pass takes t1 to k1 and multiplies by the
// twiddle W_N^(k1 t2). Later passes take t2 to k2.
typedef enum { POW2_INNER, POW2_OUTER, POW2_BATCH, POW2_DIMENSIONS } pow2_dimension;

// The order of the dimensions in memory, slowest first, for which a kernel's accesses are laid out.
typedef enum {
    POW2_ROWS,     // [batch][outer][inner]
    POW2_COLUMNS,  // [outer][inner][batch]
    POW2_TRANSPOSE // [outer][batch][inner] in, [batch][outer][inner] out
} pow2_pattern;

typedef struct {
    pow2_pattern pattern;
    int bits[POW2_DIMENSIONS]; // log2 of each length
    bool twiddled;             // multiplies by W_N^(k1 t2)
    int depth_bits; // in a tile of volumes, the outer dimension's top bits are an axis of their own
} pow2_shape;

enum { POW2_VECTOR_BITS = 2 }; // four points make a 16-byte access

enum { POW2_SERIES_BITS = 4 }; // log2 of the most points in a series; see series.h

// The dimension that is `place`th fastest in memory.
static inline pow2_dimension pow2_dimension_at(pow2_pattern pattern, fft_io io, int place) {
    static const pow2_dimension rows[] = {POW2_INNER, POW2_OUTER, POW2_BATCH};
    static const pow2_dimension columns[] = {POW2_BATCH, POW2_INNER, POW2_OUTER};
    static const pow2_dimension gathered[] = {POW2_INNER, POW2_BATCH, POW2_OUTER};
    if (pattern == POW2_COLUMNS)
        return columns[place];
    return pattern == POW2_TRANSPOSE && io == FFT_INPUT ? gathered[place] : rows[place];
}

static inline int pow2_transformed_bits(const pow2_shape *shape) {
    return shape->bits[POW2_INNER] + shape->bits[POW2_OUTER];
}

static inline int pow2_tile_bits(const pow2_shape *shape) {
    return pow2_transformed_bits(shape) + shape->bits[POW2_BATCH];
}

#endif

// What one pass over memory does to a tile of points. The generator and the planner share it.
#ifndef FFT_KERNELS_POW2_DEVICE_SHAPE_H
#define FFT_KERNELS_POW2_DEVICE_SHAPE_H

#include <stdbool.h>

// A tile is transformed along its inner and outer dimensions; the side holds independent
// transforms. The outer one may be only a digit of a longer axis, which later passes finish.
typedef enum { FFT_INNER, FFT_OUTER, FFT_SIDE, FFT_DIMENSIONS } fft_dimension;

// The order of the dimensions in memory, slowest first, for which a kernel's accesses are laid out.
typedef enum {
    FFT_ROWS,     // [side][outer][inner]
    FFT_COLUMNS,  // [outer][inner][side]
    FFT_TRANSPOSE // [outer][side][inner] in, [side][outer][inner] out
} fft_pattern;

typedef enum { FFT_INPUT, FFT_OUTPUT, FFT_ENDS } fft_end;

typedef struct {
    fft_pattern pattern;
    int bits[FFT_DIMENSIONS]; // log2 of each length
    bool twiddled;            // multiplies by the twiddles that an unfinished axis needs
} fft_pass_shape;

enum { FFT_VECTOR_BITS = 2 }; // four points make a 16-byte access

// The dimension that is `place`th fastest in memory.
static inline fft_dimension fft_dimension_at(fft_pattern pattern, fft_end end, int place) {
    static const fft_dimension rows[] = {FFT_INNER, FFT_OUTER, FFT_SIDE};
    static const fft_dimension columns[] = {FFT_SIDE, FFT_INNER, FFT_OUTER};
    static const fft_dimension gathered[] = {FFT_INNER, FFT_SIDE, FFT_OUTER};
    if (pattern == FFT_COLUMNS)
        return columns[place];
    return pattern == FFT_TRANSPOSE && end == FFT_INPUT ? gathered[place] : rows[place];
}

static inline int fft_transformed_bits(const fft_pass_shape *shape) {
    return shape->bits[FFT_INNER] + shape->bits[FFT_OUTER];
}

static inline int fft_tile_bits(const fft_pass_shape *shape) {
    return fft_transformed_bits(shape) + shape->bits[FFT_SIDE];
}

#endif

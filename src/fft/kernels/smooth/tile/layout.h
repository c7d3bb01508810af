// Where a tile's points lie in shared memory. Stages work in place, so each leaves the lowest
// remaining digit of the frequency where the highest remaining digit of the time was.
#ifndef FFT_KERNELS_SMOOTH_TILE_LAYOUT_H
#define FFT_KERNELS_SMOOTH_TILE_LAYOUT_H

#include "fft/kernels/smooth/tile/radices.h"

typedef struct {
    int dimension;
    uint32_t radix;
    uint32_t stride;        // words
    uint32_t before, after; // products of the earlier and of the later radices of its dimension
} mix_digit;

typedef enum {
    MIX_SIDE_FASTEST,
    MIX_SIDE_SLOWEST,
    MIX_SIDE_ALIGNED // slowest, and a whole number of vectors
} mix_side_order;

typedef struct {
    int dimension_count;
    mix_radices radices[MIX_MAX_DIMENSIONS]; // slowest first
    mix_side_order order;
    bool has_nyquist; // the one dimension has a place past its last
    uint32_t sides;
} mix_tile_shape;

typedef struct {
    mix_tile_shape shape;
    int digit_count;
    mix_digit digits[MIX_MAX_DIMENSIONS * MIX_MAX_DIGITS];
    uint32_t side_stride, nyquist;
    uint32_t words; // a multiple of 4
    bool has_gaps;
} mix_layout;

// `padded` spends room to avoid bank conflicts.
mix_layout mix_lay_out(const mix_tile_shape *shape, bool padded);

uint32_t mix_time_place(const mix_layout *layout, int dimension, uint32_t time);

// The place of each time, or each frequency, of a dimension, and of its Nyquist value if any.
void mix_dimension_places(const mix_layout *layout, int dimension, bool frequencies,
                          uint16_t *places);

#endif

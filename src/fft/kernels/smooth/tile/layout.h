// Where a tile's points lie in shared memory. Stages work in place, by decimation in frequency, so
// the spectrum is left digit-reversed. With radices R1, R2 and R3, one place holds
//
//     the time (d1 R2 + d2) R3 + d3, and then the frequency (d3 R2 + d2) R1 + d1
#ifndef FFT_KERNELS_SMOOTH_TILE_LAYOUT_H
#define FFT_KERNELS_SMOOTH_TILE_LAYOUT_H

#include "fft/kernels/smooth/tile/radices.h"

typedef struct {
    int dimension;
    uint32_t radix;
    uint32_t stride;        // words
    uint32_t before, after; // products of the earlier and of the later radices of its dimension
} smooth_digit;

typedef enum {
    SMOOTH_BATCH_FASTEST,
    SMOOTH_BATCH_SLOWEST,
    SMOOTH_BATCH_ALIGNED // slowest, and a whole number of vectors
} smooth_batch_order;

typedef struct {
    int dimension_count;
    smooth_radices radices[SMOOTH_MAX_DIMENSIONS]; // slowest first
    smooth_batch_order order;
    bool has_nyquist; // the one dimension has a place past its last
    uint32_t transforms;
} smooth_tile_shape;

typedef struct {
    smooth_tile_shape shape;
    int digit_count;
    smooth_digit digits[SMOOTH_MAX_DIMENSIONS * SMOOTH_MAX_DIGITS];
    uint32_t transform_stride, nyquist;
    uint32_t words; // a multiple of 4
    bool has_gaps;
} smooth_layout;

// `padded` spends room to avoid bank conflicts.
smooth_layout smooth_lay_out(const smooth_tile_shape *shape, bool padded);

uint32_t smooth_time_place(const smooth_layout *layout, int dimension, uint32_t time);

// The place of each time, or each frequency, of a dimension, and of its Nyquist value if any.
void smooth_dimension_places(const smooth_layout *layout, int dimension, bool frequencies,
                             uint16_t *places);

#endif

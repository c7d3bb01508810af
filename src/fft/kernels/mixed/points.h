// The points of one transform of a tile, on one side: where each lies in memory and in the tile.
#ifndef FFT_KERNELS_MIXED_POINTS_H
#define FFT_KERNELS_MIXED_POINTS_H

#include "fft/kernels/mixed/nest.h"
#include "fft/kernels/smooth/tile/tile.h"

#define MIXED_ABSENT UINT32_MAX

typedef struct {
    const mixed_nest *nest;
    const smooth_layout *layout;
    fft_io io;
    const mixed_span *ranged;       // loop, or NULL
    int real;                       // the dimension that has the real stage, or -1
    int64_t words;                  // along that one, in time
    int order[FFT_MAX_RANK];        // of the dimensions in memory, fastest first
    uint32_t *places[FFT_MAX_RANK]; // bytes, of each time or frequency; or MIXED_ABSENT
} mixed_points;

// A point's coordinates: on the ranged loop's axis, and along the dimensions.
typedef struct {
    int64_t ranged, at[FFT_MAX_RANK];
} mixed_position;

tc_status mixed_open_points(const mixed_nest *nest, const smooth_layout *layout, fft_io io,
                            mixed_points *all);
void mixed_close_points(mixed_points *all);

// In the order of memory, but for shifts. False after the last.
bool mixed_next_position(const mixed_points *all, mixed_position *point);
// MIXED_ABSENT if the tile lacks it.
uint32_t mixed_place_of(const mixed_points *all, mixed_position point);
// The index on a dimension's axis, as in fft_map; or -1 if memory lacks it.
int64_t mixed_index_at(const mixed_points *all, int dimension, int64_t at, int64_t ranged);
// In bytes; or -1 likewise.
int64_t mixed_offset_of(const mixed_points *all, mixed_position point);

// The dimension that has the real stage, or -1.
static inline int mixed_real_dimension(const smooth_tile_shape *shape) {
    for (int i = 0; i < shape->dimension_count; i++)
        if (shape->radices[i].real)
            return i;
    return -1;
}

// Most points of a half spectrum that stand for their images have the upper half of the top digit
// there. If a C2R's first stage takes that digit, its matrix conjugates those, and the load need
// not.
static inline bool mixed_has_mirrored_stage(const mixed_nest *nest, const smooth_layout *layout) {
    return mixed_mirrors(nest, FFT_INPUT) && nest->twiddled < 0 &&
           !smooth_real_radix(layout, &layout->digits[layout->digit_count - 1]);
}

#endif

// The tables that say where in the tile each point of an end, and each pair of a fold, lies.
#ifndef FFT_KERNELS_SMOOTH_TILE_PLACES_H
#define FFT_KERNELS_SMOOTH_TILE_PLACES_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/smooth/tile/layout.h"

enum { MIX_SIDE_DIMENSION = -1 };

// The part of a dimension, or of the side, that an end covers.
typedef struct {
    int dimension;
    uint32_t first, length;
} mix_range;

// Sets the end's `places`, and its gaps if it has them. The ranges come fastest first.
tc_status mix_plan_places(const mix_layout *layout, const mix_range *ranges, int range_count,
                          bool frequencies, mix_tables *tables, mix_end *end);

// The whole vectors of a side that hold some times of a dimension, where the others' are 0.
mix_chirp mix_time_range(const mix_layout *layout, int dimension, uint32_t first, uint32_t length);

// exp(-2 pi i u^2 / period) over a range of the one dimension, for u, u + 1, ...
tc_status mix_plan_chirp(const mix_layout *layout, mix_range range, int64_t u, int64_t period,
                         mix_tables *tables, mix_chirp *chirp);

// Sets the pass's `pairs` and `pair_count`, for its `folding`.
tc_status mix_plan_pairs(const mix_layout *layout, mix_tables *tables, mix_pass *pass);

static inline mix_divider mix_divider_of(uint32_t divisor) {
    return (mix_divider){divisor, UINT32_MAX / divisor};
}

#endif

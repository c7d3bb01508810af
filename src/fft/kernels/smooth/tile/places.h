// The tables that say where in the tile each point of a load or store, and each pair of a real
// step, lies.
#ifndef FFT_KERNELS_SMOOTH_TILE_PLACES_H
#define FFT_KERNELS_SMOOTH_TILE_PLACES_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/smooth/tile/layout.h"

enum { SMOOTH_BATCH_DIMENSION = -1 };

// The part of a dimension, or of the batch, that a load or store covers.
typedef struct {
    int dimension;
    uint32_t first, length;
} smooth_range;

// Sets the access's `places`, and its gaps if it has them. The ranges come fastest first.
tc_status smooth_plan_places(const smooth_layout *layout, const smooth_range *ranges,
                             int range_count, bool frequencies, fft_tables *tables,
                             smooth_access *access);

// The whole vectors of a transform that hold some times of a dimension, where the others' are 0.
smooth_chirp smooth_time_range(const smooth_layout *layout, int dimension, uint32_t first,
                               uint32_t length);

// exp(-2 pi i u^2 / period) over a range of the one dimension, for u, u + 1, ...
tc_status smooth_plan_chirp(const smooth_layout *layout, smooth_range range, int64_t u,
                            int64_t period, fft_tables *tables, smooth_chirp *chirp);

// Sets the pass's `pairs` and `pair_count`, for its `real_step`.
tc_status smooth_plan_pairs(const smooth_layout *layout, fft_tables *tables,
                            smooth_arguments *args);

static inline smooth_divider smooth_divider_of(uint32_t divisor) {
    return (smooth_divider){divisor, UINT32_MAX / divisor};
}

#endif

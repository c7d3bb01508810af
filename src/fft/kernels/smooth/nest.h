// A task's indices as steps through memory. An axis whose map would change nothing loses it, and
// becomes plain strides.
#ifndef FFT_KERNELS_SMOOTH_NEST_H
#define FFT_KERNELS_SMOOTH_NEST_H

#include "fft/kernels/pass.h"

// The cursors here have a coordinate for each axis, in the axes' order.
typedef struct {
    int axis; // as in fft_index
    int64_t first[FFT_IO], length[FFT_IO];
    smooth_cursor step[FFT_IO];
    int64_t distance[FFT_IO]; // bytes in memory; INT64_MAX for an index that goes nowhere
    int64_t filter_rows;
} smooth_span;

typedef struct {
    const fft_pass *pass;
    smooth_cursor base[FFT_IO];
    bool mapped[FFT_IO][FFT_MAX_RANK];
    bool straight[FFT_IO][FFT_MAX_RANK]; // its map acts only through its window and its extent
    bool load_has_gaps;                  // it may leave out points of the tile
    smooth_span dimensions[SMOOTH_MAX_DIMENSIONS];
    smooth_span batch[FFT_BATCH_AXES];
    int loop_count;
    smooth_span loops[SMOOTH_MAX_LOOPS]; // the side first, which may have length 1
    bool batch_is_run[FFT_IO];           // its points are the nearest in memory
} smooth_nest;

smooth_nest smooth_nest_of(const fft_pass *pass);

// A product past the end of its index is never used, so it may wrap.
static inline int64_t smooth_wrapping_product(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

smooth_cursor smooth_cursor_times(const smooth_cursor *step, int64_t steps);

static inline bool smooth_is_batch(const smooth_span *span) {
    return span->axis >= FFT_FIRST_BATCH_AXIS;
}

#endif

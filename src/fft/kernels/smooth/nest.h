// A task's indices as steps through memory. An axis whose map would change nothing loses it, and
// becomes plain strides.
#ifndef FFT_KERNELS_SMOOTH_NEST_H
#define FFT_KERNELS_SMOOTH_NEST_H

#include "fft/kernels/pass.h"

// The cursors here have a coordinate for each axis, in the axes' order.
typedef struct {
    int axis; // as in mix_index
    int64_t first[FFT_ENDS], length[FFT_ENDS];
    mix_cursor step[FFT_ENDS];
    int64_t distance[FFT_ENDS]; // bytes in memory; INT64_MAX for an index that goes nowhere
    int64_t filter_rows;
} mix_span;

typedef struct {
    const mix_task *task;
    mix_cursor base[FFT_ENDS];
    bool mapped[FFT_ENDS][FFT_MAX_RANK];
    bool straight[FFT_ENDS][FFT_MAX_RANK]; // its map acts only through its window and its extent
    bool load_has_gaps;                    // it may leave out points of the tile
    mix_span dimensions[MIX_MAX_DIMENSIONS];
    mix_span batch[MIX_BATCH_AXES];
    int loop_count;
    mix_span loops[MIX_MAX_LOOPS]; // the side first, which may have length 1
    bool side_is_run[FFT_ENDS];    // its points are the nearest in memory
} mix_nest;

mix_nest mix_nest_of(const mix_task *task);

// A product past the end of its index is never used, so it may wrap.
static inline int64_t mix_wrapping_product(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

mix_cursor mix_cursor_times(const mix_cursor *step, int64_t steps);

static inline bool mix_is_batch(const mix_span *span) {
    return span->axis >= MIX_FIRST_BATCH_INDEX;
}

#endif

// Where a pass finds its tiles, apart from the buffers and the batch that a call brings.
#ifndef FFT_KERNELS_POW2_PASS_H
#define FFT_KERNELS_POW2_PASS_H

#include "fft/kernels/pow2/geometry.h"

// An index that a pass does not transform.
typedef struct {
    int64_t length;
    bool per_call; // the length is yet to be multiplied by the call's
    int64_t stride[FFT_STRIDES];
    uint32_t turn;
} fft_axis;

typedef struct {
    const fft_pass_info *info; // NULL for the pass that unfolds
    int done_bits;             // by the passes before
    bool is_first, is_last;    // of the complex transform
    bool wraps;                // the side goes on along the second axis
    int64_t stride[FFT_STRIDES][FFT_DIMENSIONS];
    int64_t imaginary[FFT_ENDS];
    int axis_count;
    fft_axis axes[FFT_MAX_LOOPS]; // the side first
} fft_pass_plan;

fft_pass_plan fft_pass_plan_for(const fft_split *split, const fft_geometry *geometry, int pass);
fft_pass_plan fft_unfolding_plan(const fft_geometry *geometry);

// `count` is the length of the first batch axis.
int64_t fft_axis_length(const fft_axis *axis, int64_t count);
int64_t fft_pass_side_length(const fft_pass_plan *plan, int64_t count);
int64_t fft_pass_tiles(const fft_pass_plan *plan, int64_t count);
// What the side's shortness adds to the pass's time, in copies.
double fft_pass_idle_cost(const fft_pass_plan *plan, int64_t count);

static inline bool fft_pass_loads_folded(const fft_geometry *geometry, bool is_first) {
    return is_first && geometry->kind == FFT_C2R && geometry->folding == FFT_IN_MEMORY;
}

static inline int fft_pass_side_bits(const fft_pass_plan *plan) {
    return plan->info ? plan->info->shape.bits[FFT_SIDE] : 0;
}

#endif

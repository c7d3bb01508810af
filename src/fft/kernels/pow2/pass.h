// Where a pass finds its tiles, apart from the buffers and the batch that a call brings.
#ifndef FFT_KERNELS_POW2_PASS_H
#define FFT_KERNELS_POW2_PASS_H

#include "fft/kernels/pow2/geometry.h"

// An index that a pass does not transform.
typedef struct {
    int64_t length;
    bool per_call; // the length is yet to be multiplied by the call's
    int64_t stride[POW2_STRIDES];
    uint32_t phase;
} pow2_axis;

typedef struct {
    const pow2_pass_info *info; // NULL for the pass that unfolds
    int done_bits;              // by the passes before
    bool is_first, is_last;     // of the complex transform
    bool wraps;                 // the side goes on along the second axis
    int64_t stride[POW2_STRIDES][POW2_DIMENSIONS];
    int64_t imaginary[FFT_IO];
    int axis_count;
    pow2_axis axes[POW2_MAX_LOOPS]; // the side first
} pow2_pass_plan;

pow2_pass_plan pow2_pass_plan_for(const pow2_split *split, const pow2_geometry *geometry, int pass);
pow2_pass_plan pow2_postprocessing_plan(const pow2_geometry *geometry);

// `count` is the length of the first batch axis.
int64_t pow2_axis_length(const pow2_axis *axis, int64_t count);
int64_t pow2_pass_batch_length(const pow2_pass_plan *plan, int64_t count);
int64_t pow2_pass_tiles(const pow2_pass_plan *plan, int64_t count);
// What the side's shortness adds to the pass's time, in copies.
double pow2_pass_idle_cost(const pow2_pass_plan *plan, int64_t count);

static inline bool pow2_pass_loads_preprocessed(const pow2_geometry *geometry, bool is_first) {
    return is_first && geometry->kind == FFT_C2R && geometry->real_step == POW2_IN_MEMORY;
}

static inline int pow2_pass_batch_bits(const pow2_pass_plan *plan) {
    return plan->info ? plan->info->shape.bits[POW2_BATCH] : 0;
}

#endif

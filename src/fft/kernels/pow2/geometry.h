// Where the points of a problem's complex transform lie, in each buffer that its passes use.
#ifndef FFT_KERNELS_POW2_GEOMETRY_H
#define FFT_KERNELS_POW2_GEOMETRY_H

#include "fft/kernels/pow2/split.h"

typedef enum { POW2_SOURCE, POW2_BETWEEN, POW2_TARGET, POW2_BUFFERS } pow2_buffer;

// Strides in halves. Axes are numbered as in the split, and batch axes as in the problem.
typedef struct {
    int64_t axis[FFT_MAX_RANK], batch[FFT_MAX_RANK];
    int64_t imaginary; // as in pow2_arguments
} pow2_strides;

typedef enum { POW2_NO_FOLDING, POW2_IN_TILE, POW2_IN_MEMORY } pow2_folding_place;

typedef struct {
    fft_kind kind;
    fft_format format;
    pow2_folding_place real_step;
    pow2_spectrum spectrum;
    bool doubles; // folding gives twice the result
    int batch_rank;
    int64_t batch[FFT_MAX_RANK]; // a call may shorten the first
    int batch_axis;              // the batch axis for a pass to run along
    pow2_strides buffers[POW2_BUFFERS];
} pow2_geometry;

// Where a problem is folded or unfolded, if its first kernel is `first` and is the only one or not.
pow2_folding_place pow2_folding_place_of(const fft_problem *problem, const pow2_kernel *first,
                                         bool alone);

// The batch axis whose transforms lie closest together.
int pow2_closest_batch_axis(const fft_problem *problem);

// With passes that meet in the target.
pow2_geometry pow2_geometry_of(const fft_problem *problem, const pow2_split *split,
                               pow2_folding_place real_step);
// Leaves only the batch axis `side_batch`, and has the passes meet in a dense array of `slots`
// transforms.
void pow2_geometry_use_slots(pow2_geometry *geometry, const pow2_split *split, int64_t slots);

#endif

// Where the points of a problem's complex transform lie, in each buffer that its passes use.
#ifndef FFT_KERNELS_POW2_GEOMETRY_H
#define FFT_KERNELS_POW2_GEOMETRY_H

#include "fft/kernels/pow2/split.h"

typedef enum { FFT_SOURCE, FFT_BETWEEN, FFT_TARGET, FFT_BUFFERS } fft_buffer;

// Strides in halves. Axes are numbered as in the split, and batch axes as in the problem.
typedef struct {
    int64_t axis[FFT_MAX_RANK], batch[FFT_MAX_RANK];
    int64_t imaginary; // as in fft_pass
} fft_strides;

typedef enum { FFT_NO_FOLDING, FFT_IN_TILE, FFT_IN_MEMORY } fft_folding_place;

typedef struct {
    fft_kind kind;
    fft_format format;
    fft_folding_place folding;
    fft_spectrum spectrum;
    bool doubles; // folding gives twice the result
    int batch_rank;
    int64_t batch[FFT_MAX_RANK]; // a call may shorten the first
    int side_batch;              // the batch axis for a pass to run along
    fft_strides buffers[FFT_BUFFERS];
} fft_geometry;

// Where a problem is folded or unfolded, if its first kernel is `first` and is the only one or not.
fft_folding_place fft_folding_place_of(const fft_problem *problem, const fft_kernel *first,
                                       bool alone);

// The batch axis whose transforms lie closest together.
int fft_closest_batch_axis(const fft_problem *problem);

// With passes that meet in the target.
fft_geometry fft_geometry_of(const fft_problem *problem, const fft_split *split,
                             fft_folding_place folding);
// Leaves only the batch axis `side_batch`, and has the passes meet in a dense array of `slots`
// transforms.
void fft_geometry_use_slots(fft_geometry *geometry, const fft_split *split, int64_t slots);

#endif

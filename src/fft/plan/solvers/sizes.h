// The lengths of the FFTs behind a convolution.
#ifndef FFT_PLAN_SOLVERS_SIZES_H
#define FFT_PLAN_SOLVERS_SIZES_H

#include <stdint.h>

typedef struct {
    int64_t capacity;   // of a tile
    int64_t convolvers; // see reg_convolver_sizes
} smooth_sizing;

// The instructions of one FFT of that size, there and back.
double smooth_size_cost(int64_t size, const smooth_sizing *sizing);

// The same for a line of that size that takes a chirp.
double smooth_bluestein_cost(int64_t size);

// The quickest length of at least `least` points. It stays within the capacity if one there does.
int64_t smooth_convolution_size(int64_t least, const smooth_sizing *sizing);

// The length of the frames that give `outputs` values by overlap-save, or 0 where one FFT of
// `whole` points at `whole_cost` is quicker.
int64_t smooth_overlap_save_size(int64_t outputs, int64_t overlap, int64_t whole, double whole_cost,
                                 const smooth_sizing *sizing);

#endif

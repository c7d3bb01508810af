// How passes share out a transform's index. Each pass produces the next lowest bits of the output
// index. The first also moves every later digit to its final place, so the others can work in
// place. A real transform counts as the complex one of half its last axis.
#ifndef FFT_KERNELS_POW2_SPLIT_H
#define FFT_KERNELS_POW2_SPLIT_H

#include "fft/kernels/pow2/device/registry.h"
#include "fft/problem/problem.h"

enum { POW2_MAX_PASSES = 4, POW2_MAX_DIGITS = POW2_MAX_PASSES + FFT_MAX_RANK - 1 };

// The part of one axis' index that one pass transforms.
typedef struct {
    int axis; // counted from the fastest, skipping those of length 1
    int bits;
    int pass;
    int shift[FFT_IO]; // its place in its axis' index: the bits that later and earlier passes
                       // take
    int dense_shift;   // its place in the whole input index
} pow2_digit;

// How far some passes get with a problem.
typedef struct {
    int axis_count;
    int axis_bits[FFT_MAX_RANK];
    int problem_axis[FFT_MAX_RANK];
    int total_bits, done_bits;
    int pass_count;
    const pow2_pass_info *passes[POW2_MAX_PASSES];
    int digit_count;
    pow2_digit digits[POW2_MAX_DIGITS];
} pow2_split;

// Log2 of the axis' length in the complex transform.
int pow2_complex_bits(const fft_problem *problem, int axis);

pow2_split pow2_split_start(const fft_problem *problem);
// Adds the kernel's passes. False, with `split` spoilt, if they do not fit where it stands.
bool pow2_split_extend(pow2_split *split, const pow2_kernel *kernel);
// The digit that runs along the first pass's side: the fastest in the input that it leaves.
// NULL if it leaves none.
const pow2_digit *pow2_split_first_batch(const pow2_split *split);
// Whether the first pass writes anywhere but where it has read.
bool pow2_split_reorders(const pow2_split *split);

static inline bool pow2_split_is_complete(const pow2_split *split) {
    return split->pass_count > 0 && split->done_bits == split->total_bits;
}

// Where the batch lies closer together than a transform's points, every pass runs along it.
static inline bool pow2_split_runs_along_batch(const pow2_split *split) {
    return split->passes[0]->shape.pattern == POW2_COLUMNS;
}

#endif

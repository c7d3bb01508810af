// How a problem's axes are cut into tiles: the length of each FFT, its digits, and which axes share
// a pass.
#ifndef FFT_PLAN_SOLVERS_COOLEY_TUKEY_H
#define FFT_PLAN_SOLVERS_COOLEY_TUKEY_H

#include "fft/kernels/smooth/device/registry.h"
#include "fft/problem/problem.h"

enum { SMOOTH_MAX_AXIS_DIGITS = 5 };

typedef struct {
    int64_t size; // of its FFT: half a packed axis, or longer than the axis for a convolution
    bool chirped; // a large prime factor makes it a convolution, by Bluestein's method
    bool
        aligned; // a filter's first whole overlap is at `overlap`, and the data's edges wrap or end
    int64_t delay;   // zeros before the filter's taps, which put its first result on a vector
    int64_t overlap; // at least delay + taps - 1
    int digit_count;
    int64_t digits[SMOOTH_MAX_AXIS_DIGITS]; // each is one pass's dimension; highest in time first
} smooth_axis_cut;

// Neighbouring axes that one tile holds whole, or one axis of several digits.
typedef struct {
    int first, last;
} smooth_group;

typedef struct {
    smooth_axis_cut axes[FFT_MAX_RANK];
    int group_count;
    smooth_group groups[FFT_MAX_RANK]; // in the order of their passes
    bool packed;               // the last axis is real, and transformed as half as many points
    int64_t frames, hop;       // of overlap-save; 1 and 0 without
    const smooth_kernel *line; // takes the whole problem; or NULL
} smooth_cut;

// The points that one block can hold.
int64_t smooth_tile_capacity(const tc_device_limits *limits);

tc_status smooth_cut_problem(const fft_problem *problem, bool in_place,
                             const tc_device_limits *limits, smooth_cut *cut);

// The batch axis that lies closer together than the transform's points on that side, or -1.
int fft_nearest_batch_axis(const fft_problem *problem, fft_io io);

#endif

// A task is a problem as the solvers rewrite it, until Cooley-Tukey can factor what is left.
#ifndef FFT_KERNELS_TASK_H
#define FFT_KERNELS_TASK_H

#include "fft/kernels/pass.h"

typedef struct {
    int64_t length; // of the transform
    int64_t size;   // of its FFT: half that for real pairs, more for a convolution; 0 until chosen
    bool chirped;   // by Bluestein's method
    int64_t delay;  // then, where the results start in its FFT
} fft_task_axis;

typedef struct {
    fft_action action; // FFT_TRANSFORM, FFT_CONVOLVE or FFT_PREPARE
    fft_kind kind;
    int rank;
    fft_task_axis axes[FFT_MAX_RANK];
    int64_t batch[FFT_BATCH_AXES];
    fft_view views[FFT_IO];
    bool in_place;
    bool overlaps; // its frames read what others write, so it cannot run in place

    fft_real_step real_step; // if pairs of real values on the last axis make its points
    int64_t real_length;     // of that axis, if the step takes all axes at once; else 0
    fft_kind real_factor;    // R2C or C2R, if its first factor is real; see solvers/real.c
    bool is_adjoint;         // its half spectrum has the window of solvers/adjoint.c
    float edge_gain;         // that the real step must give DC and Nyquist; 0 for none
    bool sorts_first;        // the first pass reverses the digits, not the last

    bool single;      // only FP32 arithmetic will do
    bool dynamic;     // something may lie outside FP16's range, on the way or at either side
    bool allows_half; // the caller does, even for FP32 input
    double gain;
    double scale; // as in fft_pass
    int sign;
    bool sums_power; // a tile may add up its frames' power, or two inputs' products

    fft_view filter; // whose batch axis 0 runs over the channels
    int64_t taps;
    fft_buffer spectrum;
    int channel_axis; // as in fft_pass

    int solver; // the next to see it
} fft_task;

// That have a filter each.
static inline int64_t fft_task_channels(const fft_task *task) {
    return task->channel_axis < 0 ? 1 : task->batch[task->channel_axis];
}

static inline int64_t fft_task_points(const fft_task *task) {
    int64_t points = 1;
    for (int axis = 0; axis < task->rank; axis++)
        points *= task->axes[axis].size;
    return points;
}

#endif

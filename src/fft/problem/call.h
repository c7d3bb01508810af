#ifndef FFT_PROBLEM_CALL_H
#define FFT_PROBLEM_CALL_H

#include "fft/problem/problem.h"

// One execution, already checked: `in` and `out` are the same or do not overlap.
typedef struct {
    const void *in;
    void *out;
    void *workspace; // aligned to 16; may be NULL when fft_transform_call_bytes is 0
    void *stream;
    const void *filter;  // if the problem has one
    void *overflow_flag; // NULL unless the problem flags overflow
    const float *window; // if the problem's frames take one from each call
    // NULL, or the problem with this call's frames, signal length and batch strides.
    const fft_problem *shortened;
    int64_t batch; // up to the planned count, in whole steps of the first batch axis
    double scale;
    bool inverse;
    bool is_followed; // of its last launch, as in tc_device_launch
} fft_call;

#endif

// The kernels that a user of cuFFT writes around its transforms, on the default stream. They count
// towards cuFFT's time, so they have to run near a copy's speed; --describe shows how near.
#ifndef BENCH_CUFFT_GLUE_H
#define BENCH_CUFFT_GLUE_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#include "bench/support/numbers.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { GLUE_AXES = 7 };

// It has fewer than 2^32 elements. A real array takes the real part of what it is given.
typedef struct {
    void *data;
    int format;
    bool interleaved;
    size_t plane; // numbers from a real part to its imaginary part, if planar
} glue_array;

// Index i of the target comes from index j = (i + shift) mod period of the source. The window and
// the time go by the index in the caller's array: j on load, and i on store.
typedef struct {
    unsigned length;
    unsigned from, to;      // strides, in elements
    unsigned shift, period; // without a period, j = i
    unsigned present;       // unless 0, the source is zero from this j on
    bool doubles;           // the bins of a half spectrum that stand for two
    const float *window;
    int time; // samples of the signal to a step
} glue_axis;

// What becomes of a time outside the signal.
typedef enum { NO_SIGNAL, LOAD_ZEROS, LOAD_MIRROR, STORE_NOTHING } glue_edge;

// to = (from - offset) × windows × scale, or its squared modulus.
typedef struct {
    glue_array from, to; // without data in `to`, it only sets the flag
    int count;
    glue_edge edge;
    glue_axis axes[GLUE_AXES]; // slowest first
    double offset, scale;
    int *overflow_flag;
    const void *response;            // glue_multiply's
    int first;                       // the time at index 0
    unsigned samples, sample_stride; // of the signal
    bool loads, power;
    bool divides;    // glue_overlap_add, by the sum of the window's squares
    bool conjugates; // the response
} glue;

typedef cudaError_t glue_kernel(const glue *work);

glue_kernel glue_move;
// In these two the last axes are a signal's frames and their values.
glue_kernel glue_sum_power; // adds to what the target holds
glue_kernel glue_overlap_add;
// In place, × response × scale. The axes are the dense [item][channel][frame][bin], and the
// response is [channel][bin] in the same format.
glue_kernel glue_multiply;

#ifdef __cplusplus
}
#endif

#endif

// A problem's data on the GPU, and the float64 result that every other is held against.
#ifndef BENCH_FFT_ARRAYS_H
#define BENCH_FFT_ARRAYS_H

#include "bench/fft/ours.h"

// Whatever is not a value is NaN, so that a stray read or a missing write fails the check.
typedef struct {
    test_job job;
    void *noise;     // what the input starts as
    void *in, *out;  // the same in place
    size_t bytes[2]; // of those two
    double *exact;   // laid out as the output is
} gpu_arrays;

gpu_arrays arrays_create(const test_job *job, const job_operands *operands);
// The same values and the same `exact`, with FP32 on both sides in place of FP16 or BF16.
gpu_arrays arrays_widened(const gpu_arrays *narrow);
// It leaves `exact` to the caller.
void arrays_destroy(const gpu_arrays *arrays);

// Before the call that is checked.
void arrays_reset(const gpu_arrays *arrays);
// The output's relative L2 error against `exact` × `gain`. NaN if a value is not finite.
double arrays_error(const gpu_arrays *arrays, double gain);

#endif

// A problem's data on the GPU, and the float64 result that every other is held against.
#ifndef BENCH_FFT_ARRAYS_H
#define BENCH_FFT_ARRAYS_H

#include "bench/fft/model_check.h"

// Whatever is not a value is NaN, so that a stray read or a missing write fails the check.
typedef struct {
    test_job job;
    void *noise;     // what the input starts as
    void *in, *out;  // the same in place
    size_t bytes[2]; // of those two
    double *exact;   // laid out as the output is; NULL if the job is spot-checked
    model_check spots;
} gpu_arrays;

// It fills the operands' arrays too.
gpu_arrays arrays_create(const test_job *job, const job_operands *operands);
// The same values and the same float64 result, with FP32 on both sides in place of FP16 or BF16.
gpu_arrays arrays_widened(const gpu_arrays *narrow);
// The first leaves the float64 result, which the second frees.
void arrays_destroy(const gpu_arrays *arrays);
void arrays_free_exact(const gpu_arrays *arrays);

// Before the call that is checked.
void arrays_reset(const gpu_arrays *arrays);
// The output's relative L2 error against `exact` × `gain`. Not finite if a value is not.
// A spot check takes a gain of 1.
double arrays_error(const gpu_arrays *arrays, double gain);

#endif

// Results held against the tests' float64 model, on the host.
#ifndef BENCH_FFT_MODEL_CHECK_H
#define BENCH_FFT_MODEL_CHECK_H

#include "bench/fft/ours.h"

// Whether bench/cufft has all of its options.
bool job_suits_cufft(const test_job *job);
// Whether some items stand for the batch, because cuFFT in FP64 cannot do the job or would not fit.
bool job_is_spot_checked(const test_job *job);

typedef struct {
    long long count;
    long long *items;      // of the batch
    double complex *exact; // their dense outputs
} model_check;

// Of every item, unless the job is spot-checked. The arrays are in the processor's memory.
model_check model_check_create(const test_job *job, const void *in, const job_operands *operands);
// That of the worst item, as job_error has it. `job` may have other formats than at first.
double model_check_error(const model_check *check, const test_job *job, const void *out);
void model_check_destroy(const model_check *check);

#endif

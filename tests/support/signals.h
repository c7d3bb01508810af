// Signals whose transforms are known. Points and bins are flat, row-major indices.
#ifndef TESTS_SUPPORT_SIGNALS_H
#define TESTS_SUPPORT_SIGNALS_H

#include "tests/reference/job_data.h"

// exp(2πi point·bin / n), over every axis.
double complex phasor(test_shape shape, size_t point, size_t bin);

// In FP16. Its forward transform is zero except at `bin`.
void write_tone(double complex *values, test_shape shape, size_t bin, double amplitude);
// For a job of one transform.
job_data job_tone(const test_job *job, size_t bin, double amplitude);

// A copy of the input `values`, for a job without a filter.
job_data job_data_from(const test_job *job, const double complex *values);

// Periodic, as for spectra. Free the result.
float *hann_times(double height, long long length);

#endif

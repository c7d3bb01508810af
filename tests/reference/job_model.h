// What a job must give, in float64: each option as a plain step around FFTW.
#ifndef TESTS_REFERENCE_JOB_MODEL_H
#define TESTS_REFERENCE_JOB_MODEL_H

#include "tests/reference/job_data.h"

// The output's dense values. Free the result.
double complex *job_model(const test_job *job, job_data data);
// Its last step, for values that were modelled without a logFloor.
void job_take_logarithm(const test_job *job, double complex *values);
// The gradient that the job's flag asks for, by direct sums. That of the result is the second
// input.
double complex *job_gradient_model(const test_job *job, job_data data);

#endif

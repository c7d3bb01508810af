// What a job must give, in float64: each option as a plain step around FFTW.
#ifndef TESTS_REFERENCE_JOB_MODEL_H
#define TESTS_REFERENCE_JOB_MODEL_H

#include "tests/reference/job_data.h"

// The output's dense values. Free the result.
double complex *job_model(const test_job *job, job_data data);

#endif

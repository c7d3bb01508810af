// One job through the public API, from planning to the checks on what it left in memory.
#ifndef TESTS_SUPPORT_JOB_H
#define TESTS_SUPPORT_JOB_H

#include "tests/reference/job_error.h"
#include "tests/reference/job_model.h"
#include "tests/support/samples.h"

// The caller's windows are gone when it returns.
tcfftHandle job_plan(const test_job *job, const void *filter, int *overflow_flag);
// Plans and executes. It checks guard zones and gaps, that the input and the filter are unchanged,
// and that the overflow flag agrees with the output. Free the result.
double complex *job_run(const test_job *job, job_data data);

// What the library promises for noise, and for a result whose energy is in a few values.
double job_bound(const test_job *job);
double job_tone_bound(const test_job *job);

void expect_job_within(const test_job *job, const double complex *result,
                       const double complex *expected, double bound);
// Runs the job, and holds it to `bound` against the model. Frees `data`.
void expect_job_right(const test_job *job, job_data data, double bound);
void expect_job_right_on_noise(const test_job *job);

#endif

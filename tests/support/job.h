// One job through the public API, from planning to the checks on what it left in memory.
#ifndef TESTS_SUPPORT_JOB_H
#define TESTS_SUPPORT_JOB_H

#include "tests/reference/job_error.h"
#include "tests/reference/job_model.h"
#include "tests/reference/random.h"
#include "tests/support/arrays.h"
#include "tests/support/job_kinds.h"

// With an automatic work area. The caller's windows are gone when it returns.
tcfftHandle job_plan(const test_job *job, const void *filter, int *overflow_flag);
int job_passes(const test_job *job);
size_t job_workspace(const test_job *job);
tcfftDataType job_data_type(const test_job *job, test_side side);

// Plans and executes, with guards around the work area too.
void job_execute(const job_arrays *arrays);
// The same on arrays of its own. It checks guard zones and gaps, that the input and the filter are
// unchanged, and that the overflow flag agrees with the output. Free the result.
double complex *job_run(const test_job *job, job_data data);
// Just tcfftExec, in the job's direction.
tcfftResult arrays_exec(tcfftHandle plan, const job_arrays *arrays);

// What the library promises for noise.
double job_bound(const test_job *job);
// For noise at an ordinary level: in half precision no more than that, and tight enough for a
// doubled error to fail.
double job_noise_bound(const test_job *job);
// For a result whose energy is in a few values, so that their roundings do not average out.
double job_tone_bound(const test_job *job);

// A 16-bit result of FP32 arithmetic must also be as good as `expected` rounded once.
void expect_job_within(const test_job *job, const double complex *result,
                       const double complex *expected, double bound);
// Holds `result` to the model. Frees it and `data`.
void expect_modelled(const test_job *job, job_data data, double complex *result, double bound);
// Runs the job, and holds it to `bound`. Then frees `data`.
void expect_job_gives(const test_job *job, job_data data, const double complex *expected,
                      double bound);
// Likewise against the model.
void expect_job_right(const test_job *job, job_data data, double bound);
void expect_job_right_on_noise(const test_job *job);
// Likewise for `count` variants from `first` on.
void expect_variants_right_on_noise(test_job job, int first, int count);
// For a job with a flag for a gradient. It frees `data`.
void expect_gradient_right(const test_job *job, job_data data);
// For a test that executed by itself, on the noise that the arrays were given.
void expect_arrays_right(const job_arrays *arrays);
// Runs the job again.
void expect_same_bits(const test_job *job, job_data data, const double complex *earlier);
// For TCFFT_OUT_OF_PLACE_ONLY: with powers of two, a plan needs room for counters at most.
void expect_little_workspace(const test_job *job);

#endif

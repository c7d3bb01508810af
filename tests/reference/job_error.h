// The error of a job's result, and the bounds that docs/api.md promises for it.
#ifndef TESTS_REFERENCE_JOB_ERROR_H
#define TESTS_REFERENCE_JOB_ERROR_H

#include "tests/reference/job_spec.h"

// For noise. The plan's `passes` over memory matter only for a BF16 output.
double job_promised_bound(const test_job *job, int passes);
// That count, from the text of tcfftDescribe; 0 if it has none.
int described_passes(const char *description);
// In half precision, for an FP16 or FP32 output, with any option and of a pure tone too.
double job_fp16_bound(const test_job *job);
// Likewise in FP32 arithmetic, before the result is rounded to a 16-bit format.
double job_fp32_bound(const test_job *job);
// The most that this rounding adds, above the subnormals. It is 0 for an FP32 output.
double job_worst_rounding(const test_job *job);

// The relative L2 error. It is infinite if any value is not finite, so that every bound rejects it.
double relative_error(const double complex *result, const double complex *expected, size_t count);
// That of the worst batch item, so that one bad row cannot hide among good ones. Short items are
// judged in runs of at least 4096 values, below which the measure is noisy, and power by its root.
// A cross-spectrum, as a product too, has half its error. An int8 has what its rounding does not
// explain.
double job_error(const test_job *job, const double complex *result, const double complex *expected);
// That of `expected` in the output's format, which no result can beat.
double job_least_error(const test_job *job, const double complex *expected);

#endif

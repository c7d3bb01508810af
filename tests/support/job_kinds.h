// Jobs without options, in each kind and placement.
#ifndef TESTS_SUPPORT_JOB_KINDS_H
#define TESTS_SUPPORT_JOB_KINDS_H

#include "tests/reference/job_spec.h"

// Each type in each format.
enum { C2C_FP16, R2C_FP16, C2R_FP16, C2C_BF16, R2C_BF16, C2R_BF16, JOB_KINDS };
test_job job_of_kind(int kind, test_shape shape, long long batch);
// A C2C_FP16.
test_job job_of(test_shape shape, long long batch);
// A convolution of two rows in each of two channels, whose taps have a gain of about 1.
test_job channel_filter_job(tcfftType type, long long length, long long taps, tcfftMode mode,
                            tcfftFormat format);

// On both sides.
test_job in_fp32(test_job job);
test_job with_precision(test_job job, tcfftPrecision precision);

enum { OUT_OF_PLACE, IN_PLACE, OUT_OF_PLACE_ONLY, PLACEMENTS };
test_job with_placement(test_job job, int placement);

// The ways to run a shape: both directions, every placement, and odd offsets on either side.
// The even ones are forward. Any three in a row have every placement.
enum { JOB_VARIANTS = 6 };
test_job with_variant(test_job job, int variant);

// Interleaves each `columns` transforms, as the columns of a matrix; the job's batch counts
// matrices. A real transform then runs out of place, as its last axis is not dense.
test_job along_columns(test_job job, long long columns);

#endif

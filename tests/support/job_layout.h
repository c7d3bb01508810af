// Random batches, strides, planes, offsets and placements for a job.
#ifndef TESTS_SUPPORT_JOB_LAYOUT_H
#define TESTS_SUPPORT_JOB_LAYOUT_H

#include "tests/reference/job_spec.h"
#include "tests/reference/random.h"

// Spreads at least `wanted` items over the batch's axes. Once in `chances` the plan has more.
void draw_batch_axes(test_random *random, test_job *job, long long wanted, int chances);
// The field that holds the stride of one of the side's `count` dimensions.
long long *stride_field(test_job *job, test_side side, int dimension, int count);
// For a job that has everything else, in the default layout.
void draw_job_layout(test_random *random, test_job *job);

#endif

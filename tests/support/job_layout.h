// Random strides, planes, offsets and placements for a job.
#ifndef TESTS_SUPPORT_JOB_LAYOUT_H
#define TESTS_SUPPORT_JOB_LAYOUT_H

#include "tests/reference/job_spec.h"
#include "tests/reference/random.h"

// For a job that has everything else, in the default layout.
void draw_job_layout(test_random *random, test_job *job);

#endif

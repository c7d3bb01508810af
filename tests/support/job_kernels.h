// Jobs that are meant to reach one kernel.
#ifndef TESTS_SUPPORT_JOB_KERNELS_H
#define TESTS_SUPPORT_JOB_KERNELS_H

#include "tests/support/job.h"

// Whether its plan for a call out of place names a kernel that starts with `kind`.
bool job_uses(const test_job *job, const char *kind);
// Its plan names a kernel that starts with `kind` and, unless that is 0, has that `length`.
void expect_job_right_by(test_job job, const char *kind, long long length);
// The two plans have the same launches and passes.
void expect_same_kernels(const test_job *job, const test_job *other);

#endif

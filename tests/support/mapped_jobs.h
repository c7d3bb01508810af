// Complex powers of two with the formats and options that the mapped kernels take.
#ifndef TESTS_SUPPORT_MAPPED_JOBS_H
#define TESTS_SUPPORT_MAPPED_JOBS_H

#include "tests/support/job.h"

typedef enum {
    MAPPED_BYTES,
    MAPPED_WIDE,
    MAPPED_WINDOW,
    MAPPED_PADDING,
    MAPPED_CROP,
    MAPPED_SHIFTS,
    MAPPED_PLANES,
    MAPPED_WIDE_PLANES,
    MAPPED_POWER,
    MAPPED_FLAG,
    MAPPED_RAGGED, // vectors that padding and a crop cut
    MAPPED_MIX,
    MAPPED_OPTIONS
} mapped_option;

// With several tiles, of which the last may be ragged.
test_job mapped_job(test_shape shape, mapped_option option);
// Whether its plan is one mapped kernel.
bool job_is_mapped(const test_job *job);

#endif

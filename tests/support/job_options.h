// Gives a transform of any kind one format or option, on each axis that can have it.
#ifndef TESTS_SUPPORT_JOB_OPTIONS_H
#define TESTS_SUPPORT_JOB_OPTIONS_H

#include "tests/support/job.h"

enum {
    WITH_BYTES,
    WITH_SHORTS,
    WITH_BFLOATS,
    WITH_WIDE,
    WITH_WINDOW,
    WITH_OUT_WINDOW,
    WITH_PAD,
    WITH_CROP,
    WITH_SHIFTS,
    WITH_PLANES,
    WITH_POWER,
    WITH_FLAG,
    JOB_OPTIONS
};

// Of up to 2^21 values, and different on each axis.
const float *window_for(int axis);
// Padding and a crop leave at least half, and are drawn.
void add_option(test_random *random, test_job *job, int option);

#endif

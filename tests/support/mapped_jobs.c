#include "tests/support/mapped_jobs.h"

#include <math.h>
#include <string.h>

#include "tests/support/job_options.h"
#include "tests/support/suites.h"

enum { TILE_POINTS = 4096 };

static void set_axis(tcfftProblem *problem, int axis, mapped_option option) {
    const long long length = problem->n[axis];
    const bool is_last = axis == problem->rank - 1;
    if (option == MAPPED_WINDOW || option == MAPPED_RAGGED || option == MAPPED_MIX)
        problem->inputWindow[axis] = window_for(axis);
    if (option == MAPPED_PADDING || option == MAPPED_MIX)
        problem->inputLength[axis] = is_last ? length / 2 : length - 3;
    if (option == MAPPED_CROP || option == MAPPED_MIX) {
        problem->outputStart[axis] = is_last ? 4 : 3;
        problem->outputLength[axis] = length / 2;
        problem->outputWindow[axis] = option == MAPPED_MIX ? window_for(axis) : NULL;
    }
    if (option == MAPPED_RAGGED) {
        problem->inputLength[axis] = length - 3;
        problem->outputLength[axis] = length - 2;
    }
}

test_job mapped_job(test_shape shape, mapped_option option) {
    const long long points = (long long)shape_points(shape);
    test_job job = {.problem = {.rank = shape.rank,
                                .batchRank = 1,
                                .batch = {2LL * TILE_POINTS / points + (points > 1 << 17 ? 1 : 3)}},
                    .scale = 1 / sqrt((double)points),
                    .watches_overflow = option == MAPPED_FLAG || option == MAPPED_MIX};
    tcfftProblem *problem = &job.problem;
    const unsigned planes = TCFFT_PLANAR_INPUT | TCFFT_PLANAR_OUTPUT;
    const unsigned shifts = TCFFT_IFFTSHIFT_INPUT | TCFFT_FFTSHIFT_OUTPUT;
    static const tcfftFormat formats[MAPPED_OPTIONS][2] = {
        [MAPPED_BYTES] = {TCFFT_UINT8, TCFFT_FP16},
        [MAPPED_WIDE] = {TCFFT_FP16, TCFFT_FP32},
        [MAPPED_CROP] = {TCFFT_BF16, TCFFT_BF16},
        [MAPPED_WIDE_PLANES] = {TCFFT_INT16, TCFFT_FP32},
        [MAPPED_POWER] = {TCFFT_INT8, TCFFT_FP32},
        [MAPPED_RAGGED] = {TCFFT_UINT8, TCFFT_FP16},
        [MAPPED_MIX] = {TCFFT_INT16, TCFFT_FP32}};
    problem->inputFormat = formats[option][INPUT_SIDE];
    problem->outputFormat = formats[option][OUTPUT_SIDE];
    problem->inputOffset = problem->inputFormat == TCFFT_UINT8 ? 127.5
                           : option == MAPPED_MIX              ? -100
                                                               : 0;
    problem->flags = option == MAPPED_PLANES || option == MAPPED_WIDE_PLANES ? planes
                     : option == MAPPED_SHIFTS || option == MAPPED_MIX       ? shifts
                     : option == MAPPED_POWER                                ? TCFFT_POWER
                                                                             : 0;
    for (int axis = 0; axis < shape.rank; axis++) {
        problem->n[axis] = shape.n[axis];
        set_axis(problem, axis, option);
    }
    // Rows keep their whole pitch, and so their alignment.
    long long stride = 1;
    for (int axis = shape.rank - 1; axis >= 0 && option == MAPPED_RAGGED;
         stride *= shape.n[axis--]) {
        problem->inputStride[axis] = problem->outputStride[axis] = stride;
        problem->inputBatchStride[0] = problem->outputBatchStride[0] = points;
    }
    return job;
}

bool job_is_mapped(const test_job *job) {
    static int never_set;
    char text[2048];
    tcfftHandle plan = job_plan(job, NULL, job->watches_overflow ? &never_set : NULL);
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    SUCCEEDS(tcfftDestroy(plan));
    return strstr(text, "_mapped,") && !strstr(text, "kernel 2");
}

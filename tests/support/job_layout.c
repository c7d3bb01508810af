#include "tests/support/job_layout.h"

#include <string.h>

void draw_batch_axes(test_random *random, test_job *job, long long wanted, int chances) {
    tcfftProblem *p = &job->problem;
    long long faster = 1;
    for (int axis = p->batchRank - 1; axis > 0; axis--) {
        p->batch[axis] = random_count(random, wanted / faster);
        faster *= p->batch[axis];
    }
    if (p->batchRank)
        p->batch[0] = (wanted + faster - 1) / faster;
    if (p->batchRank && one_in(random, chances)) {
        job->batch = p->batch[0] * faster;
        p->batch[0] += random_count(random, p->batch[0]);
    }
}

long long *stride_field(test_job *job, test_side side, int dimension, int count) {
    tcfftProblem *p = &job->problem;
    int axis = dimension - (count - job_rank(job));
    if (dimension < p->batchRank)
        return &(side == INPUT_SIDE ? p->inputBatchStride : p->outputBatchStride)[dimension];
    return axis < 0 ? &p->frameStride
                    : &(side == INPUT_SIDE ? p->inputStride : p->outputStride)[axis];
}

// Nests the dimensions in any order, with gaps. The planes of a planar side are one more, or else
// the second follows the first.
static void draw_strides(test_random *random, test_job *job, test_side which) {
    job_side side = job_side_of(job, which);
    int order[JOB_DIMENSIONS] = {0};
    bool shuffles = one_in(random, 2);
    for (int i = 0; i < side.count; i++) {
        int other = shuffles ? random_below(random, i + 1) : i;
        order[i] = order[other];
        order[other] = side.count - 1 - i;
    }
    bool planar = job_has(job, which == INPUT_SIDE ? TCFFT_PLANAR_INPUT : TCFFT_PLANAR_OUTPUT);
    int plane_before = planar ? random_below(random, 2 * side.count) : -1;
    long long stride = one_in(random, 5) ? 2 : 1;
    for (int i = 0; i < side.count; i++) {
        if (i == plane_before) {
            *(which == INPUT_SIDE ? &job->problem.inputPlane : &job->problem.outputPlane) = stride;
            stride *= 2;
        }
        *stride_field(job, which, order[i], side.count) = stride;
        stride *= side.length[order[i]];
        if (one_in(random, 3))
            stride = one_in(random, 2) ? stride + 1 : (stride + 7) / 8 * 8;
    }
}

static bool may_run_in_place(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++)
        if (shape_points(job_kept_shape(job, side)) != shape_points(job_whole_shape(job, side)))
            return false;
    return !p->hop && p->mode == TCFFT_CIRCULAR &&
           !job_has(job, TCFFT_POWER | TCFFT_DATA_GRADIENT | TCFFT_FILTER_GRADIENT) &&
           p->inputFormat != TCFFT_INT4 &&
           format_bytes(p->inputFormat) == format_bytes(p->outputFormat) &&
           job_has(job, TCFFT_PLANAR_INPUT) == job_has(job, TCFFT_PLANAR_OUTPUT);
}

static void draw_shared_strides(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    draw_strides(random, job, INPUT_SIDE);
    memcpy(p->outputStride, p->inputStride, sizeof p->inputStride);
    memcpy(p->outputBatchStride, p->inputBatchStride, sizeof p->inputBatchStride);
    p->outputPlane = p->inputPlane;
}

void draw_job_layout(test_random *random, test_job *job) {
    job->in_place = may_run_in_place(job) && !one_in(random, 4);
    bool sides_alike = job_is_real(job, INPUT_SIDE) == job_is_real(job, OUTPUT_SIDE);
    if (job->in_place && sides_alike && one_in(random, 2))
        draw_shared_strides(random, job);
    if (!job->in_place && one_in(random, 4))
        job->problem.flags |= TCFFT_OUT_OF_PLACE_ONLY;
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++) {
        if (!job->in_place && one_in(random, 3))
            draw_strides(random, job, side);
        job->offset[side] = one_in(random, 2) ? 0 : random_between(random, 1, 9);
    }
}

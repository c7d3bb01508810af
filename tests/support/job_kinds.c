#include "tests/support/job_kinds.h"

#include <math.h>

test_job job_of_kind(int kind, test_shape shape, long long batch) {
    static const tcfftType types[] = {TCFFT_C2C, TCFFT_R2C, TCFFT_C2R};
    tcfftFormat format = kind < C2C_BF16 ? TCFFT_FP16 : TCFFT_BF16;
    return (test_job){.problem = {.rank = shape.rank,
                                  .n = {shape.n[0], shape.n[1], shape.n[2]},
                                  .batchRank = 1,
                                  .batch = {batch},
                                  .type = types[kind % C2C_BF16],
                                  .inputFormat = format,
                                  .outputFormat = format}};
}

test_job job_of(test_shape shape, long long batch) {
    return job_of_kind(C2C_FP16, shape, batch);
}

test_job channel_filter_job(tcfftType type, long long length, long long taps, tcfftMode mode,
                            tcfftFormat format) {
    return (test_job){.problem = {.n = {length},
                                  .type = type,
                                  .batchRank = 2,
                                  .batch = {2, 2},
                                  .inputFormat = format,
                                  .outputFormat = format,
                                  .operation = TCFFT_CONVOLVE,
                                  .mode = mode,
                                  .filterLength = {taps},
                                  .filterFormat = format,
                                  .flags = TCFFT_FILTER_PER_CHANNEL},
                      .scale = 1 / sqrt((double)taps)};
}

test_job in_fp32(test_job job) {
    job.problem.inputFormat = job.problem.outputFormat = TCFFT_FP32;
    return job;
}

test_job with_precision(test_job job, tcfftPrecision precision) {
    job.problem.precision = precision;
    return job;
}

test_job with_placement(test_job job, int placement) {
    job.in_place = placement == IN_PLACE;
    job.problem.flags &= ~(unsigned)TCFFT_OUT_OF_PLACE_ONLY;
    job.problem.flags |= placement == OUT_OF_PLACE_ONLY ? TCFFT_OUT_OF_PLACE_ONLY : 0;
    return job;
}

test_job with_variant(test_job job, int variant) {
    static const int offsets[JOB_VARIANTS][2] = {{0, 0}, {0, 0}, {1, 0}, {0, 3}, {1, 0}, {4, 2}};
    job.inverse = variant % 2;
    job.offset[INPUT_SIDE] = offsets[variant % JOB_VARIANTS][INPUT_SIDE];
    job.offset[OUTPUT_SIDE] = offsets[variant % JOB_VARIANTS][OUTPUT_SIDE];
    return with_placement(job, variant % PLACEMENTS);
}

test_job along_columns(test_job job, long long columns) {
    tcfftProblem *p = &job.problem;
    p->batchRank = 2;
    p->batch[1] = columns;
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++) {
        test_shape shape = job_kept_shape(&job, side);
        long long *batch_strides = side == INPUT_SIDE ? p->inputBatchStride : p->outputBatchStride;
        long long stride = columns;
        for (int axis = shape.rank - 1; axis >= 0; axis--) {
            (side == INPUT_SIDE ? p->inputStride : p->outputStride)[axis] = stride;
            stride *= shape.n[axis];
        }
        batch_strides[0] = stride;
        batch_strides[1] = 1;
    }
    job.in_place &= p->type == TCFFT_C2C;
    return job;
}

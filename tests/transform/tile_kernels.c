// Some plan chooses each of the mixed-radix kernels that work on a tile, and it is right.
#include <math.h>

#include "tests/support/backend.h"
#include "tests/support/job_draw.h"
#include "tests/support/job_kernels.h"
#include "tests/support/job_options.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

enum { POWERS = 7 };

static test_job rows_of(long long length) {
    return (test_job){.problem = {.n = {length}, .batchRank = 1, .batch = {20000 / length + 3}},
                      .scale = 1 / sqrt((double)length)};
}

// A stride keeps the convolvers away.
static test_job filtered_rows_of(long long length) {
    test_job job = rows_of(length);
    job.problem.operation = TCFFT_CONVOLVE;
    job.problem.inputStride[0] = 2;
    job.problem.inputBatchStride[0] = 2 * length;
    return job;
}

static test_job widened_rows_of(long long length) {
    test_job job = rows_of(length);
    job.problem.outputFormat = TCFFT_FP32;
    return job;
}

// A stride keeps the spectrometers away.
static test_job summed_frames_of(long long length) {
    return (test_job){.problem = {.n = {length},
                                  .inputStride = {2},
                                  .hop = length / 2,
                                  .signalLength = 10000 + 2 * length,
                                  .outputFormat = TCFFT_FP32,
                                  .flags = TCFFT_POWER | TCFFT_SUM_FRAMES},
                      .scale = 1 / sqrt((double)length)};
}

LOOP_TEST(popular_lengths_have_their_own, 0, POPULAR_LENGTHS) {
    expect_job_right_by(rows_of(popular_length(_i)), "smooth", popular_length(_i));
}

LOOP_TEST(powers_of_two_have_their_own_for_filters_and_options, 0, POWERS) {
    const long long length = 256 << _i;
    expect_job_right_by(filtered_rows_of(length), "filter", length);
    expect_job_right_by(summed_frames_of(length), "fused", length);
}

TEST(other_lengths_take_the_table_driven_ones) {
    expect_job_right_by(rows_of(143), "smooth_to16", 0);
    expect_job_right_by(rows_of(391), "smooth_to24", 0);
    expect_job_right_by(rows_of(899), "smooth_to32", 0);
    expect_job_right_by(filtered_rows_of(143), "filter_to16", 0);
    expect_job_right_by(filtered_rows_of(391), "filter_to24", 0);
    expect_job_right_by(filtered_rows_of(899), "filter_to32", 0);
    expect_job_right_by(widened_rows_of(143), "mapped_to16", 0);
    expect_job_right_by(widened_rows_of(391), "mapped_to24", 0);
    expect_job_right_by(widened_rows_of(899), "mapped_to32", 0);
    expect_job_right_by(summed_frames_of(899), "fused_to32", 0);
}

// In one tile and in two passes, with an odd real factor and an even one.
LOOP_TEST(they_take_every_kind_and_option, 0, JOB_OPTIONS) {
    static const test_shape shapes[] = {{2, {15, 14}}, {1, {1125}}, {2, {300, 405}}, {1, {120000}}};
    test_random random = {(uint64_t)_i};
    for (int i = 0; i < COUNT(shapes); i++) {
        const int kind = (_i + i) % (C2R_FP16 + 1);
        test_job job = with_placement(job_of_kind(kind, shapes[i], 2), OUT_OF_PLACE_ONLY);
        job.unguarded = backend_is_gpu();
        if (_i < 3)
            expect_job_right_by(job, "smooth_to", 0);
        add_option(&random, &job, _i);
        expect_drawn_job_right(&random, job);
    }
}

void add_tile_kernel_tests(TCase *tests) {
    add_file_tests(tests);
}

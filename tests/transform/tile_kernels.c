// Some plan chooses each of the mixed-radix kernels that work on a tile, and it is right.
#include <math.h>

#include "tests/support/job_kernels.h"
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

LOOP_TEST(popular_lengths_have_their_own, 0, POPULAR_LENGTHS) {
    expect_job_right_by(rows_of(popular_length(_i)), "smooth", popular_length(_i));
}

LOOP_TEST(powers_of_two_have_their_own_for_filters_and_options, 0, POWERS) {
    const long long length = 256 << _i;
    expect_job_right_by(filtered_rows_of(length), "filter", length);
    test_job real = widened_rows_of(2 * length); // complex rows take a mapped kernel
    real.problem.type = TCFFT_R2C;
    expect_job_right_by(real, "fused", length);
}

TEST(other_lengths_take_the_table_driven_ones) {
    expect_job_right_by(rows_of(143), "smooth_to16", 0);
    expect_job_right_by(rows_of(391), "smooth_to24", 0);
    expect_job_right_by(rows_of(899), "smooth_to32", 0);
    expect_job_right_by(filtered_rows_of(143), "filter_to16", 0);
    expect_job_right_by(filtered_rows_of(391), "filter_to24", 0);
    expect_job_right_by(filtered_rows_of(899), "filter_to32", 0);
    expect_job_right_by(widened_rows_of(899), "fused_to32", 0);
}

void add_tile_kernel_tests(TCase *tests) {
    add_file_tests(tests);
}

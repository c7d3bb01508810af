// Complex powers of two: batches that fill the GPU many times over, and every large shape.
#include <stdlib.h>

#include "tests/gpu/gpu.h"
#include "tests/gpu/resident.h"
#include "tests/support/shapes.h"

// Three and a bit times the largest workspace, so that in place it is reused, at last in part.
enum { BATCH_POINTS = 54000000 };

START_TEST(large_1d_batches_match_float64) {
    test_shape shape = {1, {1LL << _i}};
    expect_variants_right(job_of(shape, odd_batch(shape, BATCH_POINTS)), 0, JOB_VARIANTS);
}
END_TEST

static const test_shape planes[] = {
    {2, {2, 2}},     {2, {16, 16}},     {2, {8, 512}},   {2, {64, 64}},   {2, {128, 128}},
    {2, {256, 256}}, {2, {512, 256}},   {2, {512, 512}}, {2, {2, 65536}}, {2, {65536, 2}},
    {2, {4096, 64}}, {2, {1024, 1024}}, {2, {32768, 64}}};

START_TEST(large_2d_batches_match_float64) {
    expect_variants_right(job_of(planes[_i], odd_batch(planes[_i], BATCH_POINTS)), 0, JOB_VARIANTS);
}
END_TEST

// HazyResearch/flash-fft-conv 27.
START_TEST(offsets_pass_2_to_the_31) {
    const size_t length = 4096;
    test_job job = with_placement(job_of((test_shape){1, {(long long)length}}, 560000), IN_PLACE);
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    CUDA_OK(cudaMemGetInfo(&free_bytes, &total_bytes));
    if (free_bytes < 2 * job_values(&job, INPUT_SIDE) * POINT_BYTES) {
        report_skip("a batch past 2^31 points", "the GPU has too little free memory");
        return;
    }
    job_arrays arrays = arrays_create(&job);
    CUDA_OK(gpu_write_tones(whole_buffer(arrays.in, TCFFT_FP16), length, 0, 1));
    job_execute(&arrays);

    const size_t rows[] = {0, 262143, 262144, 524287, 524288, 524289, 559999};
    double complex *expected = test_allocate(length, sizeof *expected);
    for (int i = 0; i < COUNT(rows); i++) {
        job_arrays one = {.job = job_of(job_shape(&job), 1),
                          .out = {.bytes = length * POINT_BYTES}};
        one.out.data = arrays.out.data + rows[i] * one.out.bytes;
        double complex *row = arrays_read_output(&one);
        expected[rows[i] % length] = (double)length;
        double error = relative_error(row, expected, length);
        REQUIRE(error <= job_tone_bound(&job), "row %zu has an error of %.3g", rows[i], error);
        expected[rows[i] % length] = 0;
        free(row);
    }
    free(expected);
    arrays_destroy(&arrays);
}
END_TEST

void add_large_batch_tests(TCase *tests) {
    tcase_add_loop_test(tests, large_1d_batches_match_float64, 1, 26);
    tcase_add_loop_test(tests, large_2d_batches_match_float64, 0, COUNT(planes));
    tcase_add_test(tests, offsets_pass_2_to_the_31);
}

// Three variants have both directions, every placement and an odd offset; 1D gets all six.
START_TEST(every_large_shape_matches_float64) {
    test_shape shape = shape_at(_i);
    long long batch = shape_points(shape) <= 1 << 23 ? 3 : 1;
    expect_variants_right(job_of(shape, batch), _i % JOB_VARIANTS,
                          shape.rank == 1 ? JOB_VARIANTS : 3);
}
END_TEST

void add_large_shape_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_large_shape_matches_float64, shapes_up_to(20),
                        shapes_up_to(27));
}

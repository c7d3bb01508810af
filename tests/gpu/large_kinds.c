// Real, 3D and BF16 transforms that are large, or come in batches that fill the GPU.
#include "tests/gpu/gpu.h"
#include "tests/gpu/resident.h"
#include "tests/support/levels.h"
#include "tests/support/shapes.h"

// The planner picks other kernels above 2^23 points in all, so shapes run on both sides of that.
enum { LARGEST_LOG2 = 27, FEW_POINTS = 1 << 18, MANY_POINTS = 20000000, FEW_BELOW_LOG2 = 23 };

// Three variants in a row have every placement, and `turn` moves them along from test to test.
static void check_kind(int kind, test_shape shape, int turn) {
    test_job job = job_of_kind(kind, shape, odd_batch(shape, MANY_POINTS));
    job.scale = 0.5; // keeps the peaks of the longest transforms well inside FP16's range
    expect_variants_right(job, turn, 3);
    size_t points = shape_points(shape);
    if (points > 1 << 16 && points <= 1 << FEW_BELOW_LOG2) {
        job.problem.batch[0] = odd_batch(shape, FEW_POINTS);
        expect_variants_right(job, turn + 3, 3);
    }
}

static void check_real(test_shape shape, int turn) {
    check_kind(R2C_FP16, shape, turn);
    check_kind(C2R_FP16, shape, turn + 1);
}

// A few shapes of each size from 2^`rank` points on.
enum { SAMPLES_A_SIZE = 3 };

static int sampled_shapes(int rank) {
    return SAMPLES_A_SIZE * (LARGEST_LOG2 - rank + 1);
}

static test_shape sampled_shape(int rank, int index, uint64_t salt) {
    test_random random = {salt << 32 | (uint64_t)index};
    return random_shape(&random, rank, rank + index / SAMPLES_A_SIZE);
}

static test_shape regular_shape(int rank, int log2_side) {
    test_shape shape = {.rank = rank};
    for (int axis = 0; axis < rank; axis++)
        shape.n[axis] = 1LL << log2_side;
    return shape;
}

START_TEST(every_real_length_matches_float64) {
    check_real(regular_shape(1, _i), 0);
    check_real(regular_shape(1, _i), 3);
}
END_TEST

START_TEST(real_squares_match_float64) {
    check_real(regular_shape(2, _i), _i);
}
END_TEST

START_TEST(sampled_real_planes_match_float64) {
    check_real(sampled_shape(2, _i, 1), _i);
}
END_TEST

static void check_loud_tone(int kind, test_shape shape) {
    test_job job = job_of_kind(kind, shape, 1);
    job.scale = 1 / (double)shape_points(shape);
    expect_tones_right(&job, loud_level(job.problem.inputFormat));
}

static const test_shape loud_shapes[] = {
    {1, {1 << 22}}, {1, {1 << 27}}, {2, {8192, 8192}}, {2, {1 << 24, 4}}, {3, {512, 512, 512}}};

// A C2R transform gathers all of this input into a peak or two, as R2C does a cosine.
START_TEST(a_loud_tone_fills_the_range_in_every_kind) {
    for (int kind = 0; kind < JOB_KINDS; kind++)
        check_loud_tone(kind, loud_shapes[_i]);
}
END_TEST

static const test_shape loud_complex_shapes[] = {
    {1, {1 << 24}}, {2, {8192, 16384}}, {1, {14348907}}, {1, {16777259}}, {2, {3001, 3000}}};

START_TEST(a_loud_complex_tone_fills_the_range) {
    check_loud_tone(C2C_FP16, loud_complex_shapes[_i]);
}
END_TEST

START_TEST(cubes_match_float64) {
    for (int kind = 0; kind < JOB_KINDS; kind++)
        check_kind(kind, regular_shape(3, _i), _i + kind);
}
END_TEST

START_TEST(sampled_volumes_match_float64) {
    check_kind(C2C_FP16 + _i % SAMPLES_A_SIZE, sampled_shape(3, _i, 2), _i / SAMPLES_A_SIZE);
}
END_TEST

START_TEST(every_bf16_length_matches_float64) {
    for (int kind = C2C_BF16; kind <= C2R_BF16; kind++)
        check_kind(kind, regular_shape(1, _i), _i + kind);
}
END_TEST

START_TEST(sampled_bf16_shapes_match_float64) {
    int kind = C2C_BF16 + _i % SAMPLES_A_SIZE;
    int rank = 2 + _i % 2;
    check_kind(kind, sampled_shape(rank, _i, 3), _i / SAMPLES_A_SIZE);
}
END_TEST

void add_large_real_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_real_length_matches_float64, 1, LARGEST_LOG2 + 1);
    tcase_add_loop_test(tests, real_squares_match_float64, 1, LARGEST_LOG2 / 2 + 1);
    tcase_add_loop_test(tests, sampled_real_planes_match_float64, 0, sampled_shapes(2));
    tcase_add_loop_test(tests, a_loud_tone_fills_the_range_in_every_kind, 0, COUNT(loud_shapes));
    tcase_add_loop_test(tests, a_loud_complex_tone_fills_the_range, 0, COUNT(loud_complex_shapes));
}

void add_large_volume_tests(TCase *tests) {
    tcase_add_loop_test(tests, cubes_match_float64, 1, LARGEST_LOG2 / 3 + 1);
    tcase_add_loop_test(tests, sampled_volumes_match_float64, 0, sampled_shapes(3));
}

void add_large_bf16_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_bf16_length_matches_float64, 1, LARGEST_LOG2 + 1);
    tcase_add_loop_test(tests, sampled_bf16_shapes_match_float64, 0, sampled_shapes(3));
}

// Random data in real, BF16 and 3D transforms, against FFTW. Larger shapes are in tests/gpu.
#include "tests/support/backend.h"
#include "tests/support/job.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

enum { PLANE_LOG2 = 16, VOLUME_LOG2 = 12, SAMPLED_LOG2 = 20, ALL_VARIANTS_LOG2 = 12 };

// The emulator is slow, so most shapes get one variant in place and one out of place, which `turn`
// changes from test to test.
static void check_kind(int kind, test_shape shape, int turn) {
    static const int first_of_two[] = {0, 1, 3, 4};
    bool is_ragged = backend_is_gpu() || (shape.rank < 3 && shape_points(shape) <= 1 << PLANE_LOG2);
    test_job job =
        job_of_kind(kind, shape, is_ragged ? ragged_batch(shape) : odd_batch(shape, 5000));
    if (backend_is_gpu() || (shape.rank == 1 && shape_points(shape) <= 1 << ALL_VARIANTS_LOG2))
        expect_variants_right_on_noise(job, 0, JOB_VARIANTS);
    else
        expect_variants_right_on_noise(job, first_of_two[turn % COUNT(first_of_two)], 2);
}

START_TEST(every_real_shape_matches_fftw) {
    check_kind(R2C_FP16, shape_at(_i), _i);
    check_kind(C2R_FP16, shape_at(_i), _i);
}
END_TEST

START_TEST(every_volume_matches_fftw) {
    for (int kind = C2C_FP16; kind <= C2R_FP16; kind++)
        check_kind(kind, volume_at(_i), _i + kind);
}
END_TEST

// Each size in each rank, and in one kind of each format; the kinds take turns.
START_TEST(sampled_shapes_match_fftw) {
    test_random random = {(uint64_t)_i};
    int rank = 1 + _i % 3;
    int log2_points = 1 + _i / 3;
    int kind = (log2_points + rank) % 3;
    check_kind(C2C_BF16 + kind, random_shape(&random, rank, log2_points), _i / 3);
    if (log2_points > (rank == 3 ? VOLUME_LOG2 : PLANE_LOG2))
        check_kind(rank == 3 ? kind : R2C_FP16 + log2_points % 2,
                   random_shape(&random, rank, log2_points), _i / 3);
}
END_TEST

START_TEST(every_bf16_length_matches_fftw) {
    for (int kind = C2C_BF16; kind <= C2R_BF16; kind++)
        check_kind(kind, (test_shape){1, {1LL << _i}}, _i + kind);
}
END_TEST

START_TEST(cubes_match_fftw) {
    for (int kind = 0; kind < JOB_KINDS; kind++)
        check_kind(kind, (test_shape){3, {1LL << _i, 1LL << _i, 1LL << _i}}, kind);
}
END_TEST

static const test_shape with_unit_axes[] = {
    {1, {1}},         {2, {1, 1}},      {2, {1, 64}},       {2, {64, 1}},    {2, {65536, 1}},
    {3, {1, 1, 1}},   {3, {1, 1, 32}},  {3, {1, 32, 1}},    {3, {32, 1, 1}}, {3, {1, 16, 64}},
    {3, {16, 1, 64}}, {3, {16, 64, 1}}, {3, {256, 256, 1}}, {2, {1, 65536}}};

START_TEST(axes_of_length_one_work_in_every_kind) {
    test_shape shape = with_unit_axes[_i];
    if (shape.rank < 3)
        expect_variants_right_on_noise(job_of(shape, ragged_batch(shape)), 0, JOB_VARIANTS);
    for (int kind = 0; kind < JOB_KINDS; kind++) {
        test_job job = job_of_kind(kind, shape, odd_batch(shape, 10000));
        job.scale = 0.3;
        expect_variants_right_on_noise(job, _i + kind, 3);
    }
}
END_TEST

// The rows are an odd number of elements long, so few of them start on a vector's boundary.
START_TEST(the_columns_of_a_matrix_match_fftw) {
    long long matrices = backend_is_gpu() ? 5 : 1 + (_i == C2C_FP16);
    test_job job = job_of_kind(_i, (test_shape){1, {256}}, matrices);
    int variants = backend_is_gpu() || _i == C2C_FP16 ? 2 : 1;
    for (int variant = 0; variant < variants; variant++) {
        test_job columns = along_columns(with_variant(job, variant), 8001);
        expect_job_right_on_noise(&columns);
    }
}
END_TEST

START_TEST(a_step_of_zero_repeats_one_input_value) {
    static const test_shape shapes[] = {{1, {2}}, {1, {8}}, {2, {16, 64}}, {1, {1 << 18}}};
    test_job job = job_of_kind(_i % JOB_KINDS, shapes[_i / JOB_KINDS], 2);
    job.problem.inputBatchStride[0] = 1;
    expect_job_right(&job, job_constant(&job, 1.0 / 64), job_tone_bound(&job));
}
END_TEST

void add_real_shape_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_real_shape_matches_fftw, 0, shapes_up_to(PLANE_LOG2));
}

void add_kind_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_volume_matches_fftw, 0, volumes_up_to(VOLUME_LOG2));
    tcase_add_loop_test(tests, sampled_shapes_match_fftw, 0, 3 * SAMPLED_LOG2);
    tcase_add_loop_test(tests, every_bf16_length_matches_fftw, 0, PLANE_LOG2 + 1);
    tcase_add_loop_test(tests, a_step_of_zero_repeats_one_input_value, 0, 4 * JOB_KINDS);
    tcase_add_loop_test(tests, cubes_match_fftw, 1, 7);
    tcase_add_loop_test(tests, axes_of_length_one_work_in_every_kind, 0, COUNT(with_unit_axes));
    tcase_add_loop_test(tests, the_columns_of_a_matrix_match_fftw, 0, JOB_KINDS);
}

// BF16 works from its subnormals to its largest values, whatever the arithmetic inside.
#include <math.h>
#include <stdlib.h>

#include "tests/support/levels.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

enum { TYPES = JOB_KINDS - C2C_BF16 };

static int assorted_jobs(void) {
    return TYPES * assorted_shapes();
}

// Each shape in each type.
static test_job assorted_job(int index) {
    test_shape shape = assorted_shape(index / TYPES);
    test_job job = job_of_kind(C2C_BF16 + index % TYPES, shape, odd_batch(shape, 8192));
    job.inverse = index % 2;
    return with_placement(job, (index + index / TYPES) % PLACEMENTS);
}

LOOP_TEST(the_largest_values_do_not_overflow, 0, assorted_jobs()) {
    test_job job = assorted_job(_i);
    expect_job_at_full_scale(job, loud_noise(&job), job_bound(&job));
    expect_job_at_full_scale(job, job_constant(&job, loud_level(TCFFT_BF16)), job_tone_bound(&job));
}

LOOP_TEST(extreme_inputs_keep_their_digits, 0, assorted_jobs()) {
    test_job job = assorted_job(_i);
    const struct {
        double amplitude, scale;
    } levels[] = {{0x1p126, 1 / (double)shape_points(job_shape(&job))},
                  {0x1p-122, 1},
                  {0x1p-126, 0x1p60},  // subnormal
                  {0x1p-131, 0x1.3p9}, // the last two bits
                  {0x1p126, 0x1p-60},
                  {1, 3e-10}};
    for (int i = 0; i < COUNT(levels); i++) {
        job.scale = levels[i].scale;
        expect_job_right(&job, job_noise(&job, levels[i].amplitude, 1), job_bound(&job));
    }
}

// Subnormals have few digits, so the error of rounding the exact result comes on top.
// An R2C of several passes first rounds a result of half the size, whose error counts twice.
LOOP_TEST(subnormal_results_are_rounded_not_flushed, 0, assorted_jobs()) {
    test_job job = assorted_job(_i);
    size_t count = job_values(&job, OUTPUT_SIDE);
    job.scale = 0x1p-28 / sqrt((double)shape_points(job_shape(&job)));
    job_data data = job_noise(&job, 0x1p-100, 1);
    double complex *expected = job_model(&job, data);
    double complex *rounded = test_allocate(count, sizeof *rounded);
    for (size_t i = 0; i < count; i++)
        rounded[i] = value_rounded(TCFFT_BF16, expected[i]);
    double rounding = job_error(&job, rounded, expected);
    if (job.problem.type == TCFFT_R2C && job_passes(&job) > 1)
        rounding *= 1 + 2;
    expect_job_gives(&job, data, expected, rounding + job_bound(&job));
    free(rounded);
    free(expected);
}

LOOP_TEST(rows_may_differ_wildly_in_magnitude, 0, assorted_jobs()) {
    test_job job = assorted_job(_i);
    job.problem.batch[0] += 1;
    expect_right_at_any_magnitudes(&job, job_noise(&job, 1, 1));
    if (shape_points(job_shape(&job)) <= 4096) {
        job = along_columns(job, 8);
        expect_right_at_any_magnitudes(&job, job_noise(&job, 1, 1));
    }
}

// Most of such a row is zero, which says nothing of its magnitude.
LOOP_TEST(impulses_of_any_magnitude_become_phasors, 0, assorted_jobs()) {
    test_job job = assorted_job(_i);
    job.problem.batch[0] += 1;
    size_t values = shape_points(job_kept_shape(&job, INPUT_SIDE));
    test_random random = {1};
    job_data data = job_constant(&job, 0);
    for (size_t row = 0; row < (size_t)job_batch(&job); row++)
        data.input[row * values + random_bits(&random) % values] = 1;
    expect_right_at_any_magnitudes(&job, data);
}

// The parts of one transform that different blocks load need not be alike.
LOOP_TEST(one_transform_may_span_the_range, 0, assorted_jobs()) {
    test_job job = assorted_job(_i);
    size_t values = shape_points(job_kept_shape(&job, INPUT_SIDE));
    job_data data = job_noise(&job, 0x1p-100, 1);
    for (size_t i = 0, count = job_values(&job, INPUT_SIDE); i < count; i++)
        if (i % values >= values - values / 8 - 1 || i % values % 64 == 37)
            data.input[i] *= 0x1p200;
    expect_job_right(&job, data, job_bound(&job));
}

LOOP_TEST(zeros_give_zeros, 0, assorted_jobs()) {
    test_job job = assorted_job(_i);
    job.scale = 0x1p60;
    expect_job_right(&job, job_constant(&job, 0), 0);
}

void add_bf16_range_tests(TCase *tests) {
    add_file_tests(tests);
}

// If the input and the scaled result fit in FP16, so does everything in between.
#include <math.h>
#include <stdlib.h>

#include "tests/support/levels.h"
#include "tests/support/shapes.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

#define LOUD loud_level(TCFFT_FP16)

static test_job typical_job(int index) {
    test_shape shape = typical_shape(index);
    return with_placement(job_of(shape, odd_batch(shape, 4096)), index % 2);
}

START_TEST(noise_fills_the_range) {
    test_job job = typical_job(_i);
    double bound = job_bound(&job);
    expect_job_at_full_scale(job, loud_noise(&job), bound);
    job.inverse = true;
    expect_job_at_full_scale(job, job_noise(&job, 1, 2), bound); // a scale above 1
}
END_TEST

// The partial sums of these grow as fast as any can.
START_TEST(tones_fill_the_range) {
    test_job job = job_of(typical_shape(_i), 1);
    size_t points = shape_points(job_shape(&job));
    expect_job_at_full_scale(job, job_constant(&job, LOUD), job_tone_bound(&job));
    const double amplitudes[] = {LOUD, LOUD / 3 / (double)points};
    for (int i = 0; i < COUNT(amplitudes); i++)
        expect_job_at_full_scale(job, job_tone(&job, points / 3 | 1, amplitudes[i]),
                                 job_tone_bound(&job));
}
END_TEST

// A comb's energy gathers in some stages and spreads in the others, so no even split of the scale
// between the stages would do.
START_TEST(combs_and_bursts_fill_the_range) {
    test_job job = job_of(typical_shape(_i), 1);
    size_t points = shape_points(job_shape(&job));
    size_t teeth = points < 256 ? points / 2 : 64;
    job_data comb = job_constant(&job, 0);
    job_data burst = job_constant(&job, 0);
    for (size_t i = 0; i < teeth; i++)
        comb.input[i * (points / teeth) + 1] = burst.input[i] = value_rounded(TCFFT_FP16, LOUD);
    expect_job_at_full_scale(job, comb, job_tone_bound(&job));
    expect_job_at_full_scale(job, burst, job_tone_bound(&job));
}
END_TEST

START_TEST(weak_signals_keep_their_digits) {
    test_job job = typical_job(_i);
    expect_weak_noise_right(job);
    expect_weak_noise_right_at(job, 100);
    expect_weak_noise_right_at(job, 0.01 / (double)shape_points(job_shape(&job)));
}
END_TEST

START_TEST(negative_and_huge_scales_work) {
    test_job job = typical_job(_i);
    job.scale = -0x1.8p22;
    expect_job_right(&job, job_noise(&job, 0x1p-21, 1), job_bound(&job));
}
END_TEST

// A job's own scale of 0 would stand for the default.
static void expect_zeros(test_job job, double amplitude, double scale) {
    job.in_place = true;
    job_data data = job_noise(&job, amplitude, 1);
    job_arrays arrays = arrays_create(&job);
    arrays_write(&arrays, data);
    tcfftHandle plan = job_plan(&job, NULL, NULL);
    SUCCEEDS(tcfftSetScale(plan, scale, 1));
    SUCCEEDS(arrays_exec(plan, &arrays));
    double complex *result = arrays_result(&arrays);
    for (size_t i = 0, count = job_values(&job, OUTPUT_SIDE); i < count; i++)
        REQUIRE(result[i] == 0, "%s at scale %g: value %zu is not 0", job_name(&job), scale, i);
    SUCCEEDS(tcfftDestroy(plan));
    arrays_destroy(&arrays);
    free(result);
    job_data_free(data);
}

START_TEST(the_extreme_scales_give_zeros_not_nans) {
    test_job job = typical_job(_i);
    expect_zeros(job, LOUD * M_SQRT1_2, 0);
    expect_zeros(job, LOUD * M_SQRT1_2, 0x1p-60);
    expect_zeros(job, 0, 0x1p60);
}
END_TEST

void add_range_tests(TCase *tests) {
    tcase_add_loop_test(tests, noise_fills_the_range, 0, typical_shapes());
    tcase_add_loop_test(tests, tones_fill_the_range, 0, typical_shapes());
    tcase_add_loop_test(tests, combs_and_bursts_fill_the_range, 0, typical_shapes());
    tcase_add_loop_test(tests, weak_signals_keep_their_digits, 0, typical_shapes());
    tcase_add_loop_test(tests, negative_and_huge_scales_work, 0, typical_shapes());
    tcase_add_loop_test(tests, the_extreme_scales_give_zeros_not_nans, 0, typical_shapes());
}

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

// Two neighbouring reals make a complex value √2 times as large, which must not overflow either.
static test_job assorted_job(int kind, int index) {
    test_shape shape = assorted_shape(index);
    return with_placement(job_of_kind(kind, shape, odd_batch(shape, 4096)),
                          (index + kind) % PLACEMENTS);
}

typedef enum { SIGNS, CONSTANT, ALTERNATION, COSINE, SQUARE_WAVE, BURST, COMB, SIGNALS } signal;

// From -1 to 1.
static double signal_value(signal which, test_shape shape, size_t point, test_random *random) {
    size_t points = shape_points(shape);
    size_t teeth = points < 256 ? points / 2 : 64;
    switch (which) {
    case SIGNS:
        return random_below(random, 2) ? 1 : -1;
    case CONSTANT:
        return 1;
    case ALTERNATION:
        return point % 2 ? -1 : 1;
    case COSINE:
        return creal(phasor(shape, point, points / 3 | 1));
    case SQUARE_WAVE:
        return creal(phasor(shape, point / 2 * 2, points / 7 | 1)) > 0 ? 1 : -1;
    case BURST:
        return point < teeth;
    default:
        return point % (points / teeth) < 2;
    }
}

static job_data loud_signal(const test_job *job, signal which) {
    test_shape shape = job_shape(job);
    size_t points = shape_points(shape);
    size_t count = points * (size_t)job_batch(job);
    test_random random = {1};
    job_data data = {.input = test_allocate(count, sizeof *data.input)};
    for (size_t i = 0; i < count; i++)
        data.input[i] =
            value_rounded(TCFFT_FP16, LOUD * signal_value(which, shape, i % points, &random));
    return data;
}

START_TEST(real_signals_and_results_fill_the_range) {
    signal which = (signal)(_i % SIGNALS);
    for (int kind = R2C_FP16; kind <= C2R_FP16; kind++) {
        test_job job = assorted_job(kind, _i / SIGNALS);
        job_data data = loud_signal(&job, which);
        expect_job_at_full_scale(job, kind == R2C_FP16 ? data : spectrum_of(&job, data, LOUD),
                                 which == SIGNS ? job_bound(&job) : job_tone_bound(&job));
    }
}
END_TEST

// Every partial sum of a flat spectrum grows as fast as any can.
START_TEST(loud_spectra_fill_the_range) {
    test_job job = assorted_job(C2R_FP16, _i);
    expect_job_at_full_scale(job, job_constant(&job, LOUD), job_tone_bound(&job));
    expect_job_at_full_scale(job, loud_noise(&job), job_bound(&job));
}
END_TEST

START_TEST(a_scale_above_one_fills_the_range) {
    for (int kind = R2C_FP16; kind <= C2R_FP16; kind++) {
        test_job job = assorted_job(kind, _i);
        expect_job_at_full_scale(job, job_noise(&job, 1, 1), job_bound(&job));
    }
}
END_TEST

START_TEST(weak_real_signals_keep_their_digits) {
    expect_weak_noise_right(assorted_job(R2C_FP16, _i));
    expect_weak_noise_right(assorted_job(C2R_FP16, _i));
}
END_TEST

void add_real_range_tests(TCase *tests) {
    tcase_add_loop_test(tests, real_signals_and_results_fill_the_range, 0,
                        SIGNALS * assorted_shapes());
    tcase_add_loop_test(tests, loud_spectra_fill_the_range, 0, assorted_shapes());
    tcase_add_loop_test(tests, a_scale_above_one_fills_the_range, 0, assorted_shapes());
    tcase_add_loop_test(tests, weak_real_signals_keep_their_digits, 0, assorted_shapes());
}

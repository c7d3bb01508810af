// The range of real FP16 transforms. Two neighbouring reals make a complex value √2 times as
// large, which must not overflow either.
#include "tests/support/levels.h"
#include "tests/support/shapes.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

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
        data.input[i] = value_rounded(
            TCFFT_FP16, loud_level(TCFFT_FP16) * signal_value(which, shape, i % points, &random));
    return data;
}

START_TEST(real_signals_fill_the_range) {
    test_job job = assorted_job(R2C_FP16, _i / SIGNALS);
    signal which = (signal)(_i % SIGNALS);
    expect_job_at_full_scale(job, loud_signal(&job, which),
                             which == SIGNS ? job_bound(&job) : job_tone_bound(&job));
}
END_TEST

START_TEST(real_results_fill_the_range) {
    test_job job = assorted_job(C2R_FP16, _i / SIGNALS);
    signal which = (signal)(_i % SIGNALS);
    expect_job_at_full_scale(job,
                             spectrum_of(&job, loud_signal(&job, which), loud_level(TCFFT_FP16)),
                             which == SIGNS ? job_bound(&job) : job_tone_bound(&job));
}
END_TEST

// Every partial sum of a flat spectrum grows as fast as any can.
START_TEST(loud_spectra_fill_the_range) {
    test_job job = assorted_job(C2R_FP16, _i);
    expect_job_at_full_scale(job, job_constant(&job, loud_level(TCFFT_FP16)), job_tone_bound(&job));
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
    tcase_add_loop_test(tests, real_signals_fill_the_range, 0, SIGNALS * assorted_shapes());
    tcase_add_loop_test(tests, real_results_fill_the_range, 0, SIGNALS * assorted_shapes());
    tcase_add_loop_test(tests, loud_spectra_fill_the_range, 0, assorted_shapes());
    tcase_add_loop_test(tests, a_scale_above_one_fills_the_range, 0, assorted_shapes());
    tcase_add_loop_test(tests, weak_real_signals_keep_their_digits, 0, assorted_shapes());
}

// Random jobs, with options and plain, against the float64 model. A failure names its seed. With
// TCFFT_JOB set to it "jobs" runs that one alone, on either back end, as "draws" does TCFFT_DRAW.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/support/backend.h"
#include "tests/support/job_draw.h"
#include "tests/support/job_kernels.h"
#include "tests/support/levels.h"
#include "tests/support/suites.h"

// Only the GPU's suites reach the seeds past the first suite's, and with them the largest sizes.
enum { SEEDS_A_SUITE = 1000, FIRST_SUITE_LOG2 = 16 };
// The emulator takes a share of each test's seeds.
enum {
    WHOLE_SEEDS = 600,
    GRADIENT_SEEDS = 250,
    SPECIAL_SEEDS = 300,
    MOST_DRAWS = 5000, // for one of those
    SPOILT_SEEDS = 250,
    OVERFLOW_SEEDS = 120,
    EMULATOR_PERCENT = 45
};

static const char *origin_of(const char *variable, int seed) {
    static char origin[40];
    (void)snprintf(origin, sizeof origin, "%s=%d:", variable, seed);
    return origin;
}

static test_job drawn(test_random *random, int seed) {
    *random = (test_random){(uint64_t)seed};
    test_job job = draw_job(random, seed < SEEDS_A_SUITE ? FIRST_SUITE_LOG2 : DRAWN_WINDOW_LOG2);
    job.origin = origin_of("TCFFT_JOB", seed);
    return job;
}

START_TEST(a_drawn_job_matches_the_model) {
    test_random random;
    test_job job = drawn(&random, _i);
    expect_drawn_job_right(&random, job);
}
END_TEST

static bool is_finite(double complex value) {
    return isfinite(creal(value)) && isfinite(cimag(value));
}

// One value of the input, and one of a filter if there are others.
static void spoil(const test_job *job, job_data data, uint64_t place, double input, double tap) {
    job_side in = job_side_of(job, INPUT_SIDE);
    data.input[place % in.values] = value_of(input, in.is_real ? 0 : input);
    if (job_has(job, TCFFT_FILTER_PER_CHANNEL))
        data.filter[(place >> 32) % job_filter_values(job)] = value_of(tap, in.is_real ? 0 : tap);
}

// The model's NaNs show which rows, frames and channels a bad value may reach.
static void expect_bad_value_confined(test_random *random, test_job job, int kind) {
    tcfftProblem *p = &job.problem;
    if (format_is_integer(p->inputFormat)) {
        p->inputFormat = TCFFT_FP16;
        p->inputOffset = 0;
    }
    job.watches_overflow = true;
    job.scale = 1 / sqrt((double)shape_points(job_shape(&job)));
    job_data data = job_noise(&job, 1, 1);
    double complex *clean = job_run(&job, data);
    uint64_t place = random_bits(random);
    spoil(&job, data, place, NAN, NAN);
    double complex *reach = job_model(&job, data);
    if (kind == 1)
        spoil(&job, data, place, -INFINITY, INFINITY);
    if (kind == 2)
        spoil(&job, data, place, largest_number(p->inputFormat), largest_number(p->filterFormat));
    double complex *result = job_run(&job, data);
    for (size_t i = 0, count = job_values(&job, OUTPUT_SIDE); i < count; i++)
        REQUIRE(!is_finite(reach[i]) || result[i] == clean[i], "%s: value %zu was changed by %s",
                job_name(&job), i, (const char *[]){"a NaN", "an infinity", "a huge value"}[kind]);
    free(result);
    free(reach);
    free(clean);
    job_data_free(data);
}

START_TEST(a_bad_value_spoils_only_its_own_transforms) {
    test_random random;
    const test_job job = drawn(&random, _i);
    expect_bad_value_confined(&random, job, _i % 3);
}
END_TEST

// Only the largest value overflows, or a few. job_run holds the flag to what was stored.
START_TEST(an_overflow_sets_the_flag) {
    test_random random;
    test_job job = drawn(&random, _i);
    job.watches_overflow = true;
    tcfftFormat format = job.problem.outputFormat;
    if (format_is_wide(format) && !job_has(&job, TCFFT_POWER) &&
        !format_is_wide(job.problem.inputFormat))
        format = job.problem.outputFormat = TCFFT_FP16;
    job.in_place &= format_bytes(format) == format_bytes(job.problem.inputFormat);
    double amplitude = job.problem.inputFormat == TCFFT_FP16 ? 1000 : 1;
    if (format_is_wide(job.problem.inputFormat) && format_is_wide(format))
        amplitude = job_has(&job, TCFFT_POWER) ? 0x1p40 : 0x1p100;
    job_data data = job_noise(&job, amplitude, 1);
    size_t count = job_values(&job, OUTPUT_SIDE);
    double complex *result = job_model(&job, data);
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fmax(fabs(creal(result[i])), fabs(cimag(result[i]))));
    free(result);
    job.scale = 1.02 * largest_number(format) / largest;
    job.scale = job_has(&job, TCFFT_POWER) ? sqrt(job.scale) : job.scale;
    result = job_run(&job, data);
    size_t finite = 0;
    while (finite < count && is_finite(result[finite]))
        finite++;
    REQUIRE(finite < count, "%s: nothing overflowed", job_name(&job));
    free(result);
    job_data_free(data);
}
END_TEST

// Half of the jobs that can have them also bring a window and a shorter signal.
static test_job with_call_options(test_random *random, test_job job) {
    const tcfftProblem *p = &job.problem;
    if (!p->hop || job_signal_side(&job) != INPUT_SIDE)
        return job;
    job.window_per_call = p->inputWindow[0] && one_in(random, 2);
    bool may_vary = !job_has(&job, TCFFT_POLYPHASE | TCFFT_CROSS_SPECTRUM | TCFFT_PLANAR_INPUT |
                                       TCFFT_PLANAR_OUTPUT) &&
                    p->inputFormat != TCFFT_INT4 && !p->frames && job_is_dense(&job, INPUT_SIDE) &&
                    job_is_dense(&job, OUTPUT_SIDE);
    if (may_vary && one_in(random, 2)) {
        job.planned_length = p->signalLength + 5 * p->hop;
        job.planned_frames = job_frames_of(&job).count + 5;
    }
    return job;
}

START_TEST(a_drawn_whole_job_matches_the_model) {
    test_random random = {(uint64_t)_i};
    test_job job =
        draw_whole_job(&random, _i < SEEDS_A_SUITE ? FIRST_SUITE_LOG2 - 1 : FIRST_SUITE_LOG2 + 1);
    job.origin = origin_of("TCFFT_JOB", _i);
    expect_drawn_job_right(&random, with_call_options(&random, job));
}
END_TEST

// Few of the draws above reach these, which each take only some lengths and options.
static const struct {
    const char *kernel;
    job_aim aim; // with the least length
} specials[] = {{"stft_", {FOR_FRAMES, 256, false}},     {"istft_", {FOR_OVERLAP_ADD, 256, false}},
                {"channels_", {FOR_FRAMES, 512, true}},  {"right_angle_", {FOR_FILTER, 256, false}},
                {"fft_short_", {FOR_FILTER, 16, false}}, {"fft_tiny_", {FOR_FILTER, 3, false}}};

static job_aim drawn_aim(test_random *random, int special) {
    static const int odd_frames[] = {320, 400, 800, 960};
    job_aim aim = specials[special].aim;
    const bool has_odd_frames = aim.length == 256 && aim.purpose != FOR_FILTER;
    aim.length <<= random_below(random, 4);
    if (has_odd_frames && one_in(random, 2))
        aim.length = odd_frames[random_below(random, COUNT(odd_frames))];
    if (aim.purpose == FOR_FILTER && one_in(random, 2))
        aim.length += random_below(random, (int)aim.length);
    return aim;
}

// So an option that a family should have refused shows.
START_TEST(whatever_a_special_kernel_takes_is_right) {
    test_random random = {(uint64_t)_i};
    const int special = _i % COUNT(specials);
    test_job job = {0};
    int draws = 0;
    do {
        REQUIRE(draws++ < MOST_DRAWS, "no job uses %s", specials[special].kernel);
        job = with_call_options(&random, draw_aimed_job(&random, drawn_aim(&random, special)));
    } while (!job_uses(&job, specials[special].kernel));
    job.origin = origin_of("TCFFT_JOB", _i);
    expect_drawn_job_right(&random, job);
    const tcfftProblem *p = &job.problem;
    if (!format_is_integer(p->inputFormat) && p->outputFormat != TCFFT_INT8)
        expect_bad_value_confined(&random, job, _i % 3);
}
END_TEST

START_TEST(a_drawn_gradient_matches_direct_sums) {
    test_random random = {(uint64_t)_i};
    const job_aim aim = {FOR_FILTER, 200 + _i * 37 % 1900, false};
    test_job job = draw_gradient_job(&random, _i % 4 == 3 ? &aim : NULL);
    job.origin = origin_of("TCFFT_JOB", _i);
    job.scale = one_in(&random, 2) ? 0 : -0.3;
    expect_gradient_right(&job, job_noise(&job, 1, random_bits(&random)));
}
END_TEST

void add_job_draw_slice(TCase *tests, int suite) {
    tcase_add_loop_test(tests, a_drawn_whole_job_matches_the_model, suite * SEEDS_A_SUITE,
                        suite * SEEDS_A_SUITE + WHOLE_SEEDS);
    tcase_add_loop_test(tests, a_drawn_job_matches_the_model, suite * SEEDS_A_SUITE,
                        (suite + 1) * SEEDS_A_SUITE);
}

static void add_seeds(TCase *tests, const TTest *test, const char *variable, int count) {
    const char *chosen = getenv(variable);
    int seed = chosen ? (int)strtol(chosen, NULL, 10) : 0;
    tcase_add_loop_test(tests, test, seed, chosen ? seed + 1 : count);
}

void add_job_draw_tests(TCase *tests) {
    int percent = backend_is_gpu() ? 100 : EMULATOR_PERCENT;
    add_seeds(tests, a_drawn_job_matches_the_model, "TCFFT_JOB", SEEDS_A_SUITE * percent / 100);
    add_seeds(tests, a_bad_value_spoils_only_its_own_transforms, "TCFFT_JOB",
              SPOILT_SEEDS * percent / 100);
    add_seeds(tests, an_overflow_sets_the_flag, "TCFFT_JOB", OVERFLOW_SEEDS * percent / 100);
}

void add_whole_job_draw_tests(TCase *tests) {
    int percent = backend_is_gpu() ? 100 : EMULATOR_PERCENT;
    add_seeds(tests, a_drawn_whole_job_matches_the_model, "TCFFT_JOB", WHOLE_SEEDS * percent / 100);
    add_seeds(tests, whatever_a_special_kernel_takes_is_right, "TCFFT_JOB",
              SPECIAL_SEEDS * percent / 100);
    add_seeds(tests, a_drawn_gradient_matches_direct_sums, "TCFFT_JOB",
              GRADIENT_SEEDS * percent / 100);
}

enum { EMULATOR_DRAWS = 1000, EMULATOR_LOG2 = 19 };
// The GPU's seeds come in slices, each drawn from for a second. Only they reach the largest sizes.
enum { GPU_LOG2 = 23, SEEDS_A_SLICE = 100000, SLICES_A_SUITE = 25 };

static void check_draw(int seed) {
    test_random random = {(uint64_t)seed};
    bool is_large = seed >= SEEDS_A_SLICE && seed % 4 == 0;
    test_job job = draw_plain_job(&random, is_large ? GPU_LOG2 : EMULATOR_LOG2);
    job.origin = origin_of("TCFFT_DRAW", seed);
    expect_plain_draw_right(&random, job);
}

START_TEST(a_draw_matches_fftw) {
    check_draw(_i);
}
END_TEST

static double seconds_now(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

START_TEST(a_second_of_draws_matches_fftw) {
    double end = seconds_now() + 1;
    int seed = _i * SEEDS_A_SLICE;
    do
        check_draw(seed++);
    while (seconds_now() < end);
}
END_TEST

void add_draw_slices(TCase *tests, int suite) {
    int first = 1 + suite * SLICES_A_SUITE;
    tcase_add_loop_test(tests, a_second_of_draws_matches_fftw, first, first + SLICES_A_SUITE);
}

void add_draw_tests(TCase *tests) {
    if (backend_is_gpu() && !getenv("TCFFT_DRAW"))
        add_draw_slices(tests, 0);
    else
        add_seeds(tests, a_draw_matches_fftw, "TCFFT_DRAW", EMULATOR_DRAWS);
}

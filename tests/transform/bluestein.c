// The kernels that take a large prime factor in one line, at every length that they have.
#include <math.h>
#include <stdlib.h>

#include "tests/support/job_kernels.h"
#include "tests/support/levels.h"
#include "tests/support/shapes.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

#define LOUD loud_level(TCFFT_FP16)

static const long long lines[] = {1024, 2048, 3072, 4096, 6144, 8192, 10240, 12288, 16384};

// The length with a large prime factor that leaves the least padding in a line.
static long long fullest(long long line) {
    long long length = line / 2;
    while (shape_largest_prime((test_shape){1, {length}}) <= 31)
        length--;
    return length;
}

static test_job rows_of(long long length) {
    return (test_job){.problem = {.n = {length}, .batchRank = 1, .batch = {5}}};
}

START_TEST(full_lines_are_right_each_way) {
    const long long line = lines[_i / 2];
    test_job job = rows_of(fullest(line));
    job.inverse = job.in_place = _i % 2;
    job.offset[INPUT_SIDE] = _i % 4;
    job.offset[OUTPUT_SIDE] = job.in_place ? _i % 4 : _i % 3;
    job.shuffle = (uint32_t)_i % 3;
    expect_job_right_by(job, "bluestein", line);
}
END_TEST

START_TEST(lines_pad_crop_and_step_over_gaps) {
    const long long length = prime_up_to(lines[_i] * 7 / 15);
    test_job job = {.problem = {.n = {length},
                                .batchRank = 2,
                                .batch = {2, 3},
                                .inputLength = {_i % 2 ? length / 3 : 0},
                                .outputLength = {_i % 3 ? length / 2 : 1},
                                .inputStride = {1},
                                .outputStride = {1},
                                .inputBatchStride = {4 * length + 9, length + 2},
                                .outputBatchStride = {length + 1, 2 * length + 5}},
                    .inverse = _i % 4 < 2,
                    .scale = -0.25};
    expect_job_right_by(job, "bluestein", lines[_i]);
}
END_TEST

START_TEST(what_a_line_cannot_do_goes_to_a_tile) {
    static float window[1021];
    for (int i = 0; i < COUNT(window); i++)
        window[i] = 1 + (float)(i % 3);
    test_job job = rows_of(COUNT(window));
    job.problem.flags = _i == 0 ? TCFFT_FFTSHIFT_OUTPUT : _i == 1 ? TCFFT_POWER : 0;
    job.problem.inputWindow[0] = _i == 2 ? window : NULL;
    job.problem.outputStart[0] = _i == 3 ? 7 : 0;
    job.problem.outputFormat = _i == 1 || _i == 4 ? TCFFT_FP32 : TCFFT_FP16;
    job.problem.hop = _i == 5 ? 300 : 0;
    job.problem.signalLength = _i == 5 ? 2000 : 0;
    job.watches_overflow = _i == 6;
    expect_job_right_on_noise(&job);
}
END_TEST

// The chirp's own conjugate becomes a constant in the line, whose partial sums grow fastest.
START_TEST(lines_fill_the_range) {
    const size_t points = (size_t)fullest(lines[_i]);
    test_run run = {.shape = {1, {(long long)points}}, .batch = 1};
    test_sample *chirp = test_allocate(points, sizeof *chirp);
    test_sample *tone = test_allocate(points, sizeof *tone);
    test_sample *impulse = test_allocate(points, sizeof *impulse);
    for (size_t i = 0; i < points; i++)
        chirp[i] = sample_from(LOUD * cexp(I * M_PI * (double)(i * i) / (double)points));
    write_tone(tone, run.shape, points - 1, LOUD);
    impulse[points - 1] = sample_from(LOUD * I);
    expect_full_scale(run, chirp, run_tone_bound(&run));
    expect_full_scale(run, tone, run_tone_bound(&run));
    expect_full_scale(run, impulse, run_tone_bound(&run));
    expect_full_scale(run, random_samples(points, LOUD * M_SQRT1_2, 1), run_bound(&run));
}
END_TEST

START_TEST(weak_lines_keep_their_digits) {
    test_run run = {.shape = {1, {fullest(lines[_i])}}, .batch = 2, .inverse = _i % 2};
    expect_full_scale(run, random_samples(run_samples(&run), 0x1p-21, 1), run_bound(&run));
    run.scale = _i % 3 ? 100 : 1 / (double)run.shape.n[0];
    expect_weak_noise_right(&run);
}
END_TEST

void add_bluestein_tests(TCase *tests) {
    tcase_add_loop_test(tests, full_lines_are_right_each_way, 0, 2 * COUNT(lines));
    tcase_add_loop_test(tests, lines_pad_crop_and_step_over_gaps, 0, COUNT(lines));
    tcase_add_loop_test(tests, what_a_line_cannot_do_goes_to_a_tile, 0, 7);
    tcase_add_loop_test(tests, lines_fill_the_range, 0, COUNT(lines));
    tcase_add_loop_test(tests, weak_lines_keep_their_digits, 0, COUNT(lines));
}

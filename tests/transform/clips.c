// Calls that bring their own signal length, and their own window.
#include <stdlib.h>

#include "tests/support/backend.h"
#include "tests/support/job_draw.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

static long long drawn_up_to(test_random *random, long long least, long long most) {
    return least + (long long)(random_bits(random) % (uint64_t)(most - least + 1));
}

// Strides and planes stay those of the plan. Returns false if no frame fits whole, or one reaches
// beyond a mirror image.
static bool shorten(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    const job_frames planned = job_frames_of(job);
    if (job_has(job, TCFFT_PLANAR_INPUT))
        p->inputPlane = job_side_of(job, INPUT_SIDE).imaginary;
    if (job_has(job, TCFFT_PLANAR_OUTPUT))
        p->outputPlane = job_side_of(job, OUTPUT_SIDE).imaginary;
    job->planned_length = planned.signal_length;
    job->planned_frames = planned.count;
    if (job_signal_side(job) == OUTPUT_SIDE) {
        p->frames = drawn_up_to(random, 1, planned.count);
        p->signalLength =
            drawn_up_to(random, (planned.signal_length + 1) / 2, planned.signal_length);
        const long long end =
            planned.first + (p->frames - 1) * p->hop + job_kept_shape(job, OUTPUT_SIDE).n[0];
        return !job_has(job, TCFFT_REFLECT_EDGES) ||
               (end < 2 * p->signalLength && -planned.first < p->signalLength);
    }
    long long least = job_kept_shape(job, INPUT_SIDE).n[0] + planned.first + (planned.first < 0);
    if (least > planned.signal_length)
        return false;
    p->signalLength = drawn_up_to(random, least, planned.signal_length);
    p->frames = 0;
    if (job_frames_of(job).count > planned.count)
        p->frames = planned.count;
    return true;
}

LOOP_TEST(a_drawn_clip_matches_the_model, 0, backend_is_gpu() ? 1500 : 360) {
    test_random random = {0x5eed0000U + (uint64_t)_i};
    test_job job;
    do
        job = draw_job(&random, 14);
    while (!job.problem.hop || (_i % 4 && !shorten(&random, &job)));
    const tcfftProblem *p = &job.problem;
    job.window_per_call =
        _i % 4 < 3 && *(job_signal_side(&job) == INPUT_SIDE ? p->inputWindow : p->outputWindow);
    expect_drawn_job_right(&random, job);
}

static test_job speech(const float *window, long long samples, unsigned flags) {
    return (test_job){.problem = {.n = {400},
                                  .type = TCFFT_R2C,
                                  .batchRank = 1,
                                  .batch = {3},
                                  .inputFormat = TCFFT_FP32,
                                  .outputFormat = TCFFT_FP32,
                                  .inputWindow = {window},
                                  .hop = 160,
                                  .signalLength = samples,
                                  .flags = flags},
                      .window_per_call = true,
                      .planned_length = 1 << 20,
                      .planned_frames = 6000};
}

// Aligned rows take the direct path, up to the call's own last sample and no further.
LOOP_TEST(a_long_plan_takes_short_clips, 0, 3) {
    static const unsigned flags[] = {0, TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES,
                                     TCFFT_CENTER_FRAMES | TCFFT_POWER | TCFFT_SUM_FRAMES};
    static const long long lengths[] = {400, 4001, 9600, 9760};
    float *window = hann_times(1, 400);
    for (int i = 0; i < COUNT(lengths); i++) {
        test_job job = speech(window, lengths[i], flags[_i]);
        expect_job_right_on_noise(&job);
        job.problem.precision = TCFFT_PRECISION_HALF;
        expect_job_right_on_noise(&job);
    }
    free(window);
}

// The workspace holds one or two signals of the planned length at a time, and more of the call's.
LOOP_TEST(short_clips_are_added_up_in_chunks, 0, 2) {
    float *window = hann_times(1, 400);
    test_job job = {
        .problem = {.n = {400},
                    .type = TCFFT_C2R,
                    .batchRank = 1,
                    .batch = {3},
                    .outputWindow = {window},
                    .hop = 160,
                    .frames = 31,
                    .flags = TCFFT_CENTER_FRAMES | TCFFT_OVERLAP_ADD | TCFFT_DIVIDE_BY_WINDOW},
        .window_per_call = true,
        .planned_length = 1 << 22,
        .planned_frames = _i ? 15000 : 25000};
    expect_job_right_on_noise(&job);
    free(window);
}

LOOP_TEST(a_window_of_any_height_keeps_the_digits, 0, 10) {
    static const struct {
        tcfftFormat format;
        double amplitude, height;
    } scenes[] = {{TCFFT_FP32, 1, 1e30},     {TCFFT_FP32, 1, 1e-30},  {TCFFT_FP32, 1e-30, 1e35},
                  {TCFFT_FP32, 1e35, 1e-33}, {TCFFT_FP16, 6e4, 1e20}, {TCFFT_FP16, 1e-3, 1e-20},
                  {TCFFT_INT8, 1, 1e30},     {TCFFT_INT8, 1, 1e-30},  {TCFFT_INT16, 1, 3},
                  {TCFFT_INT16, 1, 1e-30}};
    for (long long n = 400; n <= 6400; n *= 16) {
        float *window = hann_times(scenes[_i].height, n);
        test_job job = speech(window, 2 * n, TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES);
        job.problem.n[0] = n;
        job.problem.hop = n / 2;
        job.problem.inputFormat = scenes[_i].format;
        job.planned_frames = 0;
        for (int single = 0; single <= 1; single++) {
            job.problem.precision = single ? TCFFT_PRECISION_SINGLE : TCFFT_PRECISION_HALF;
            expect_job_right(&job, job_noise(&job, scenes[_i].amplitude, 1), job_bound(&job));
        }
        free(window);
    }
}

void add_clip_tests(TCase *tests) {
    add_file_tests(tests);
}

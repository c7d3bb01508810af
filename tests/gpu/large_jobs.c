// Jobs whose passes need more than the workspace holds, so that they go through it in chunks.
#include "tests/gpu/gpu.h"
#include "tests/support/job_draw.h"
#include "tests/support/job_kernels.h"
#include "tests/support/job_options.h"

static const test_job jobs[] = {{.problem = {.n = {65536},
                                             .batchRank = 2,
                                             .batch = {2, 131},
                                             .operation = TCFFT_CONVOLVE,
                                             .flags = TCFFT_FILTER_PER_CHANNEL},
                                 .batch = 131,
                                 .in_place = true},
                                {.problem = {.rank = 2,
                                             .n = {300, 300},
                                             .batchRank = 2,
                                             .batch = {35, 3},
                                             .type = TCFFT_R2R,
                                             .operation = TCFFT_CORRELATE,
                                             .mode = TCFFT_SAME,
                                             .filterLength = {15, 15},
                                             .flags = TCFFT_FILTER_PER_CHANNEL}},
                                {.problem = {.n = {4000000},
                                             .type = TCFFT_R2R,
                                             .batchRank = 1,
                                             .batch = {2},
                                             .operation = TCFFT_CONVOLVE,
                                             .mode = TCFFT_FULL,
                                             .filterLength = {50000}},
                                 .scale = 0.1},
                                {.problem = {.n = {50000},
                                             .hop = 7001,
                                             .signalLength = 1200000,
                                             .inputFormat = TCFFT_INT8,
                                             .outputFormat = TCFFT_FP32,
                                             .flags = TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES}},
                                {.problem = {.n = {50000},
                                             .batchRank = 1,
                                             .batch = {23},
                                             .hop = 20000,
                                             .signalLength = 150000,
                                             .outputFormat = TCFFT_FP32,
                                             .flags = TCFFT_POWER | TCFFT_SUM_FRAMES}},
                                {.problem = {.n = {400},
                                             .type = TCFFT_C2R,
                                             .batchRank = 2,
                                             .batch = {5, 9},
                                             .hop = 160,
                                             .frames = 1000,
                                             .flags = TCFFT_OVERLAP_ADD},
                                 .watches_overflow = true}};

START_TEST(a_job_in_chunks_matches_the_model) {
    expect_job_right_on_noise(&jobs[_i]);
}
END_TEST

START_TEST(an_fp32_job_in_chunks_matches_the_model) {
    test_job job = in_fp32(jobs[_i]);
    expect_job_right_on_noise(&job);
}
END_TEST

#define BATCH(count) .batchRank = 1, .batch = {count}

// These need more range between their passes than FP16 has.
static const test_job wide_jobs[] = {
    {.problem = {.n = {65536}, BATCH(40), .inputFormat = TCFFT_BF16, .outputFormat = TCFFT_FP32}},
    {.problem = {.rank = 2, .n = {512, 256}, BATCH(20), .inputFormat = TCFFT_INT8}, .scale = 1e-3},
    {.problem = {.n = {65537}, BATCH(20)}, .scale = 1e-2},
    {.problem = {.n = {65536}, BATCH(40), .operation = TCFFT_CONVOLVE}, .scale = 1e-2}};

START_TEST(a_wide_job_matches_the_model) {
    expect_job_right_on_noise(&wide_jobs[_i]);
}
END_TEST

// Copies around a child plan, with an amax: with a half spectrum's edges, and with a filter.
static const test_job staged_jobs[] = {
    {.problem = {.n = {65537}, BATCH(10), .type = TCFFT_C2R}, .scale = 1e-2},
    {.problem = {.n = {65536}, BATCH(40), .type = TCFFT_R2R, .operation = TCFFT_CONVOLVE},
     .scale = 1e-2}};

START_TEST(a_staged_job_matches_the_model) {
    expect_job_right_by(staged_jobs[_i], "fft_copy", 0);
}
END_TEST

// The batch outgrows L2, so the two passes of a smooth shape meet there.
START_TEST(a_relayed_job_with_an_option_matches_the_model) {
    static const test_shape shapes[] = {{1, {150000}}, {2, {360, 405}}, {3, {45, 60, 54}}};
    test_random random = {(uint64_t)_i};
    const int kind = _i % (C2R_FP16 + 1);
    test_job job = job_of_kind(kind, shapes[_i / 3 % 3], kind == C2C_FP16 ? 60 : 120);
    job = with_placement(job, OUT_OF_PLACE_ONLY);
    add_option(&random, &job, _i);
    expect_drawn_job_right(&random, job);
}
END_TEST

void add_large_job_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_relayed_job_with_an_option_matches_the_model, 0, JOB_OPTIONS);
    tcase_add_loop_test(tests, a_wide_job_matches_the_model, 0, COUNT(wide_jobs));
    tcase_add_loop_test(tests, a_staged_job_matches_the_model, 0, COUNT(staged_jobs));
    tcase_add_loop_test(tests, a_job_in_chunks_matches_the_model, 0, COUNT(jobs));
    tcase_add_loop_test(tests, an_fp32_job_in_chunks_matches_the_model, 0, COUNT(jobs));
}

// A batch goes through its work area in chunks. A small budget makes short ones do
// so.
#include <stdlib.h>

#include "runtime/emulator/control.h"
#include "tests/emulated/groups.h"
#include "tests/support/job.h"
#include "tests/support/job_draw.h"

#define SUMMED .outputFormat = TCFFT_FP32, .flags = TCFFT_POWER | TCFFT_SUM_FRAMES

// Each axis of the batch, the frames, filters by channel, and sums with and without a work area.
static const tcfftProblem problems[] = {
    {.n = {6000}, .batchRank = 1, .batch = {11}},
    {.n = {12000}, .batchRank = 2, .batch = {2, 5}, .type = TCFFT_C2R},
    {.n = {4099}, .batchRank = 3, .batch = {2, 2, 3}},
    {.rank = 2, .n = {135, 75}, .batchRank = 1, .batch = {7}, .type = TCFFT_C2R},
    {.n = {6000}, .hop = 1500, .signalLength = 12000, .batchRank = 1, .batch = {2}},
    {.n = {6000},
     .batchRank = 1,
     .batch = {5},
     .operation = TCFFT_CONVOLVE,
     .flags = TCFFT_FILTER_PER_CHANNEL},
    {.n = {6000}, .hop = 3000, .signalLength = 9000, .batchRank = 1, .batch = {3}, SUMMED},
    {.n = {600}, .hop = 300, .signalLength = 3000, .batchRank = 1, .batch = {61}, SUMMED}};

static uint64_t launches_of(const test_job *job, size_t budget) {
    tc_emu_control()->limits.chunk_bytes = budget;
    job_data data = job_noise(job, 1, 1);
    free(job_run(job, data));
    job_data_free(data);
    return tc_emu_counts()->launches;
}

LOOP_TEST(every_chunk_is_right, 0, COUNT(problems)) {
    const test_job job = {
        .problem = problems[_i], .small_chip = true, .in_place = _i == 0, .inverse = _i % 2};
    const uint64_t at_once = launches_of(&job, 0);
    ck_assert_uint_gt(launches_of(&job, 120000), at_once);
    expect_job_right_on_noise(&job);
}

LOOP_TEST(drawn_jobs_are_right_in_chunks, 0, 60) {
    test_random random = {(uint64_t)_i + 7000};
    test_job job;
    do
        job = draw_job(&random, 16);
    while (!job.small_chip);
    tc_emu_control()->limits.chunk_bytes = (size_t)4096 << _i % 6;
    expect_drawn_job_right(&random, job);
}

LOOP_TEST(drawn_whole_jobs_are_right_in_chunks, 0, 80) {
    test_random random = {(uint64_t)_i + 8000};
    tc_emu_control()->limits.chunk_bytes = (size_t)4096 << _i % 6;
    if (_i % 4) {
        expect_drawn_job_right(&random, draw_whole_job(&random, 13));
    } else {
        const test_job job = draw_gradient_job(&random, NULL);
        expect_gradient_right(&job, job_noise(&job, 1, 1));
    }
}

void add_chunk_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}

// The planner stages only calls that are too large for the emulator. So the linker passes its
// drafts through here, and the tests of jobs run again with every plan staged that can be.
#include <stdlib.h>
#include <string.h>

#include "fft/plan/search/search.h"
#include "tests/emulated/groups.h"
#include "tests/support/backend.h"
#include "tests/support/job_kernels.h"
#include "tests/support/suites.h"

__typeof__(fft_submit) submit_fairly __asm__("__real_fft_submit");
__typeof__(fft_submit) submit_biased __asm__("__wrap_fft_submit");

static bool prefers_staging;

static bool is_staged(const fft_draft *draft) {
    for (int i = 0; i < draft->count; i++)
        if (draft->passes[i].action == FFT_COPY)
            return true;
    return false;
}

// A draft that is not staged is kept at a price that any staged one beats.
void submit_biased(fft_search *search) {
    const double handicap = 1e6;
    const double before = search->best.cost;
    if (!prefers_staging || is_staged(&search->trial)) {
        submit_fairly(search);
        return;
    }
    search->best.cost = before / handicap;
    submit_fairly(search);
    const bool has_won = search->best.cost < before / handicap;
    search->best.cost = has_won ? search->best.cost * handicap : before;
}

void prefer_staging(void) {
    prefers_staging = true;
}

void stop_preferring(void) {
    prefers_staging = false;
}

TEST(even_small_calls_are_staged_here) {
    const tcfftProblem problems[] = {{.n = {64}, .inputFormat = TCFFT_BF16},
                                     {.n = {64}, .flags = TCFFT_FFTSHIFT_OUTPUT},
                                     {.n = {67}},
                                     {.n = {64}, .operation = TCFFT_CONVOLVE}};
    for (int i = 0; i < COUNT(problems); i++)
        expect_job_right_by((test_job){.problem = problems[i]}, "fft_copy", 0);
}

// Integers fit FP16 as they are, and a byte has a known bound.
LOOP_TEST(only_an_unknown_range_takes_an_amax, 0, 5) {
    test_job job = job_of((test_shape){2, {64, 32}}, 3);
    job.problem.inputFormat =
        (tcfftFormat[]){TCFFT_INT8, TCFFT_UINT8, TCFFT_INT16, TCFFT_FP16, TCFFT_INT16}[_i];
    job.problem.outputFormat = _i == 1 || _i == 4 ? TCFFT_FP32 : TCFFT_FP16;
    job.problem.flags = _i == 3 ? TCFFT_FFTSHIFT_OUTPUT : 0;
    job.scale = 1.0 / 256;
    ck_assert(job_uses(&job, "fft_amax") == (_i == 4));
    expect_job_right_by(job, "fft_copy", 0);
}

// A plain output needs no copy for it. job_run checks the flag against the output.
LOOP_TEST(a_pass_that_only_reads_sets_the_flag, 0, 4) {
    test_job job = job_of((test_shape){2, {64, 32}}, 3);
    job.problem.inputFormat = TCFFT_INT8;
    job.problem.outputFormat = TCFFT_FP16;
    job.problem.type = _i < 2 ? TCFFT_C2C : TCFFT_R2C;
    job.watches_overflow = true;
    int *flag = backend_allocate(sizeof *flag);
    const tcfftHandle plan = job_plan(&job, NULL, flag);
    char text[2048];
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    SUCCEEDS(tcfftDestroy(plan));
    backend_free(flag);
    REQUIRE(strstr(text, "looks for overflow"), "the plan is\n%s", text);
    const job_data data = job_constant(&job, _i % 2 ? 32 : 31);
    double complex *result = job_run(&job, data);
    ck_assert(creal(result[0]) == (_i % 2 ? INFINITY : 63488));
    free(result);
    job_data_free(data);
}

// Their transforms have a scale and a direction that are not the call's.
LOOP_TEST(the_transforms_of_a_gradient_may_be_staged, 0, 4) {
    const test_job job = {.problem = {.rank = 2,
                                      .n = {40, 15},
                                      .type = _i % 2 ? TCFFT_C2C : TCFFT_R2R,
                                      .batchRank = 1,
                                      .batch = {5},
                                      .outputFormat = _i / 2 ? TCFFT_BF16 : TCFFT_FP16,
                                      .operation = TCFFT_CONVOLVE,
                                      .mode = TCFFT_SAME,
                                      .filterLength = {21, 5},
                                      .flags = TCFFT_FILTER_GRADIENT},
                          .scale = 0.3,
                          .inverse = true};
    ck_assert(job_uses(&job, "fft_copy"));
    expect_gradient_right(&job, job_noise(&job, 1, 1));
}

void add_staged_tests(TCase *tests) {
    add_file_tests(tests);
    add_known_value_tests(tests);
    add_job_range_tests(tests);
    add_filter_range_tests(tests);
    add_job_corner_tests(tests);
    add_job_draw_tests(tests);
    add_chunk_tests(tests);
    tcase_add_checked_fixture(tests, prefer_staging, stop_preferring);
}

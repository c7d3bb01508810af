// What TCFFT_OUT_OF_PLACE_ONLY saves, in every kind and size, and the bound for other plans.
#include <string.h>

#include "tests/support/job_draw.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

enum { LARGEST_LOG2 = 27, SHAPES_A_RANK = 4 };

LOOP_TEST(out_of_place_only_needs_little_workspace, 0, LARGEST_LOG2 + 1) {
    test_random random = {(uint64_t)_i};
    for (int kind = 0; kind < JOB_KINDS; kind++)
        for (int i = 0; i < 1 + 2 * SHAPES_A_RANK; i++) {
            test_shape shape =
                random_shape(&random, 1 + (i + SHAPES_A_RANK - 1) / SHAPES_A_RANK, _i);
            test_job job = with_placement(job_of_kind(kind, shape, 1), OUT_OF_PLACE_ONLY);
            expect_little_workspace(&job);
            job.problem.batch[0] = odd_batch(shape, 1 << 25);
            expect_little_workspace(&job);
            job = along_columns(job, 24);
            expect_little_workspace(&job);
        }
}

// These transforms, signals and filters are small, and the batch is far too large to hold.
LOOP_TEST(no_batch_takes_the_workspace_past_its_bound, 0, 150) {
    test_random random = {(uint64_t)_i};
    test_job job = draw_job(&random, 14);
    tcfftProblem *p = &job.problem;
    p->batchRank = 2;
    memcpy(p->batch, (long long[]){50000, 3, 0}, sizeof p->batch);
    memset(p->inputStride, 0, sizeof p->inputStride);
    memset(p->outputStride, 0, sizeof p->outputStride);
    memset(p->inputBatchStride, 0, sizeof p->inputBatchStride);
    memset(p->outputBatchStride, 0, sizeof p->outputBatchStride);
    p->frameStride = p->inputPlane = p->outputPlane = 0;
    job.watches_overflow = true;
    size_t bytes = job_workspace(&job);
    size_t spectra = job_filters(&job) ? 8 << 20 : 4096;
    REQUIRE(bytes <= (64 << 20) + spectra, "%s: the workspace has %zu bytes", job_name(&job),
            bytes);
}

LOOP_TEST(a_spectrometer_of_any_duration_has_a_bounded_workspace, 8, 23) {
    for (int crosses = 0; crosses < 2; crosses++) {
        const test_job job = {.problem = {.n = {1 << _i},
                                          .hop = 1 << _i,
                                          .signalLength = 1LL << 36,
                                          .inputFormat = TCFFT_INT8,
                                          .outputFormat = TCFFT_FP32,
                                          .flags = TCFFT_SUM_FRAMES |
                                                   (crosses ? TCFFT_CROSS_SPECTRUM : TCFFT_POWER)}};
        ck_assert_uint_le(job_workspace(&job),
                          (size_t)(crosses && _i > 20 ? 32 << _i : 64 << 20) + 4096);
    }
}

void add_workspace_tests(TCase *tests) {
    add_file_tests(tests);
}

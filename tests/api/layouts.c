// Embeds, strides and distances put each element where the documentation says.
#include <limits.h>
#include <stdbool.h>

#include "tests/api/groups.h"
#include "tests/api/probe.h"

// Three transforms of 2x4x8, in cuFFT's terms.
static const struct {
    tcfftType type;
    int inembed[3], istride, idist;
    int onembed[3], ostride, odist;
    bool runs_in_place;
} embedded[] = {{TCFFT_C2C, {0, 5, 9}, 2, 200, {0, 5, 9}, 2, 200, true},
                {TCFFT_C2C, {0, 4, 8}, 3, 1, {0, 6, 8}, 1, 97, false},
                {TCFFT_C2C, {0, 4, 8}, 1, 0, {0, 4, 8}, 3, 1, false},
                {TCFFT_R2C, {0, 4, 8}, 1, 64, {0, 4, 5}, 1, 40, false},
                {TCFFT_R2C, {0, 5, 12}, 1, 122, {0, 5, 6}, 1, 61, true},
                {TCFFT_R2C, {0, 4, 9}, 3, 1, {0, 4, 5}, 2, 81, false},
                {TCFFT_C2R, {0, 4, 5}, 1, 40, {0, 4, 10}, 1, 80, true},
                {TCFFT_C2R, {0, 4, 8}, 2, 129, {0, 5, 9}, 3, 1, false}};

LOOP_TEST(the_advanced_layout_is_followed, 0, COUNT(embedded)) {
    const __typeof__(*embedded) *e = &embedded[_i];
    long long in_row = (long long)e->inembed[2] * e->istride;
    long long out_row = (long long)e->onembed[2] * e->ostride;
    tcfftProblem layout = {.rank = 3,
                           .n = {2, 4, 8},
                           .batchRank = 1,
                           .batch = {3},
                           .type = e->type,
                           .inputStride = {e->inembed[1] * in_row, in_row, e->istride},
                           .inputBatchStride = {e->idist},
                           .outputStride = {e->onembed[1] * out_row, out_row, e->ostride},
                           .outputBatchStride = {e->odist}};
    tcfftHandle plans[2] = {plan_problem(layout)};
    SUCCEEDS(tcfftPlanMany(&plans[1], 3, (const int[]){2, 4, 8}, e->inembed, e->istride, e->idist,
                           e->onembed, e->ostride, e->odist, e->type, 3));
    for (int i = 0; i < COUNT(plans); i++) {
        probe_plan(plans[i], &layout, PROBE_APART, NULL);
        if (e->runs_in_place)
            probe_plan(plans[i], &layout, 0, NULL);
        SUCCEEDS(tcfftDestroy(plans[i]));
    }
}

LOOP_TEST(one_side_may_be_dense_and_the_other_strided, 0, 2) {
    const tcfftProblem layout = {.n = {16},
                                 .batchRank = 2,
                                 .batch = {2, 3},
                                 .type = TCFFT_R2C,
                                 .inputStride = {_i ? 1 : 3},
                                 .inputBatchStride = {_i ? 48 : 50, _i ? 16 : 1},
                                 .outputStride = {_i ? 3 : 1},
                                 .outputBatchStride = {_i ? 30 : 27, _i ? 1 : 9}};
    tcfftProblem problem = layout;
    long long *strides = _i ? problem.inputStride : problem.outputStride;
    long long *batch_strides = _i ? problem.inputBatchStride : problem.outputBatchStride;
    strides[0] = batch_strides[0] = batch_strides[1] = 0;
    tcfftHandle plan = plan_problem(problem);
    probe_plan(plan, &layout, PROBE_APART, NULL);
    SUCCEEDS(tcfftDestroy(plan));
}

LOOP_TEST(strides_that_are_never_taken_do_not_matter, 0, 2) {
    const tcfftProblem problem = {.rank = 3,
                                  .n = {1, 8, 1},
                                  .batchRank = 2,
                                  .batch = {1, 3},
                                  .type = _i ? TCFFT_R2C : TCFFT_C2C,
                                  .inputStride = {LLONG_MAX, _i ? 2 : 1, 7},
                                  .inputBatchStride = {0, _i ? 16 : 8},
                                  .outputStride = {0, 1, LLONG_MAX},
                                  .outputBatchStride = {LLONG_MAX, 8}};
    tcfftProblem layout = problem;
    layout.inputStride[0] = layout.outputStride[2] = layout.outputBatchStride[0] = 0;
    tcfftHandle plan = plan_problem(problem);
    probe_plan(plan, &layout, 0, NULL);
    SUCCEEDS(tcfftDestroy(plan));
}

TEST(an_empty_batch_may_have_any_other_lengths) {
    tcfftHandle plan = plan_problem((tcfftProblem){.n = {8},
                                                   .batchRank = 3,
                                                   .batch = {LLONG_MAX, LLONG_MAX, 0},
                                                   .outputStride = {1},
                                                   .outputBatchStride = {LLONG_MAX}});
    SUCCEEDS(tcfftExec(plan, NULL, NULL, TCFFT_FORWARD));
    SUCCEEDS(tcfftDestroy(plan));
}

TEST(a_smaller_batch_cuts_the_slowest_axis_short) {
    tcfftProblem layout = {.n = {16},
                           .batchRank = 2,
                           .batch = {4, 3},
                           .inputStride = {3},
                           .inputBatchStride = {48, 1},
                           .outputStride = {3},
                           .outputBatchStride = {48, 1}};
    tcfftHandle plan = plan_problem(layout);
    tcfftExecOptions options = {.size = sizeof options, .flags = TCFFT_WITH_BATCH, .batch = 7};
    FAILS(tcfftExecWithOptions(plan, NULL, NULL, TCFFT_FORWARD, &options), TCFFT_INVALID_VALUE,
          "multiple of 3");
    options.batch = 6;
    layout.batch[0] = 2;
    probe_plan(plan, &layout, PROBE_APART, &options); // where the whole batch's input would lie
    SUCCEEDS(tcfftDestroy(plan));
}

TEST(batch_axes_that_step_evenly_may_be_cut_anywhere) {
    const tcfftProblem layout = {.n = {16},
                                 .batchRank = 1,
                                 .batch = {7},
                                 .inputStride = {1},
                                 .inputBatchStride = {20},
                                 .outputStride = {1},
                                 .outputBatchStride = {16}};
    tcfftHandle plan = plan_problem((tcfftProblem){.n = {16},
                                                   .batchRank = 2,
                                                   .batch = {4, 3},
                                                   .inputStride = {1},
                                                   .inputBatchStride = {60, 20}});
    tcfftExecOptions options = {.size = sizeof options, .flags = TCFFT_WITH_BATCH, .batch = 7};
    probe_plan(plan, &layout, PROBE_APART, &options);
    SUCCEEDS(tcfftDestroy(plan));
}

void add_api_layout_tests(TCase *tests) {
    add_file_tests(tests);
}

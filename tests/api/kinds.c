// Every way to ask for a kind, a rank and a format, in the default layout.
#include <stdlib.h>

#include "tests/api/groups.h"
#include "tests/api/probe.h"
#include "tests/support/arrays.h"

static const tcfftType kinds[] = {TCFFT_C2C, TCFFT_R2C, TCFFT_C2R};

// Destroys the plan.
static void expect_solves(tcfftHandle plan, tcfftProblem problem) {
    probe_plan(plan, &problem, PROBE_APART, NULL);
    probe_plan(plan, &problem, 0, NULL);
    SUCCEEDS(tcfftDestroy(plan));
}

LOOP_TEST(the_calls_without_a_data_type_plan_every_kind, 0, COUNT(kinds)) {
    tcfftType type = kinds[_i];
    tcfftProblem rows = {.rank = 1, .n = {64}, .type = type, .batchRank = 1, .batch = {3}};
    tcfftProblem image = {.rank = 2, .n = {4, 32}, .type = type};
    tcfftProblem volume = {.rank = 3, .n = {2, 4, 16}, .type = type};
    tcfftHandle plan = 0;
    size_t bytes;
    SUCCEEDS(tcfftPlan1d(&plan, 64, type, 3));
    expect_solves(plan, rows);
    SUCCEEDS(tcfftPlan2d(&plan, 4, 32, type));
    expect_solves(plan, image);
    SUCCEEDS(tcfftPlan3d(&plan, 2, 4, 16, type));
    expect_solves(plan, volume);
    SUCCEEDS(tcfftCreate(&plan));
    SUCCEEDS(tcfftMakePlan3d(plan, 2, 4, 16, type, &bytes));
    expect_solves(plan, volume);
    SUCCEEDS(tcfftPlanMany(&plan, 3, (const int[]){2, 4, 16}, NULL, 0, 0, NULL, 0, 0, type, 1));
    expect_solves(plan, volume);
}

LOOP_TEST(a_problem_takes_either_format, 0, 2 * COUNT(kinds)) {
    tcfftProblem problem = {.rank = 2, .n = {8, 16}, .batchRank = 1, .batch = {3}};
    problem.type = kinds[_i / 2];
    problem.inputFormat = problem.outputFormat = _i % 2 ? TCFFT_BF16 : TCFFT_FP16;
    expect_solves(plan_problem(problem), problem);
}

static const struct {
    tcfftDataType input, output, execution;
    tcfftType type;
    tcfftFormat format;
} data_types[] = {{TCFFT_C_16F, TCFFT_C_16F, TCFFT_R_16F, TCFFT_C2C, TCFFT_FP16},
                  {TCFFT_R_16F, TCFFT_C_16F, TCFFT_C_16F, TCFFT_R2C, TCFFT_FP16},
                  {TCFFT_C_16F, TCFFT_R_16F, TCFFT_R_16F, TCFFT_C2R, TCFFT_FP16},
                  {TCFFT_C_16BF, TCFFT_C_16BF, TCFFT_C_16BF, TCFFT_C2C, TCFFT_BF16},
                  {TCFFT_R_16BF, TCFFT_C_16BF, TCFFT_R_16BF, TCFFT_R2C, TCFFT_BF16},
                  {TCFFT_C_16BF, TCFFT_R_16BF, TCFFT_C_16F, TCFFT_C2R, TCFFT_BF16}};

LOOP_TEST(the_kind_follows_from_the_data_types, 0, COUNT(data_types)) {
    tcfftProblem problem = {.rank = 1, .n = {128}, .batchRank = 1, .batch = {2}};
    problem.type = data_types[_i].type;
    problem.inputFormat = problem.outputFormat = data_types[_i].format;
    tcfftHandle plan = 0;
    size_t bytes;
    SUCCEEDS(tcfftCreate(&plan));
    SUCCEEDS(tcfftXtMakePlanMany(plan, 1, problem.n, NULL, 1, 1, data_types[_i].input, NULL, 1, 1,
                                 data_types[_i].output, 2, &bytes, data_types[_i].execution));
    expect_solves(plan, problem);
}

LOOP_TEST(the_size_calls_agree_on_volumes, 0, COUNT(kinds)) {
    size_t wanted = 0;
    size_t sizes[2] = {1, 1};
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftCreate(&plan));
    SUCCEEDS(tcfftEstimate3d(128, 128, 128, kinds[_i], &sizes[0]));
    SUCCEEDS(tcfftGetSize3d(plan, 128, 128, 128, kinds[_i], &sizes[1]));
    SUCCEEDS(tcfftMakePlan3d(plan, 128, 128, 128, kinds[_i], &wanted));
    ck_assert_uint_eq(sizes[0], wanted);
    ck_assert_uint_eq(sizes[1], wanted);
    SUCCEEDS(tcfftDestroy(plan));
}

static tcfftResult exec_typed(tcfftType type, tcfftHandle plan, const void *in, void *out) {
    if (type == TCFFT_C2C)
        return tcfftExecC2C(plan, in, out, TCFFT_FORWARD);
    return type == TCFFT_R2C ? tcfftExecR2C(plan, in, out) : tcfftExecC2R(plan, in, out);
}

LOOP_TEST(a_typed_call_runs_only_fp16_plans_of_its_kind, 0, COUNT(kinds)) {
    static const char *const advice[] = {"call tcfftExecC2C", "call tcfftExecR2C",
                                         "call tcfftExecC2R"};
    tcfftProblem problem = {.n = {64}, .type = kinds[_i]};
    tcfftHandle plan = plan_problem(problem);
    problem.inputFormat = problem.outputFormat = TCFFT_BF16;
    tcfftHandle bf16_plan = plan_problem(problem);
    job_arrays arrays =
        arrays_with_noise(&(test_job){.problem = {.n = {64}, .type = kinds[_i]}}, 1);
    test_buffer in = arrays.in;
    test_buffer out = arrays.out;
    test_buffer untyped_out = buffer_create(out.bytes);

    for (int other = 0; other < COUNT(kinds); other++)
        if (other != _i)
            FAILS(exec_typed(kinds[other], plan, in.data, out.data), TCFFT_INVALID_TYPE,
                  advice[_i]);
    FAILS(exec_typed(kinds[_i], bf16_plan, in.data, out.data), TCFFT_INVALID_TYPE, "BF16");
    ck_assert(buffer_is_unwritten(out));

    // The wrong direction for a real transform, which must not matter.
    int direction = kinds[_i] == TCFFT_R2C ? TCFFT_INVERSE : TCFFT_FORWARD;
    SUCCEEDS(tcfftSetScale(plan, 2, 3));
    SUCCEEDS(exec_typed(kinds[_i], plan, in.data, out.data));
    SUCCEEDS(tcfftXtExec(plan, in.data, untyped_out.data, direction));
    void *result = buffer_read(out);
    ck_assert(!buffer_is_unwritten(out) && buffer_equals(untyped_out, result));

    free(result);
    buffer_destroy(untyped_out);
    arrays_destroy(&arrays);
    SUCCEEDS(tcfftDestroy(bf16_plan));
    SUCCEEDS(tcfftDestroy(plan));
}

void add_api_kind_tests(TCase *tests) {
    add_file_tests(tests);
}

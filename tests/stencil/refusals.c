// Bad arguments get a code and a message, and change nothing.
#include <math.h>
#include <stdio.h>

#include "tests/stencil/grids.h"

TEST(refuses_bad_problems) {
    const struct {
        tcstencilProblem problem;
        tcstencilResult result;
        const char *words;
    } cases[] = {
        {{.n = {4, 4, 4}}, TCSTENCIL_INVALID_VALUE, "problem->size"},
        {PROBLEM(4, 0, 4, .flags = 0), TCSTENCIL_INVALID_SIZE, "n[1] is 0"},
        {PROBLEM(4, 4, -1, .flags = 0), TCSTENCIL_INVALID_SIZE, "n[2] is -1"},
        {PROBLEM(1LL << 62, 4, 4, .flags = 0), TCSTENCIL_INVALID_SIZE, "n[0]"},
        {PROBLEM(1 << 30, 1 << 30, 1 << 30, .flags = 0), TCSTENCIL_INVALID_SIZE, "2^48"},
        {PROBLEM(4, 4, 4, .radius = 5), TCSTENCIL_INVALID_VALUE, "radius is 5"},
        {PROBLEM(4, 4, 4, .timeOrder = 3), TCSTENCIL_INVALID_VALUE, "timeOrder is 3"},
        {PROBLEM(4, 4, 4, .type = (tcstencilType)2), TCSTENCIL_INVALID_TYPE, "type is 2"},
        {PROBLEM(4, 4, 4, .flags = 2), TCSTENCIL_INVALID_VALUE, "flags"},
        {PROBLEM(4, 4, 4, .stepsPerVisit = -1), TCSTENCIL_INVALID_VALUE, "stepsPerVisit is -1"},
        {PROBLEM(4, 4, 4, .bits = 1), TCSTENCIL_INVALID_VALUE, "2 to 31"},
        {PROBLEM(4, 4, 4, .bits = 32), TCSTENCIL_INVALID_VALUE, "2 to 31"},
        {PROBLEM(4, 4, 4, .weights[1][4] = NAN), TCSTENCIL_INVALID_VALUE, "weights[1][4]"},
        {PROBLEM(4, 4, 4, .weights[1][4] = 1e300), TCSTENCIL_INVALID_VALUE, "finite"},
        {PROBLEM(4, 4, 4, .radius = 1, .weights[2][0] = 1), TCSTENCIL_INVALID_VALUE, "beyond"},
    };
    tcstencilHandle plan = -7;
    size_t bytes = 0;
    for (int i = 0; i < COUNT(cases); i++) {
        EXPECT(tcstencilPlan(&plan, &cases[i].problem), cases[i].result, cases[i].words);
        EXPECT(tcstencilGetLeastBudget(&cases[i].problem, &bytes), cases[i].result, cases[i].words);
    }
    tcstencilProblem good = PROBLEM(4, 4, 4, .flags = 0);
    EXPECT(tcstencilPlan(&plan, NULL), TCSTENCIL_INVALID_VALUE, "problem is NULL");
    EXPECT(tcstencilPlan(NULL, &good), TCSTENCIL_INVALID_VALUE, "plan is NULL");
    EXPECT(tcstencilGetLeastBudget(&good, NULL), TCSTENCIL_INVALID_VALUE, "bytes is NULL");
    ck_assert(plan == -7 && bytes == 0);
    ck_assert_str_eq(tcstencilGetErrorString(TCSTENCIL_NOT_FINITE), "TCSTENCIL_NOT_FINITE");
}

// The last grid is so thin that it needs less in core.
LOOP_TEST(names_the_least_budget, 0, 5) {
    grid field = grid_of_noise(
        PROBLEM(_i == 4 ? 3 : 40, 5, 6, .stepsPerVisit = _i % 2 * 3, .bits = _i / 2 % 2 * 16));
    size_t least = least_budget(&field.problem);
    char words[64];
    (void)snprintf(words, sizeof words, "is %zu bytes", least);
    tcstencilHandle plan = 0;
    field.problem.memoryBudget = least - 1;
    EXPECT(tcstencilPlan(&plan, &field.problem), TCSTENCIL_INVALID_SIZE, words);
    field.problem.memoryBudget = least;
    tcstencilInfo info = grid_advance(&field, 2);
    ck_assert_uint_eq(info.gpuBytes, least);
    ck_assert_int_eq(info.stepsPerVisit, _i == 4 ? 0 : _i % 2 ? 3 : 1);
    grid_free(&field);
}

TEST(refuses_bad_calls) {
    grid start = grid_of_noise(PROBLEM(4, 4, 4, .flags = 0));
    grid field = grid_copy(&start);
    float *previous = field.arrays[PREVIOUS];
    float *now = field.arrays[NOW];
    tcstencilInfo info;
    tcstencilHandle plan = grid_plan(&field, &info);
    tcstencilResult bad = TCSTENCIL_INVALID_VALUE;
    EXPECT(tcstencilExec(plan, NULL, now, NULL, 1, NULL, NULL), bad, "previous is NULL");
    EXPECT(tcstencilExec(plan, previous, NULL, NULL, 1, NULL, NULL), bad, "now is NULL");
    EXPECT(tcstencilExec(plan, now, now, NULL, 1, NULL, NULL), bad, "overlap");
    EXPECT(tcstencilExec(plan, now + 63, now, NULL, 1, NULL, NULL), bad, "overlap");
    EXPECT(tcstencilExec(plan, previous, now, NULL, -1, NULL, NULL), bad, "steps is -1");
    EXPECT(tcstencilExec(plan, previous, now, NULL, 1, &(tcstencilExecOptions){0}, NULL), bad,
           "options->size");
    EXPECT(tcstencilExec(plan, previous, now, &(float){NAN}, 1, NULL, NULL), TCSTENCIL_NOT_FINITE,
           "factor");
    EXPECT(tcstencilGetInfo(plan, &(tcstencilInfo){0}), bad, "info->size");
    SUCCEEDS(tcstencilDestroy(plan));

    field.problem.flags = TCSTENCIL_PER_CELL_FACTOR;
    tcstencilHandle later = grid_plan(&field, &info);
    EXPECT(tcstencilExec(later, previous, now, NULL, 1, NULL, NULL), bad, "factor is NULL");
    EXPECT(tcstencilExec(plan, previous, now, NULL, 1, NULL, NULL), TCSTENCIL_INVALID_PLAN,
           "destroyed");
    EXPECT(tcstencilDestroy(plan), TCSTENCIL_INVALID_PLAN, "destroyed");
    SUCCEEDS(tcstencilDestroy(later));
    ck_assert(grids_equal(&field, &start));
    grid_free(&start);
    grid_free(&field);
}

void add_refusal_tests(Suite *suite) {
    TCase *tests = add_case(suite, "refusals", 0);
    add_file_tests(tests);
}

// Every planning call leads to the same transform, and every size call to the same size.
#include <string.h>

#include "tests/api/groups.h"
#include "tests/support/job.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

static tcfftHandle created(void) {
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftCreate(&plan));
    return plan;
}

// Destroys the plan.
static void expect_plan_computes(tcfftHandle plan, test_shape shape, long long batch) {
    test_job job = with_placement(job_of(shape, batch), IN_PLACE);
    job_arrays arrays = arrays_with_noise(&job, 1);
    SUCCEEDS(arrays_exec(plan, &arrays));
    expect_arrays_right(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    arrays_destroy(&arrays);
}

TEST(the_basic_calls_plan) {
    tcfftHandle plan = 0;
    size_t bytes;
    SUCCEEDS(tcfftPlan1d(&plan, 512, TCFFT_C2C, 3));
    expect_plan_computes(plan, (test_shape){1, {512}}, 3);
    SUCCEEDS(tcfftPlan2d(&plan, 16, 64, TCFFT_C2C));
    expect_plan_computes(plan, (test_shape){2, {16, 64}}, 1);
    plan = created();
    SUCCEEDS(tcfftMakePlan1d(plan, 512, TCFFT_C2C, 3, &bytes));
    expect_plan_computes(plan, (test_shape){1, {512}}, 3);
    plan = created();
    SUCCEEDS(tcfftMakePlan2d(plan, 16, 64, TCFFT_C2C, &bytes));
    expect_plan_computes(plan, (test_shape){2, {16, 64}}, 1);
}

TEST(the_many_calls_plan_contiguous_layouts) {
    const test_shape shape = {2, {16, 64}};
    const int n[] = {16, 64};
    const int embed[] = {-5, 64}; // the first is ignored
    const long long embed64[] = {0, 64};
    tcfftHandle plan = 0;
    size_t bytes;
    SUCCEEDS(tcfftPlanMany(&plan, 2, n, NULL, -3, 0, NULL, 7, -1, TCFFT_C2C, 3));
    expect_plan_computes(plan, shape, 3);
    SUCCEEDS(tcfftPlanMany(&plan, 2, n, embed, 1, 0, embed, 1, 5, TCFFT_C2C, 1));
    expect_plan_computes(plan, shape, 1);
    plan = created();
    SUCCEEDS(tcfftMakePlanMany(plan, 2, n, embed, 1, 1024, embed, 1, 1024, TCFFT_C2C, 3, &bytes));
    expect_plan_computes(plan, shape, 3);
    plan = created();
    SUCCEEDS(tcfftMakePlanMany64(plan, 2, shape.n, embed64, 1, 1024, embed64, 1, 1024, TCFFT_C2C, 3,
                                 &bytes));
    expect_plan_computes(plan, shape, 3);
    plan = created();
    SUCCEEDS(tcfftXtMakePlanMany(plan, 2, shape.n, NULL, 1, 1, TCFFT_C_16F, NULL, 1, 1, TCFFT_C_16F,
                                 3, &bytes, TCFFT_C_16F));
    expect_plan_computes(plan, shape, 3);
}

TEST(zero_means_the_default_in_a_problem) {
    tcfftHandle plan = 0;
    tcfftProblem problem = {.size = sizeof problem, .n = {1024}};
    SUCCEEDS(tcfftPlan(&plan, &problem));
    expect_plan_computes(plan, (test_shape){1, {1024}}, 1);
}

TEST(batch_axes_multiply) {
    tcfftHandle plan = 0;
    tcfftProblem problem = {.size = sizeof problem, .n = {64}, .batchRank = 3, .batch = {2, 3, 5}};
    SUCCEEDS(tcfftPlan(&plan, &problem));
    expect_plan_computes(plan, (test_shape){1, {64}}, 30);
}

TEST(a_newer_problem_works_while_its_new_fields_are_zero) {
    struct {
        tcfftProblem known;
        long long added;
    } newer = {.known = {.size = sizeof newer, .n = {1024}}};
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftPlan(&plan, &newer.known));
    expect_plan_computes(plan, (test_shape){1, {1024}}, 1);
    newer.added = 1;
    FAILS(tcfftPlan(&plan, &newer.known), TCFFT_NOT_SUPPORTED, "problem->size");
}

TEST(an_older_problem_is_read_no_further_than_its_size) {
    enum { FIRST_VERSION_BYTES = 72 };
    tcfftProblem problem = {.size = FIRST_VERSION_BYTES, .n = {256}, .batchRank = 1, .batch = {3}};
    memset((char *)&problem + FIRST_VERSION_BYTES, 0xff, sizeof problem - FIRST_VERSION_BYTES);
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftPlan(&plan, &problem));
    expect_plan_computes(plan, (test_shape){1, {256}}, 3);
}

TEST(the_size_calls_agree) {
    test_shape shape = shape_with_workspace();
    int n = (int)shape.n[0];
    size_t wanted = 0;
    size_t sizes[10] = {0};
    tcfftHandle plan = created();
    SUCCEEDS(tcfftEstimate1d(n, TCFFT_C2C, 1, &sizes[0]));
    SUCCEEDS(tcfftEstimate2d(1, n, TCFFT_C2C, &sizes[1]));
    SUCCEEDS(tcfftEstimateMany(1, &n, NULL, 1, 1, NULL, 1, 1, TCFFT_C2C, 1, &sizes[2]));
    SUCCEEDS(tcfftGetSize1d(plan, n, TCFFT_C2C, 1, &sizes[3]));
    SUCCEEDS(tcfftGetSize2d(plan, 1, n, TCFFT_C2C, &sizes[4]));
    SUCCEEDS(tcfftGetSizeMany(plan, 1, &n, NULL, 1, 1, NULL, 1, 1, TCFFT_C2C, 1, &sizes[5]));
    SUCCEEDS(tcfftGetSizeMany64(plan, 1, shape.n, NULL, 1, 1, NULL, 1, 1, TCFFT_C2C, 1, &sizes[6]));
    SUCCEEDS(tcfftXtGetSizeMany(plan, 1, shape.n, NULL, 1, 1, TCFFT_C_16F, NULL, 1, 1, TCFFT_C_16F,
                                1, &sizes[7], TCFFT_C_16F));
    SUCCEEDS(tcfftMakePlan1d(plan, n, TCFFT_C2C, 1, &wanted));
    SUCCEEDS(tcfftGetSize(plan, &sizes[8]));
    SUCCEEDS(tcfftGetSize1d(plan, n, TCFFT_C2C, 1, &sizes[9]));
    ck_assert_uint_gt(wanted, 0);
    for (int i = 0; i < COUNT(sizes); i++)
        ck_assert_uint_eq(sizes[i], wanted);
    SUCCEEDS(tcfftDestroy(plan));
}

void add_planning_tests(TCase *tests) {
    add_file_tests(tests);
    add_api_kind_tests(tests);
    add_api_layout_tests(tests);
    add_api_placement_tests(tests);
}

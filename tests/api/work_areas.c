// Who supplies the workspace, and how large it gets.
#include "tests/support/job.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

// An in-place transform that needs a work area.
typedef struct {
    job_arrays arrays;
    test_buffer work_area;
    tcfftHandle plan; // created, but not planned
} scene;

static scene scene_create(void) {
    test_job job = with_placement(job_of(shape_with_workspace(), 1), IN_PLACE);
    size_t bytes = 0;
    SUCCEEDS(tcfftEstimate1d((int)job.problem.n[0], TCFFT_C2C, 1, &bytes));
    scene made = {.arrays = arrays_with_noise(&job, 1),
                  .work_area = buffer_create_at(bytes, 16, true)};
    SUCCEEDS(tcfftCreate(&made.plan));
    return made;
}

static void scene_plan(const scene *s) {
    size_t bytes;
    SUCCEEDS(tcfftMakePlan1d(s->plan, (int)s->arrays.job.problem.n[0], TCFFT_C2C, 1, &bytes));
}

static tcfftResult scene_exec(const scene *s) {
    return arrays_exec(s->plan, &s->arrays);
}

// The data must have been transformed once, through the scene's work area.
static void scene_finish(const scene *s) {
    expect_arrays_right(&s->arrays);
    SUCCEEDS(tcfftDestroy(s->plan));
    ck_assert(!buffer_is_unwritten(s->work_area));
    buffer_destroy(s->work_area);
    arrays_destroy(&s->arrays);
}

TEST(without_automatic_allocation_the_caller_supplies_it) {
    scene s = scene_create();
    SUCCEEDS(tcfftSetAutoAllocation(s.plan, 0));
    scene_plan(&s);
    FAILS(scene_exec(&s), TCFFT_NO_WORKSPACE, "tcfftSetWorkArea");
    ck_assert(buffer_equals(s.arrays.in, s.arrays.in_image));
    SUCCEEDS(tcfftSetWorkArea(s.plan, s.work_area.data));
    SUCCEEDS(scene_exec(&s));
    scene_finish(&s);
}

TEST(it_may_be_set_before_planning) {
    scene s = scene_create();
    SUCCEEDS(tcfftSetWorkArea(s.plan, s.work_area.data));
    scene_plan(&s);
    SUCCEEDS(scene_exec(&s));
    scene_finish(&s);
}

TEST(an_option_replaces_the_automatic_one) {
    scene s = scene_create();
    scene_plan(&s);
    char *data = s.arrays.in.data;
    tcfftExecOptions options = {.size = sizeof options, .flags = TCFFT_WITH_WORK_AREA};
    FAILS(tcfftExecWithOptions(s.plan, data, data, TCFFT_FORWARD, &options), TCFFT_NO_WORKSPACE,
          "workArea is NULL");
    options.workArea = s.work_area.data;
    SUCCEEDS(tcfftExecWithOptions(s.plan, data, data, TCFFT_FORWARD, &options));
    scene_finish(&s);
}

TEST(bad_work_areas_are_refused) {
    scene s = scene_create();
    scene_plan(&s);
    FAILS(tcfftSetWorkArea(s.plan, NULL), TCFFT_INVALID_VALUE, "workArea is NULL");
    FAILS(tcfftSetWorkArea(s.plan, s.work_area.data + 8), TCFFT_INVALID_VALUE, "multiple of 16");
    SUCCEEDS(tcfftSetWorkArea(s.plan, s.arrays.in.data + 16));
    FAILS(scene_exec(&s), TCFFT_INVALID_VALUE, "overlaps");
    SUCCEEDS(tcfftSetWorkArea(s.plan, s.work_area.data));
    SUCCEEDS(scene_exec(&s));
    scene_finish(&s);
}

TEST(a_plan_that_needs_none_runs_without) {
    test_job job = with_placement(job_of((test_shape){1, {256}}, 4), IN_PLACE);
    job_arrays arrays = arrays_with_noise(&job, 1);
    tcfftHandle plan = 0;
    size_t bytes = 1;
    SUCCEEDS(tcfftCreate(&plan));
    SUCCEEDS(tcfftSetAutoAllocation(plan, 0));
    SUCCEEDS(tcfftMakePlan1d(plan, 256, TCFFT_C2C, 4, &bytes));
    ck_assert_uint_eq(bytes, 0);
    SUCCEEDS(tcfftSetWorkArea(plan, NULL));
    SUCCEEDS(arrays_exec(plan, &arrays));
    expect_arrays_right(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    arrays_destroy(&arrays);
}

TEST(the_workspace_does_not_grow_with_the_batch) {
    const size_t allowance = (size_t)64 << 20;
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftCreate(&plan));
    for (int index = 0; index < shapes_up_to(27); index++) {
        test_shape shape = shape_at(index);
        size_t one_transform = shape_points(shape) * sizeof(tcfftHalfComplex);
        long long largest_batch = (1LL << 40) / (long long)shape_points(shape);
        size_t bytes = 0;
        SUCCEEDS(tcfftGetSizeMany64(plan, shape.rank, shape.n, NULL, 1, 1, NULL, 1, 1, TCFFT_C2C,
                                    largest_batch, &bytes));
        REQUIRE(bytes <= allowance || bytes <= one_transform, "%s takes %zu bytes",
                shape_name(shape), bytes);
    }
    SUCCEEDS(tcfftDestroy(plan));
}

void add_work_area_tests(TCase *tests) {
    add_file_tests(tests);
}

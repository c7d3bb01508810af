// The exec calls, their options and their refusals.
#include <math.h>

#include "tests/support/job.h"
#include "tests/support/suites.h"

enum { POINTS = 256, BATCH = 5, POINT_BYTES = 4, BYTES = POINTS * BATCH * POINT_BYTES };

static job_arrays arrays;
static tcfftHandle plan;
static char *in, *out;

static void set_up(void) {
    test_job job = job_of((test_shape){1, {POINTS}}, BATCH);
    plan = job_plan(&job, NULL, NULL);
    arrays = arrays_with_noise(&job, 1);
    in = arrays.in.data;
    out = arrays.out.data;
}

static void tear_down(void) {
    ck_assert(buffer_equals(arrays.in, arrays.in_image));
    SUCCEEDS(tcfftDestroy(plan));
    arrays_destroy(&arrays);
}

static tcfftResult exec_with(tcfftExecOptions options) {
    options.size = sizeof options;
    return tcfftExecWithOptions(plan, in, out, TCFFT_FORWARD, &options);
}

TEST(every_exec_call_runs_the_plan) {
    SUCCEEDS(tcfftXtExec(plan, in, out, TCFFT_FORWARD));
    expect_arrays_right(&arrays);
    arrays.job.inverse = true;
    SUCCEEDS(
        tcfftExecC2C(plan, (const tcfftHalfComplex *)in, (tcfftHalfComplex *)out, TCFFT_INVERSE));
    expect_arrays_right(&arrays);
    arrays.job.inverse = false;
    SUCCEEDS(exec_with((tcfftExecOptions){.scale = NAN, .batch = -1})); // unflagged, so ignored
    expect_arrays_right(&arrays);
}

TEST(each_direction_has_its_scale) {
    SUCCEEDS(tcfftSetScale(plan, 3, -0.125));
    FAILS(tcfftSetScale(plan, 5, NAN), TCFFT_INVALID_VALUE, "inverse is nan");
    FAILS(tcfftSetScale(plan, -INFINITY, 5), TCFFT_INVALID_VALUE, "forward is -inf");
    FAILS(tcfftSetScale(plan, 0x1p61, 5), TCFFT_INVALID_VALUE, "2^60");
    FAILS(tcfftSetScale(plan, 5, -0x1p-61), TCFFT_INVALID_VALUE, "2^-60");
    arrays.job.scale = 3;
    SUCCEEDS(tcfftExec(plan, in, out, TCFFT_FORWARD));
    expect_arrays_right(&arrays);
    arrays.job.scale = -0.125;
    arrays.job.inverse = true;
    SUCCEEDS(tcfftExec(plan, in, out, TCFFT_INVERSE));
    expect_arrays_right(&arrays);
}

TEST(a_scale_may_be_set_before_planning) {
    size_t bytes;
    SUCCEEDS(tcfftDestroy(plan));
    SUCCEEDS(tcfftCreate(&plan));
    arrays.job.scale = 0.1;
    SUCCEEDS(tcfftSetScale(plan, arrays.job.scale, 1));
    SUCCEEDS(tcfftMakePlan1d(plan, POINTS, TCFFT_C2C, BATCH, &bytes));
    SUCCEEDS(tcfftExec(plan, in, out, TCFFT_FORWARD));
    expect_arrays_right(&arrays);
}

TEST(options_last_for_one_call) {
    job_arrays part = arrays; // whose check takes the rest of the output for a gap
    part.job.batch = 2;
    part.job.scale = 0.5;
    SUCCEEDS(exec_with((tcfftExecOptions){
        .flags = TCFFT_WITH_SCALE | TCFFT_WITH_BATCH, .scale = 0.5, .batch = 2}));
    expect_arrays_right(&part);
    SUCCEEDS(tcfftExec(plan, in, out, TCFFT_FORWARD));
    expect_arrays_right(&arrays);
}

TEST(an_empty_batch_does_nothing) {
    tcfftHandle empty = 0;
    SUCCEEDS(tcfftPlan1d(&empty, 1 << 20, TCFFT_C2C, 0));
    SUCCEEDS(tcfftExec(empty, in, out, TCFFT_FORWARD));
    SUCCEEDS(tcfftExec(empty, NULL, NULL, TCFFT_INVERSE));
    SUCCEEDS(exec_with((tcfftExecOptions){.flags = TCFFT_WITH_BATCH, .batch = 0}));
    ck_assert(buffer_is_unwritten(arrays.out));
    SUCCEEDS(tcfftDestroy(empty));
}

TEST(bad_arguments_write_nothing) {
    const tcfftResult code = TCFFT_INVALID_VALUE;
    FAILS(tcfftExec(plan, in, out, 0), code, "direction is 0");
    FAILS(tcfftExec(plan, in, out, 2), code, "direction is 2");
    FAILS(tcfftExec(plan, NULL, out, TCFFT_FORWARD), code, "in is NULL");
    FAILS(tcfftExec(plan, in, NULL, TCFFT_FORWARD), code, "out is NULL");
    FAILS(tcfftExec(plan, in + 2, out, TCFFT_FORWARD), code, "in is 0x");
    FAILS(tcfftExec(plan, in, out + 1, TCFFT_FORWARD), code, "out is 0x");
    ck_assert(buffer_is_unwritten(arrays.out));
}

TEST(bad_options_write_nothing) {
    const tcfftResult code = TCFFT_INVALID_VALUE;
    FAILS(exec_with((tcfftExecOptions){.flags = 1ULL << 40}), code, "flags is 0x10000000000");
    FAILS(exec_with((tcfftExecOptions){.flags = TCFFT_WITH_SCALE, .scale = INFINITY}), code,
          "scale is inf");
    FAILS(
        exec_with((tcfftExecOptions){.flags = TCFFT_WITH_WORK_AREA, .workArea = in + POINT_BYTES}),
        code, "multiple of 16");
    FAILS(exec_with((tcfftExecOptions){.flags = TCFFT_WITH_BATCH, .batch = BATCH + 1}),
          TCFFT_INVALID_SIZE, "batch is 6");
    FAILS(exec_with((tcfftExecOptions){.flags = TCFFT_WITH_BATCH, .batch = -1}), TCFFT_INVALID_SIZE,
          "batch is -1");

    struct {
        tcfftExecOptions known;
        long long added;
    } newer = {.added = 1};
    FAILS(tcfftExecWithOptions(plan, in, out, 1, NULL), code, "options is NULL");
    FAILS(tcfftExecWithOptions(plan, in, out, 1, &newer.known), code, "size is 0");
    newer.known.size = sizeof newer;
    FAILS(tcfftExecWithOptions(plan, in, out, 1, &newer.known), TCFFT_NOT_SUPPORTED,
          "newer fields");
    ck_assert(buffer_is_unwritten(arrays.out));
}

TEST(buffers_may_touch_but_not_overlap) {
    test_buffer both = buffer_create((size_t)2 * BYTES);
    char *first = both.data;
    char *second = both.data + BYTES;
    const tcfftResult code = TCFFT_INVALID_VALUE;
    FAILS(tcfftExec(plan, first, first + POINT_BYTES, TCFFT_FORWARD), code, "overlap");
    FAILS(tcfftExec(plan, first, second - POINT_BYTES, TCFFT_FORWARD), code, "overlap");
    FAILS(tcfftExec(plan, second - POINT_BYTES, first, TCFFT_FORWARD), code, "overlap");
    ck_assert(buffer_is_unwritten(both));
    job_arrays touching = arrays;
    touching.in.data = first;
    touching.out.data = second;
    buffer_write(touching.in, in);
    SUCCEEDS(arrays_exec(plan, &touching));
    expect_arrays_right(&touching);
    buffer_destroy(both);
}

TEST(an_out_of_place_plan_refuses_one_buffer) {
    test_job job = with_placement(arrays.job, OUT_OF_PLACE_ONLY);
    tcfftHandle promised = job_plan(&job, NULL, NULL);
    FAILS(tcfftExec(promised, in, in, TCFFT_FORWARD), TCFFT_INVALID_VALUE,
          "TCFFT_OUT_OF_PLACE_ONLY");
    SUCCEEDS(tcfftDestroy(promised));
}

void add_exec_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_file_tests(tests);
}

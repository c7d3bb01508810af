// Complex transforms that read real values.
#include "tests/support/job_draw.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

LOOP_TEST(a_drawn_complex_job_may_have_real_input, 0, 200) {
    test_random random = {(uint64_t)_i};
    test_job job = draw_job(&random, 16);
    tcfftProblem *p = &job.problem;
    while (p->type != TCFFT_C2C || p->hop || p->operation || job_has(&job, TCFFT_PLANAR_INPUT))
        job = draw_job(&random, 16);
    p->flags |= TCFFT_REAL_INPUT;
    job.in_place = false;
    expect_drawn_job_right(&random, job);
}

// Odd rows, clusters, relays and chirps.
static const test_shape shapes[] = {{1, {1024}},     {1, {1155}},     {1, {65536}},
                                    {1, {1009}},     {2, {15, 15}},   {2, {256, 256}},
                                    {2, {512, 768}}, {2, {243, 375}}, {3, {32, 40, 45}}};

LOOP_TEST(a_large_batch_takes_no_more_passes_than_of_complex_values, 0, COUNT(shapes)) {
    test_job job = in_fp32(job_of(shapes[_i], odd_batch(shapes[_i], 1 << 25)));
    job.problem.flags |= TCFFT_OUT_OF_PLACE_ONLY;
    const int passes = job_passes(&job);
    job.problem.flags |= TCFFT_REAL_INPUT;
    ck_assert_int_le(job_passes(&job), passes);
    job.batch = 2;
    job.inverse = _i % 2;
    expect_job_right_on_noise(&job);
}

TEST(it_runs_neither_in_place_nor_through_typed_pointers) {
    test_job job = job_of((test_shape){1, {8}}, 1);
    job.problem.flags |= TCFFT_REAL_INPUT;
    const tcfftHandle plan = job_plan(&job, NULL, NULL);
    static tcfftHalfComplex data[16];
    FAILS(tcfftExec(plan, data, data, TCFFT_FORWARD), TCFFT_INVALID_VALUE, "TCFFT_REAL_INPUT");
    FAILS(tcfftExecC2C(plan, data, data + 8, TCFFT_FORWARD), TCFFT_INVALID_TYPE,
          "TCFFT_REAL_INPUT");
    SUCCEEDS(tcfftDestroy(plan));
}

void add_real_input_tests(TCase *tests) {
    add_file_tests(tests);
}

// The life of a handle.
#include <limits.h>
#include <malloc.h>

#include "tests/support/shapes.h"
#include "tests/support/suites.h"

static void expect_unplanned(tcfftHandle plan, const char *words) {
    size_t bytes = 7;
    int data[64] = {0};
    FAILS(tcfftExec(plan, data, data, TCFFT_FORWARD), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftGetSize(plan, &bytes), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftDescribe(plan, NULL, 0, &bytes), TCFFT_INVALID_PLAN, words);
    ck_assert_uint_eq(bytes, 7);
}

static void expect_dead(tcfftHandle plan) {
    const char *words = "destroyed or never created";
    size_t bytes;
    expect_unplanned(plan, words);
    FAILS(tcfftMakePlan1d(plan, 8, TCFFT_C2C, 1, &bytes), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftMakePlan3d(plan, 8, 8, 8, TCFFT_C2C, &bytes), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftGetSize1d(plan, 8, TCFFT_C2C, 1, &bytes), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftGetSize3d(plan, 8, 8, 8, TCFFT_C2C, &bytes), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftSetStream(plan, NULL), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftSetScale(plan, 1, 1), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftSetAutoAllocation(plan, 0), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftSetWorkArea(plan, NULL), TCFFT_INVALID_PLAN, words);
    FAILS(tcfftDestroy(plan), TCFFT_INVALID_PLAN, words);
}

TEST(made_up_handles_are_invalid) {
    const tcfftHandle made_up[] = {0, 1, -1, INT_MIN, INT_MAX};
    tcfftHandle live = 0;
    SUCCEEDS(tcfftCreate(&live));
    for (int i = 0; i < COUNT(made_up); i++)
        expect_dead(made_up[i]);
    SUCCEEDS(tcfftDestroy(live));
}

TEST(a_handle_is_planned_exactly_once) {
    tcfftHandle plan = 0;
    size_t bytes;
    SUCCEEDS(tcfftCreate(&plan));
    expect_unplanned(plan, "not been planned");
    SUCCEEDS(tcfftMakePlan1d(plan, 8, TCFFT_C2C, 1, &bytes));
    FAILS(tcfftMakePlan1d(plan, 8, TCFFT_C2C, 1, &bytes), TCFFT_INVALID_PLAN, "already planned");
    SUCCEEDS(tcfftDestroy(plan));
    expect_dead(plan);
}

TEST(a_stale_handle_is_never_issued_again) {
    tcfftHandle stale = 0;
    SUCCEEDS(tcfftPlan1d(&stale, 8, TCFFT_C2C, 1));
    SUCCEEDS(tcfftDestroy(stale));
    for (int round = 0; round < 100000; round++) {
        tcfftHandle plan = 0;
        SUCCEEDS(tcfftCreate(&plan));
        FAILS(tcfftSetStream(stale, NULL), TCFFT_INVALID_PLAN, "destroyed");
        SUCCEEDS(tcfftDestroy(plan));
    }
}

TEST(many_handles_live_at_once) {
    tcfftHandle plans[1000];
    for (int i = 0; i < COUNT(plans); i++)
        SUCCEEDS(tcfftPlan1d(&plans[i], 64, TCFFT_C2C, i));
    for (int i = 0; i < COUNT(plans); i++)
        SUCCEEDS(tcfftDestroy(plans[i])); // the second of two equal handles would fail
}

static size_t heap_bytes(void) {
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif
    return (size_t)heap.uordblks + (size_t)heap.hblkhd;
}

static void plan_and_destroy(int rounds, int length_with_workspace) {
    for (int round = 0; round < rounds; round++) {
        tcfftHandle plan = 0;
        int length = round % 100 ? (2 << round % 10) + round % 3 : length_with_workspace;
        SUCCEEDS(tcfftPlan1d(&plan, length, TCFFT_C2C, 1));
        SUCCEEDS(tcfftDestroy(plan));
    }
}

// pytorch/pytorch 94893. The allowance is less than malloc's smallest block for each round.
TEST(host_memory_stays_flat) {
    const size_t rounds = 10000;
    int length = (int)shape_with_workspace().n[0];
    plan_and_destroy(200, length);
    size_t before = heap_bytes();
    plan_and_destroy((int)rounds, length);
    size_t after = heap_bytes();
    ck_assert_uint_le(after, before + 16 * rounds);
}

void add_handle_tests(TCase *tests) {
    add_file_tests(tests);
}

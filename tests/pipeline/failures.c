// Each allocation and each device call of the pipeline's two users fails in turn. The call reports
// it, the plan still works afterwards, and nothing is left behind. The same wrappers count the
// device memory that a plan takes.
#include <string.h>

#include "tcfft.h"
#include "tcstencil.h"
#include "tests/robustness/faults.h"
#include "tests/support/checks.h"
#include "tests/support/single_case.h"

enum { WORDS = 1024 };

static uint32_t data[WORDS];

static int plan_fft(int *plan) {
    return tcfftPlan(
        plan, &(tcfftProblem){.size = sizeof(tcfftProblem), .n = {WORDS}, .memoryBudget = 8000});
}

static int run_fft(int plan) {
    return tcfftExecHost(plan, data, data, TCFFT_FORWARD);
}

static int plan_stencil(int *plan) {
    return tcstencilPlan(plan,
                         &(tcstencilProblem){sizeof(tcstencilProblem), .n = {24, 4, 4}, .radius = 1,
                                             .memoryBudget = 3000, .stepsPerVisit = 1, .bits = 16});
}

static int run_stencil(int plan) {
    return tcstencilExec(plan, data, data + WORDS / 2, NULL, 2, NULL, NULL);
}

static void fill(void) {
    for (uint32_t i = 0; i < WORDS; i++)
        data[i] = 0x38003800 + 0x10001 * (i * i % 997);
}

// Check allocates, so it is not called until the failure has struck or cannot.
static bool take_turn(bool fft, long countdown, uint32_t result[WORDS]) {
    int plan = 0;
    faults = (test_faults){.countdown = countdown, .spare_launches = true};
    int code = (fft ? plan_fft : plan_stencil)(&plan);
    bool planned = code == 0;
    fill();
    if (planned)
        code = (fft ? run_fft : run_stencil)(plan);
    faults.countdown = 0;
    int again = code && !planned ? (fft ? plan_fft : plan_stencil)(&plan) : 0;
    fill();
    again |= (fft ? run_fft : run_stencil)(plan);
    again |= fft ? (int)tcfftDestroy(plan) : (int)tcstencilDestroy(plan);
    test_faults seen = faults;
    ck_assert_msg(!code == !seen.failed && !again, "turn %ld: %s", countdown,
                  tcfftGetLastErrorMessage());
    ck_assert_msg(countdown == 0 || seen.held == 0, "turn %ld leaks", countdown);
    memcpy(result, data, sizeof data);
    return seen.failed != NULL;
}

LOOP_TEST(every_failure_is_reported, 0, 2) {
    uint32_t wanted[WORDS];
    uint32_t got[WORDS];
    (void)take_turn(_i, 0, wanted); // which also makes what lasts as long as the process
    long countdown = 1;
    for (; take_turn(_i, countdown, got); countdown++)
        ck_assert_mem_eq(got, wanted, sizeof got);
    ck_assert_int_gt(countdown, 40);
}

// Lengths with tables and without, in one trip and in two.
LOOP_TEST(all_device_memory_is_within_the_budget, 0, 3) {
    static const long long lengths[] = {1000, 77LL * 75, 1 << 14};
    tcfftProblem problem = {sizeof problem, .n = {lengths[_i]}, .memoryBudget = 1000};
    int accepted = 0;
    for (; problem.memoryBudget < 1000000; problem.memoryBudget += problem.memoryBudget / 4) {
        tcfftHandle plan = 0;
        faults = (test_faults){0};
        if (tcfftPlan(&plan, &problem) != TCFFT_SUCCESS) {
            ck_assert_int_eq(accepted, 0);
            continue;
        }
        accepted++;
        ck_assert_uint_le(faults.device_bytes, problem.memoryBudget);
        ck_assert_int_eq(tcfftDestroy(plan), TCFFT_SUCCESS);
    }
    ck_assert_int_gt(accepted, 5);
}

int main(void) {
    TCase *tests = tcase_create("failures");
    tcase_set_timeout(tests, 120);
    add_file_tests(tests);
    return run_single_case("pipeline failures", tests);
}

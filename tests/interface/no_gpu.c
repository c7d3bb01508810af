// The GPU library where there is no driver, or no GPU that the driver may show.
#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "tcfft.h"
#include "tests/support/checks.h"
#include "tests/support/single_case.h"

TEST(planning_fails_with_a_message) {
    tcfftHandle plan = -7;
    tcfftResult result = tcfftPlan1d(&plan, 1024, TCFFT_C2C, 1);
    ck_assert_msg(result == TCFFT_SETUP_FAILED || result == TCFFT_INVALID_DEVICE, "got %s",
                  tcfftGetErrorString(result));
    const char *message = tcfftGetLastErrorMessage();
    ck_assert_msg(strstr(message, "driver") || strstr(message, "GPU"), "the message is: %s",
                  message);
    ck_assert_int_eq(plan, -7);
    ck_assert_str_eq(tcfftGetBackend(), "cuda");
}

TEST(arguments_are_checked_before_the_device) {
    tcfftHandle plan;
    size_t bytes;
    ck_assert_int_eq(tcfftPlan1d(&plan, -1, TCFFT_C2C, 1), TCFFT_INVALID_SIZE);
    ck_assert_int_eq(tcfftEstimate1d(1024, TCFFT_C2C, 1, NULL), TCFFT_INVALID_VALUE);
    ck_assert_int_eq(tcfftCreate(&plan), TCFFT_SUCCESS);
    ck_assert_int_eq(tcfftSetScale(plan, 1, 0.5), TCFFT_SUCCESS);
    ck_assert_int_eq(tcfftMakePlan1d(plan, 1024, TCFFT_C2C, -1, &bytes), TCFFT_INVALID_SIZE);
    ck_assert_int_eq(tcfftDestroy(plan), TCFFT_SUCCESS);
}

int main(void) {
    if (setenv("CUDA_VISIBLE_DEVICES", "", 1) != 0)
        return EXIT_FAILURE;
    TCase *tests = tcase_create("no GPU");
    tcase_set_timeout(tests, 120);
    add_file_tests(tests);
    return run_single_case("no GPU", tests);
}

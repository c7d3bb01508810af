// A length that SIZES names gets a kernel of its own.
#include <stdlib.h>
#include <string.h>

#include "tcfft.h"
#include "tests/support/checks.h"
#include "tests/support/single_case.h"

enum { LENGTH = 720, HALF_ONE = 0x3c00 };

TEST(a_constant_becomes_an_impulse) {
    static _Alignas(16) tcfftHalfComplex data[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        data[i].x.bits = HALF_ONE;
    tcfftHandle plan = 0;
    char text[1024];
    ck_assert_int_eq(tcfftPlan1d(&plan, LENGTH, TCFFT_C2C, 1), TCFFT_SUCCESS);
    ck_assert_int_eq(tcfftDescribe(plan, text, sizeof text, NULL), TCFFT_SUCCESS);
    ck_assert_ptr_nonnull(strstr(text, "smooth_720"));
    ck_assert_int_eq(tcfftSetScale(plan, 1.0 / LENGTH, 1), TCFFT_SUCCESS);
    ck_assert_int_eq(tcfftExecC2C(plan, data, data, TCFFT_FORWARD), TCFFT_SUCCESS);
    ck_assert_int_le(abs(data[0].x.bits - HALF_ONE), 1);
    for (int i = 1; i < LENGTH; i++) // 0x1400 is 2^-10
        ck_assert((data[i].x.bits & 0x7fff) < 0x1400 && (data[i].y.bits & 0x7fff) < 0x1400);
    ck_assert_int_eq(tcfftDestroy(plan), TCFFT_SUCCESS);
}

int main(void) {
    TCase *tests = tcase_create("own size");
    add_file_tests(tests);
    return run_single_case("own size", tests);
}

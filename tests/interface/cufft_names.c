// A program that knows only cuFFT's names, on the emulator.
#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "tcfft_cufft.h"
#include "tests/support/checks.h"
#include "tests/support/single_case.h"

enum { POINTS = 64, HALF_ONE = 0x3c00, HALF_64 = 0x5400 };

static cufftResult make_plan(cufftHandle plan, cudaDataType input, cudaDataType output,
                             cudaDataType execution) {
    long long n = POINTS;
    size_t bytes;
    return cufftXtMakePlanMany(plan, 1, &n, NULL, 1, 1, input, NULL, 1, 1, output, 1, &bytes,
                               execution);
}

TEST(a_half_precision_program_runs) {
    _Alignas(4) uint16_t data[POINTS + 2] = {0};
    for (int i = 0; i < POINTS; i++)
        data[i] = HALF_ONE;
    cufftHandle plan = CUFFT_PLAN_NULL;
    ck_assert_int_eq(cufftDestroy(plan), CUFFT_SUCCESS);
    ck_assert_int_eq(cufftCreate(&plan), CUFFT_SUCCESS);
    ck_assert_int_eq(make_plan(plan, CUDA_R_16F, CUDA_C_16F, CUDA_C_16F), CUFFT_SUCCESS);
    ck_assert_int_eq(cufftXtExec(plan, data, data, CUFFT_FORWARD), CUFFT_SUCCESS);
    ck_assert_int_le(abs(data[0] - HALF_64), 1);
    ck_assert_int_eq(cufftDestroy(plan), CUFFT_SUCCESS);
    ck_assert_int_eq(cufftDestroy(plan), CUFFT_INVALID_PLAN);
}

// The sum is past FP16's range.
TEST(fp32_data_is_read_as_fp32) {
    _Alignas(8) float data[POINTS + 2] = {0};
    for (int i = 0; i < POINTS; i++)
        data[i] = 4096;
    cufftHandle plan = CUFFT_PLAN_NULL;
    ck_assert_int_eq(cufftCreate(&plan), CUFFT_SUCCESS);
    ck_assert_int_eq(make_plan(plan, CUDA_R_32F, CUDA_C_32F, CUDA_C_32F), CUFFT_NOT_SUPPORTED);
    ck_assert_int_eq(make_plan(plan, CUDA_R_32F, CUDA_C_32F, CUDA_C_16F), CUFFT_SUCCESS);
    ck_assert_int_eq(cufftXtExec(plan, data, data, CUFFT_FORWARD), CUFFT_SUCCESS);
    ck_assert_float_eq_tol(data[0], 4096 * POINTS, 4 * POINTS);
    ck_assert_int_eq(cufftDestroy(plan), CUFFT_SUCCESS);
}

TEST(wider_types_get_a_reason) {
    cufftHandle plan = CUFFT_PLAN_NULL;
    ck_assert_int_eq(cufftCreate(&plan), CUFFT_SUCCESS);
    ck_assert_int_eq(make_plan(plan, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F), CUFFT_NOT_SUPPORTED);
    ck_assert_ptr_nonnull(strstr(tcfftGetLastErrorMessage(), "FP64"));
    ck_assert_int_eq(make_plan(plan, CUDA_C_16F, CUDA_C_16F, CUDA_C_32F), CUFFT_NOT_SUPPORTED);
    ck_assert_ptr_nonnull(strstr(tcfftGetLastErrorMessage(), "FP32"));
    ck_assert_int_eq(cufftDestroy(plan), CUFFT_SUCCESS);
}

int main(void) {
    TCase *tests = tcase_create("cuFFT's names");
    tcase_set_timeout(tests, 120);
    add_file_tests(tests);
    return run_single_case("cuFFT's names", tests);
}

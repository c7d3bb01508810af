// The same arguments mean the same to cuFFT in half precision, and our FP16 error is no larger.
#include <cufftXt.h>
#include <stdlib.h>

#include "tests/gpu/gpu.h"
#include "tests/support/levels.h"
#include "tests/support/shapes.h"

// cuFFT's own error reaches 2.9e-3 in FP16 and 3.3e-3 in BF16.
#define CUFFT_FP16_ERROR_BOUND 3e-3
#define CUFFT_BF16_ERROR_BOUND 3.5e-3

#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours)
#define SAME_AS_CUFFT(name) SAME_VALUE(TCFFT_##name, CUFFT_##name)
SAME_AS_CUFFT(FORWARD);
SAME_AS_CUFFT(INVERSE);
SAME_AS_CUFFT(C2C);
SAME_AS_CUFFT(R2C);
SAME_AS_CUFFT(C2R);
SAME_AS_CUFFT(INVALID_PLAN);
SAME_AS_CUFFT(INVALID_VALUE);
SAME_AS_CUFFT(INVALID_SIZE);
SAME_AS_CUFFT(INVALID_DEVICE);
SAME_AS_CUFFT(NO_WORKSPACE);
SAME_AS_CUFFT(NOT_SUPPORTED);
SAME_VALUE(TCFFT_C_16F, CUDA_C_16F);
SAME_VALUE(TCFFT_R_16F, CUDA_R_16F);
SAME_VALUE(TCFFT_C_16BF, CUDA_C_16BF);
SAME_VALUE(TCFFT_R_16BF, CUDA_R_16BF);
SAME_VALUE(TCFFT_C_32F, CUDA_C_32F);
SAME_VALUE(TCFFT_R_32F, CUDA_R_32F);
SAME_VALUE(TCFFT_C_8I, CUDA_C_8I);
SAME_VALUE(TCFFT_R_8I, CUDA_R_8I);
SAME_VALUE(TCFFT_C_8U, CUDA_C_8U);
SAME_VALUE(TCFFT_R_8U, CUDA_R_8U);
SAME_VALUE(TCFFT_C_16I, CUDA_C_16I);
SAME_VALUE(TCFFT_R_16I, CUDA_R_16I);

static double complex *cufft_transform(const test_job *job, job_data data) {
    test_shape shape = job_shape(job);
    job_arrays arrays = arrays_create(job);
    arrays_write(&arrays, data);
    cufftHandle plan = 0;
    size_t bytes = 0;
    CUFFT_OK(cufftCreate(&plan));
    CUFFT_OK(cufftXtMakePlanMany(
        plan, shape.rank, shape.n, NULL, 1, 1, (cudaDataType)job_data_type(job, INPUT_SIDE), NULL,
        1, 1, (cudaDataType)job_data_type(job, OUTPUT_SIDE), job_batch(job), &bytes,
        job->problem.inputFormat == TCFFT_BF16 ? CUDA_C_16BF : CUDA_C_16F));
    CUFFT_OK(cufftXtExec(plan, arrays.in.data, arrays.out.data, job_direction(job)));
    double complex *result = arrays_read_output(&arrays);
    CUFFT_OK(cufftDestroy(plan));
    arrays_destroy(&arrays);
    return result;
}

// cuFFT's C2R is defined only for the spectrum of a real signal.
static job_data valid_input(const test_job *job) {
    if (job->problem.type != TCFFT_C2R)
        return job_noise(job, 1, 1);
    test_job forward = *job;
    forward.problem.type = TCFFT_R2C;
    return spectrum_of(job, job_noise(&forward, 1, 1), 2);
}

static void check_beside_cufft(int kind, test_shape shape, bool inverse) {
    test_job job = job_of_kind(kind, shape, odd_batch(shape, 1 << 17));
    job.inverse = inverse;
    job.planner = BY_XT_PLAN_MANY;
    size_t count = job_values(&job, OUTPUT_SIDE);
    job_data data = valid_input(&job);
    double complex *ours = job_run(&job, data);
    double complex *theirs = cufft_transform(&job, data);
    double complex *expected = job_model(&job, data);
    if (job.problem.inputFormat == TCFFT_FP16) {
        double our_error = relative_error(ours, expected, count);
        double their_error = relative_error(theirs, expected, count);
        REQUIRE(our_error <= their_error, "%s: the error is %.3g, and cuFFT's %.3g", job_name(&job),
                our_error, their_error);
    }
    double their_bound =
        job.problem.inputFormat == TCFFT_BF16 ? CUFFT_BF16_ERROR_BOUND : CUFFT_FP16_ERROR_BOUND;
    expect_job_within(&job, ours, theirs, their_bound + job_bound(&job));
    free(expected);
    free(theirs);
    free(ours);
    job_data_free(data);
}

static const test_shape shapes[] = {{1, {256}},        {1, {4096}},    {1, {65536}},
                                    {1, {1 << 20}},    {2, {64, 512}}, {2, {256, 256}},
                                    {3, {32, 64, 128}}};

START_TEST(results_agree_with_cufft) {
    check_beside_cufft(_i % JOB_KINDS, shapes[_i / JOB_KINDS], _i / JOB_KINDS % 2);
}
END_TEST

void add_cufft_tests(TCase *tests) {
    tcase_add_loop_test(tests, results_agree_with_cufft, 0, JOB_KINDS * COUNT(shapes));
}

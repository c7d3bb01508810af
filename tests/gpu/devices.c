// A plan and its device: which memory it can use, and what it leaves behind.
#include <stdlib.h>

#include "tests/gpu/gpu.h"
#include "tests/support/job.h"

static const test_job small = {.problem = {.n = {1024}, .batchRank = 1, .batch = {4}}};
enum { SMALL_BYTES = sizeof(tcfftHalfComplex) * 1024 * 4 };

// pytorch/pytorch 19224.
START_TEST(a_plan_runs_only_on_its_device) {
    int devices = 0;
    CUDA_OK(cudaGetDeviceCount(&devices));
    if (devices < 2) {
        report_skip("a plan on the wrong device", "there is only one GPU");
        return;
    }
    test_buffer data = buffer_create(SMALL_BYTES);
    tcfftHandle plan = job_plan(&small, NULL, NULL);
    int current = 0;
    CUDA_OK(cudaSetDevice(1));
    tcfftResult executed = tcfftExec(plan, data.data, data.data, TCFFT_FORWARD);
    tcfftResult destroyed = tcfftDestroy(plan);
    CUDA_OK(cudaGetDevice(&current));
    CUDA_OK(cudaSetDevice(0));
    FAILS(executed, TCFFT_INVALID_DEVICE, "device");
    SUCCEEDS(destroyed);
    ck_assert_int_eq(current, 1);
    ck_assert(buffer_is_unwritten(data));
    buffer_destroy(data);
}
END_TEST

START_TEST(plain_host_memory_is_refused) {
    int reachable = 0;
    CUDA_OK(cudaDeviceGetAttribute(&reachable, cudaDevAttrPageableMemoryAccess, 0));
    if (reachable) {
        report_skip("refusing host memory", "this GPU can reach it");
        return;
    }
    void *host = test_allocate(SMALL_BYTES, 1);
    test_buffer data = buffer_create(SMALL_BYTES);
    tcfftHandle plan = job_plan(&small, NULL, NULL);
    FAILS(tcfftExec(plan, host, data.data, TCFFT_FORWARD), TCFFT_INVALID_VALUE, "in ");
    FAILS(tcfftExec(plan, data.data, host, TCFFT_FORWARD), TCFFT_INVALID_VALUE, "out ");
    CUDA_OK(cudaGetLastError());
    ck_assert(buffer_is_unwritten(data));
    SUCCEEDS(tcfftDestroy(plan));
    buffer_destroy(data);
    free(host);
}
END_TEST

START_TEST(pinned_and_managed_memory_work) {
    void *pinned = NULL;
    void *managed = NULL;
    CUDA_OK(cudaMallocHost(&pinned, SMALL_BYTES));
    CUDA_OK(cudaMallocManaged(&managed, SMALL_BYTES, cudaMemAttachGlobal));
    job_arrays arrays = {.job = small,
                         .in = {.data = pinned, .bytes = SMALL_BYTES},
                         .out = {.data = managed, .bytes = SMALL_BYTES}};
    arrays_write_noise(&arrays, 1);
    job_execute(&arrays);
    CUDA_OK(cudaDeviceSynchronize());
    expect_arrays_right(&arrays);
    CUDA_OK(cudaFree(managed));
    CUDA_OK(cudaFreeHost(pinned));
    free(arrays.in_image);
}
END_TEST

START_TEST(a_pending_cuda_error_is_left_alone) {
    test_buffer data = buffer_create(SMALL_BYTES);
    cudaError_t pending = cudaSetDevice(1 << 20);
    ck_assert_int_ne(pending, cudaSuccess);
    job_execute(&(job_arrays){.job = small, .in = data, .out = data});
    ck_assert_int_eq(cudaGetLastError(), pending);
    buffer_destroy(data);
}
END_TEST

// pytorch/pytorch 94893. Other processes change how much is free, so instead this takes more in
// all than the GPU has. Each way to release the automatic workspace gets its own loop.
START_TEST(workspaces_are_given_back) {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    CUDA_OK(cudaMemGetInfo(&free_bytes, &total_bytes));
    test_buffer replacement = buffer_create(16); // never used by a transform
    for (size_t taken = 0; taken <= total_bytes;) {
        tcfftHandle plan = 0;
        size_t bytes = 0;
        SUCCEEDS(tcfftPlan1d(&plan, 1 << 27, TCFFT_C2C, 1));
        SUCCEEDS(tcfftGetSize(plan, &bytes));
        REQUIRE(bytes >= (size_t)64 << 20, "%zu bytes are too few to show a leak", bytes);
        if (_i == 1)
            SUCCEEDS(tcfftSetWorkArea(plan, replacement.data));
        SUCCEEDS(tcfftDestroy(plan));
        taken += bytes;
    }
    buffer_destroy(replacement);
}
END_TEST

void add_device_tests(TCase *tests) {
    tcase_add_test(tests, a_plan_runs_only_on_its_device);
    tcase_add_test(tests, plain_host_memory_is_refused);
    tcase_add_test(tests, pinned_and_managed_memory_work);
    tcase_add_test(tests, a_pending_cuda_error_is_left_alone);
    tcase_add_loop_test(tests, workspaces_are_given_back, 0, 2);
}

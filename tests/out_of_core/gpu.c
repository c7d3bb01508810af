#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/out_of_core/trial.h"
#include "tests/support/cuda_ok.h"
#include "tests/support/samples.h"

void *buffer_allocate(size_t bytes) {
    void *buffer = NULL;
    CUDA_OK(cudaMallocHost(&buffer, bytes));
    return buffer;
}

void buffer_free(void *buffer) {
    CUDA_OK(cudaFreeHost(buffer));
}

void wait_for_kernels(void) {
    CUDA_OK(cudaDeviceSynchronize());
}

static void *pageable_copy(const void *from, size_t bytes) {
    return memcpy(test_allocate(bytes, 1), from, bytes);
}

tcfftResult trial_run(const trial *run, tcfftHandle plan, bool pinned,
                      const tcfftHostOptions *options) {
    void *in = pinned ? run->in : pageable_copy(run->in, run->bytes);
    void *out = run->in_place ? in : pinned ? run->out : pageable_copy(run->out, run->bytes);
    tcfftResult result = options ? tcfftExecHostWithOptions(plan, in, out, run->direction, options)
                                 : tcfftExecHost(plan, in, out, run->direction);
    if (!pinned) {
        memcpy(run->out, out, run->bytes);
        if (out != in)
            free(out);
        free(in);
    }
    return result;
}

// Large enough for copies and kernels to overlap.
START_TEST(agrees_while_copies_overlap) {
    static const tcfftProblem problems[] = {
        PROBLEM(.n = {1 << 18}, .batchRank = 1, .batch = {16}), PROBLEM(.n = {1 << 22}),
        PROBLEM(.n = {1 << 23}, .type = TCFFT_R2C), PROBLEM(.n = {1 << 23}, .type = TCFFT_C2R),
        PROBLEM(.rank = 2, .n = {2048, 4096}, .type = TCFFT_R2C)};
    trial run = {problems[_i], (16 << 20) + 8192, 0x1p-11, .direction = TCFFT_FORWARD};
    run.problem.memoryBudget = 12 << 20;
    trial_open(&run);
    trial_expect(&run);
    tcfftHandle plan = trial_plan(&run, _i ? 2 : 1);
    SUCCEEDS(trial_run(&run, plan, _i != 3, NULL));
    ck_assert_double_le(trial_error(&run, run.bytes), 1e-3);
    SUCCEEDS(tcfftDestroy(plan));
    trial_close(&run);
}
END_TEST

START_TEST(refuses_device_memory) {
    void *data = NULL;
    tcfftHandle plan = 0;
    tcfftProblem problem = PROBLEM(.n = {16}, .memoryBudget = 1 << 20);
    CUDA_OK(cudaMalloc(&data, 64));
    SUCCEEDS(tcfftPlan(&plan, &problem));
    FAILS(tcfftExecHost(plan, data, data, TCFFT_FORWARD), TCFFT_INVALID_VALUE, "on the GPU");
    SUCCEEDS(tcfftDestroy(plan));
    CUDA_OK(cudaFree(data));
}
END_TEST

// A few impulses, whose transform is known; the input's other pages are never written.
START_TEST(reaches_the_largest_length) {
    const uint64_t points = UINT64_C(1) << 32;
    const uint64_t places[] = {1, 123456789, 3000000019U, points - 1};
    test_sample *in = test_allocate(points, sizeof *in);
    test_sample *out = test_allocate(points, sizeof *out);
    for (int i = 0; i < COUNT(places); i++)
        in[places[i]] = sample_from(i + 1);
    tcfftHandle plan = 0;
    tcfftProblem problem = PROBLEM(.n = {(long long)points}, .memoryBudget = 1 << 30);
    SUCCEEDS(tcfftPlan(&plan, &problem));
    SUCCEEDS(tcfftExecHost(plan, in, out, TCFFT_FORWARD));
    SUCCEEDS(tcfftDestroy(plan));
    double error = 0;
    double norm = 0;
    for (uint64_t k = points - 1; k < points; k -= 10007) {
        double complex wanted = 0;
        for (int i = 0; i < COUNT(places); i++)
            wanted +=
                (i + 1) * cexp(-2 * M_PI * I * (double)(k * places[i] % points) / (double)points);
        error += pow(cabs(sample_value(out[k]) - wanted), 2);
        norm += pow(cabs(wanted), 2);
    }
    ck_assert_double_le(sqrt(error / norm), 1e-3);
    free(in);
    free(out);
}
END_TEST

void add_backend_tests(Suite *suite) {
    TCase *tests = add_case(suite, "large", 0);
    tcase_set_tags(tests, "large"); // too slow for compute-sanitizer
    tcase_add_loop_test(tests, agrees_while_copies_overlap, 0, 5);
    tcase_add_test(tests, refuses_device_memory);
    if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) > 48L << 30)
        tcase_add_test(tests, reaches_the_largest_length);
}

// Plans that outlive their context, or run in another. These tests reset the GPU's primary context.
#include <cuda.h>
#include <dlfcn.h>
#include <string.h>

#include "tests/gpu/gpu.h"
#include "tests/support/job.h"

typedef void (*any_call)(void);

static any_call driver_call(const char *name) {
    any_call call = NULL;
    void *address = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    memcpy(&call, &address, sizeof call);
    REQUIRE(call, "the driver has no %s", name);
    return call;
}

// cuda.h renames some calls to their current versions.
#define QUOTE(name) #name
#define DRIVER(name, ...) \
    ck_assert_int_eq(((__typeof__(&(name)))driver_call(QUOTE(name)))(__VA_ARGS__), CUDA_SUCCESS)

// With tables, with a work area, with both, and with neither.
static const test_job jobs[] = {
    {.problem = {.n = {1200}, .batchRank = 1, .batch = {2}}},
    {.problem = {.rank = 2, .n = {512, 512}, .batchRank = 1, .batch = {64}}},
    {.problem = {.n = {100003}, .batchRank = 1, .batch = {2}}},
    {.problem = {.n = {1024}, .batchRank = 1, .batch = {2}}}};

static tcfftHandle used_plan(const test_job *job) {
    test_job tracked = with_placement(*job, IN_PLACE);
    tracked.problem.flags |= TCFFT_TRACK_CALLS;
    tcfftHandle plan = job_plan(&tracked, NULL, NULL);
    job_arrays arrays = arrays_create(&tracked);
    SUCCEEDS(arrays_exec(plan, &arrays));
    arrays_destroy(&arrays);
    return plan;
}

static job_arrays noise_in_place(const test_job *job) {
    test_job in_place = with_placement(*job, IN_PLACE);
    return arrays_with_noise(&in_place, 1);
}

// The new plan's memory probably has the old one's addresses.
static void expect_orphaned(tcfftHandle plan, const test_job *job) {
    tcfftHandle heir = used_plan(job);
    job_arrays arrays = noise_in_place(job);
    FAILS(arrays_exec(plan, &arrays), TCFFT_INVALID_DEVICE, "reset or destroyed");
    SUCCEEDS(tcfftDestroy(plan));
    SUCCEEDS(arrays_exec(heir, &arrays));
    expect_arrays_right(&arrays);
    SUCCEEDS(tcfftDestroy(heir));
    arrays_destroy(&arrays);
}

START_TEST(a_plan_outlives_a_reset) {
    CUDA_OK(cudaSetDevice(0));
    tcfftHandle plan = used_plan(&jobs[_i]);
    tcfftHandle other = used_plan(&jobs[_i]);
    CUDA_OK(cudaDeviceReset());
    SUCCEEDS(tcfftDestroy(other));
    expect_orphaned(plan, &jobs[_i]);
}
END_TEST

static CUcontext own_context(void) {
    CUcontext context = NULL;
    CUDA_OK(cudaSetDevice(0));
    DRIVER(cuCtxCreate_v4, &context, &(CUctxCreateParams){0}, 0, 0);
    return context;
}

START_TEST(a_plan_outlives_a_context_of_the_caller_s) {
    CUcontext context = own_context();
    tcfftHandle plan = used_plan(&jobs[_i]);
    tcfftHandle other = used_plan(&jobs[_i]);
    DRIVER(cuCtxDestroy, context);
    CUDA_OK(cudaSetDevice(0));
    SUCCEEDS(tcfftDestroy(other));
    context = own_context(); // perhaps at the same address
    expect_orphaned(plan, &jobs[_i]);
    DRIVER(cuCtxDestroy, context);
}
END_TEST

typedef struct {
    CUgreenCtx green;
    CUcontext context;
    CUstream stream;
} partition;

static partition partition_of(unsigned multiprocessors) {
    partition made = {0};
    CUdevResource all;
    CUdevResource part;
    CUdevResourceDesc description = NULL;
    unsigned parts = 1;
    CUDA_OK(cudaSetDevice(0));
    DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
    DRIVER(cuDevSmResourceSplitByCount, &part, &parts, &all, NULL, 0, multiprocessors);
    DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
    DRIVER(cuGreenCtxCreate, &made.green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    DRIVER(cuCtxFromGreenCtx, &made.context, made.green);
    DRIVER(cuGreenCtxStreamCreate, &made.stream, made.green, CU_STREAM_NON_BLOCKING, 0);
    return made;
}

static bool has_clusters(tcfftHandle plan, const char *size) {
    char text[2048];
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    const char *found = strstr(text, "_cluster");
    return found && strncmp(found + strlen("_cluster"), size, strlen(size)) == 0;
}

// A refusal must leave the data alone, and a capture too.
static bool runs_right_on(cudaStream_t stream, bool captured, tcfftHandle plan,
                          const test_job *job) {
    job_arrays arrays = noise_in_place(job);
    CUDA_OK(cudaDeviceSynchronize());
    SUCCEEDS(tcfftSetStream(plan, stream));
    if (captured)
        CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    tcfftResult result = arrays_exec(plan, &arrays);
    if (captured) {
        cudaGraph_t graph = NULL;
        cudaGraphExec_t executable = NULL;
        CUDA_OK(cudaStreamEndCapture(stream, &graph));
        CUDA_OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
        CUDA_OK(cudaGraphLaunch(executable, stream));
        CUDA_OK(cudaGraphExecDestroy(executable));
        CUDA_OK(cudaGraphDestroy(graph));
    }
    CUDA_OK(cudaStreamSynchronize(stream));
    if (result == TCFFT_SUCCESS) {
        expect_arrays_right(&arrays);
    } else {
        FAILS(result, TCFFT_INVALID_DEVICE, "clusters of 16 blocks");
        ck_assert(has_clusters(plan, "16") && buffer_equals(arrays.in, arrays.in_image));
    }
    arrays_destroy(&arrays);
    return result == TCFFT_SUCCESS;
}

START_TEST(plans_cross_into_a_green_context_and_out_of_it) {
    static const test_job crossing[] = {
        {.problem = {.n = {1 << 17}, .batchRank = 1, .batch = {32}}},
        {.problem = {.n = {1 << 16}, .batchRank = 1, .batch = {64}}},
        {.problem = {.rank = 2, .n = {512, 512}, .batchRank = 1, .batch = {16}}},
        {.problem = {.n = {100003}, .batchRank = 1, .batch = {2}}}};
    const test_job *job = &crossing[_i];
    partition part = partition_of(32);
    tcfftHandle of_whole = used_plan(job);
    DRIVER(cuCtxSetCurrent, part.context);
    tcfftHandle of_part = used_plan(job);
    CUDA_OK(cudaSetDevice(0));
    for (int captured = 0; captured < 2; captured++) {
        (void)runs_right_on(part.stream, captured, of_whole, job);
        ck_assert(runs_right_on(part.stream, captured, of_part, job));
    }
    DRIVER(cuStreamDestroy, part.stream);
    DRIVER(cuGreenCtxDestroy, part.green);
    ck_assert(runs_right_on(NULL, false, of_whole, job));
    ck_assert(runs_right_on(NULL, false, of_part, job));
    SUCCEEDS(tcfftDestroy(of_whole));
    SUCCEEDS(tcfftDestroy(of_part));
}
END_TEST

void add_context_tests(TCase *tests) {
    tcase_add_loop_test(tests, plans_cross_into_a_green_context_and_out_of_it, 0, 4);
    tcase_add_loop_test(tests, a_plan_outlives_a_context_of_the_caller_s, 0, COUNT(jobs));
    tcase_add_loop_test(tests, a_plan_outlives_a_reset, 0, COUNT(jobs));
}

// Run on the library of PTX for 9.0, this shows what later GPUs get.
START_TEST(a_gpu_with_clusters_uses_them) {
    int has = 0;
    CUDA_OK(cudaDeviceGetAttribute(&has, cudaDevAttrClusterLaunch, 0));
    const test_job job = job_of((test_shape){1, {1 << 15}}, 256);
    tcfftHandle plan = used_plan(&job);
    ck_assert_int_eq(has_clusters(plan, ""), has);
    ck_assert(runs_right_on(NULL, false, plan, &job));
    SUCCEEDS(tcfftDestroy(plan));
}
END_TEST

void add_cluster_tests(TCase *tests) {
    tcase_add_test(tests, a_gpu_with_clusters_uses_them);
}

// The CUDA back end among its caller's contexts, captures and memory.
#include <pthread.h>
#include <stdbool.h>

#include "runtime/cuda/driver.h"
#include "tests/runtime/gpu/gpu.h"

static CUcontext current_context(void) {
    CUcontext context = NULL;
    (void)tc_driver.cuCtxGetCurrent(&context);
    return context;
}

static bool is_allocated(const void *memory) {
    struct cudaPointerAttributes attributes;
    CUDA_OK(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type == cudaMemoryTypeDevice;
}

// It comes first, so that the runtime has made no context yet.
TEST(memory_from_before_the_runtime_started_is_the_runtimes_too) {
    tc_device device;
    void *memory = NULL;
    SUCCEEDS(tc_device_open(&device));
    SUCCEEDS(tc_device_allocate(&device, 1 << 20, &memory));
    ck_assert_ptr_null(current_context());
    CUDA_OK(cudaMemset(memory, 0, 1 << 20));
    ck_assert(is_allocated(memory));
    tc_device_free(&device, memory);
    ck_assert(!is_allocated(memory));
    FAILS(tc_device_allocate(&device, (size_t)1 << 46, &memory), TC_ALLOC_FAILED, "allocating");
}

// It comes before any other load of its kernel.
TEST(a_capture_survives_loading_allocating_and_freeing) {
    trial run = prepare_trial(TRIAL_CHAIN, 1);
    tc_device device;
    void *memory = NULL;
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    SUCCEEDS(tc_device_open(&device));
    CUDA_OK(cudaStreamCreate(&stream));
    run.stream = stream;
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    tc_status allocated = tc_device_allocate(&device, 1 << 24, &memory);
    tc_device_free(&device, memory);
    bool freed = !is_allocated(memory); // later allocations may get the same address
    tc_status launched = run_trial(&run);
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    SUCCEEDS(allocated);
    SUCCEEDS(launched);
    ck_assert(freed);
    CUDA_OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (int replay = 0; replay < 2; replay++)
        CUDA_OK(cudaGraphLaunch(executable, stream));
    expect_as_emulated(&run);
    CUDA_OK(cudaGraphExecDestroy(executable));
    CUDA_OK(cudaGraphDestroy(graph));
    CUDA_OK(cudaStreamDestroy(stream));
}

TEST(the_callers_state_is_left_alone) {
    trial run = prepare_trial(TRIAL_POSITION, 1);
    cudaError_t pending = cudaSetDevice(1 << 20);
    ck_assert_int_ne(pending, cudaSuccess);
    SUCCEEDS(tc_driver_start());
    CUcontext before = current_context();
    SUCCEEDS(run_trial(&run));
    ck_assert_ptr_eq(current_context(), before);
    ck_assert_int_eq(cudaGetLastError(), pending);
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    CUDA_OK(cudaThreadExchangeStreamCaptureMode(&mode));
    ck_assert_int_eq(mode, cudaStreamCaptureModeGlobal);
    expect_as_emulated(&run);
}

typedef struct {
    trial run;
    tc_device device;
    tc_function function;
    tc_status status;
    CUcontext context_after;
} errand;

static tc_status check_and_launch(const errand *job) {
    const trial_arguments *arguments = &job->run.arguments;
    TC_TRY(tc_device_check_current(&job->device));
    TC_TRY(tc_device_check_pointer(&job->device, arguments->in, "in"));
    TC_TRY(tc_device_zero(&job->device, arguments->counters, COUNTERS * sizeof(uint32_t), NULL));
    return tc_device_launch(&job->device, &job->function, BLOCKS, arguments, NULL, false);
}

static void *run_errand(void *argument) {
    errand *job = argument;
    job->status = check_and_launch(job);
    job->context_after = current_context();
    return NULL;
}

TEST(a_thread_without_a_context_launches_and_still_has_none) {
    errand job = {.run = prepare_trial(TRIAL_CHAIN, 1)};
    tc_kernel kernel = trial_kernel(&job.run);
    pthread_t thread;
    SUCCEEDS(tc_device_open(&job.device));
    SUCCEEDS(tc_device_load(&job.device, &kernel, &job.function));
    ck_assert_int_eq(pthread_create(&thread, NULL, run_errand, &job), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(job.status, TC_OK);
    ck_assert_ptr_null(job.context_after);
    expect_as_emulated(&job.run);
}

TEST(only_memory_out_of_reach_is_refused) {
    tc_device device;
    void *memory[4] = {NULL};
    int reaches_host = 0;
    SUCCEEDS(tc_device_open(&device));
    CUDA_OK(cudaMalloc(&memory[0], 256));
    CUDA_OK(cudaMallocManaged(&memory[1], 256, cudaMemAttachGlobal));
    CUDA_OK(cudaMallocAsync(&memory[2], 256, NULL));
    CUDA_OK(cudaMallocHost(&memory[3], 256));
    for (int i = 0; i < COUNT(memory); i++) {
        SUCCEEDS(tc_device_check_pointer(&device, (char *)memory[i] + 4, "data"));
        CUDA_OK(i < 3 ? cudaFree(memory[i]) : cudaFreeHost(memory[i]));
    }
    CUDA_OK(cudaDeviceGetAttribute(&reaches_host, cudaDevAttrPageableMemoryAccess, 0));
    if (reaches_host)
        SUCCEEDS(tc_device_check_pointer(&device, &device, "data"));
    else
        FAILS(tc_device_check_pointer(&device, &device, "data"), TC_INVALID_VALUE, "host memory");
}

TEST(memory_that_a_graph_will_allocate_is_accepted) {
    tc_device device;
    void *memory = NULL;
    cudaGraph_t graph = NULL;
    SUCCEEDS(tc_device_open(&device));
    CUDA_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    cudaError_t allocated = cudaMallocAsync(&memory, 256, cudaStreamPerThread);
    tc_status checked = tc_device_check_pointer(&device, memory, "data");
    cudaError_t freed = cudaFreeAsync(memory, cudaStreamPerThread);
    CUDA_OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    CUDA_OK(allocated);
    CUDA_OK(freed);
    SUCCEEDS(checked);
    CUDA_OK(cudaGraphDestroy(graph));
}

TEST(kernels_outlive_a_reset_and_memory_is_not_freed_twice) {
    tc_device before;
    tc_device after;
    void *gone = NULL;
    void *fresh = NULL;
    CUDA_OK(cudaFree(NULL));
    SUCCEEDS(tc_device_open(&before));
    SUCCEEDS(tc_device_allocate(&before, 1 << 24, &gone));
    CUDA_OK(cudaDeviceReset());
    SUCCEEDS(tc_device_open(&after));
    SUCCEEDS(tc_device_allocate(&after, 1 << 24, &fresh));
    tc_device_free(&before, fresh); // as if the address had been used again
    ck_assert(is_allocated(fresh));
    tc_device_free(&after, fresh);
    trial run = prepare_trial(TRIAL_SHARED, 1);
    SUCCEEDS(run_trial(&run));
    expect_as_emulated(&run);
}

void add_context_tests(TCase *tests) {
    add_file_tests(tests);
}

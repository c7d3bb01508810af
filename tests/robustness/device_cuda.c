// A stand-in for the NVIDIA driver, so that the CUDA back end's calls can be made to fail without a
// GPU. It describes an H100 and runs nothing. Calls that give something back never fail.
#include <stdlib.h>

#include "runtime/cuda/driver.h"
#include "runtime/device.h"
#include "tests/robustness/faults.h"

// The driver fixes the signatures.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(readability-non-const-parameter)

#define MAY_FAIL()                     \
    do {                               \
        if (fault_strikes(__func__))   \
            return CUDA_ERROR_UNKNOWN; \
    } while (0)

const bool device_computes = false;
unsigned long long driver_context_id = 1;

static char only_context;
static int context_depth;
static CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

static CUresult in_context(void) {
    return context_depth > 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

// ---- Contexts

static CUresult retain_context(CUcontext *context, CUdevice device) {
    MAY_FAIL();
    faults.held++;
    *context = (CUcontext)&only_context;
    return CUDA_SUCCESS;
}

static CUresult release_context(CUdevice device) {
    faults.held--;
    return CUDA_SUCCESS;
}

static CUresult push_context(CUcontext context) {
    MAY_FAIL();
    faults.held++;
    context_depth++;
    return CUDA_SUCCESS;
}

static CUresult pop_context(CUcontext *context) {
    faults.held--;
    context_depth--;
    *context = (CUcontext)&only_context;
    return CUDA_SUCCESS;
}

static CUresult get_context(CUcontext *context) {
    MAY_FAIL();
    *context = context_depth > 0 ? (CUcontext)&only_context : NULL;
    return CUDA_SUCCESS;
}

static CUresult get_context_state(CUdevice device, unsigned *flags, int *active) {
    MAY_FAIL();
    *flags = 0;
    *active = 1;
    return CUDA_SUCCESS;
}

static CUresult get_context_id(CUcontext context, unsigned long long *id) {
    MAY_FAIL();
    *id = driver_context_id;
    return CUDA_SUCCESS;
}

static CUresult get_context_version(CUcontext context, unsigned *version) {
    MAY_FAIL();
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

static CUresult get_device(CUdevice *device) {
    MAY_FAIL();
    *device = 0;
    return in_context();
}

static CUresult exchange_capture_mode(CUstreamCaptureMode *mode) {
    CUstreamCaptureMode before = capture_mode;
    capture_mode = *mode;
    *mode = before;
    faults.held += (int)capture_mode - (int)before;
    return CUDA_SUCCESS;
}

static CUresult get_device_attribute(int *value, CUdevice_attribute which, CUdevice device) {
    static const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
        [CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH] = 1,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 132,
        [CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK] = 1 << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 227 << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] = 228 << 10,
        [CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = 50 << 20};
    MAY_FAIL();
    *value = values[which];
    return CUDA_SUCCESS;
}

// ---- Kernels

static CUresult load_library(CUlibrary *library, const void *code, CUjit_option *jit_options,
                             void **jit_values, unsigned jit_count, CUlibraryOption *options,
                             void **values, unsigned count) {
    MAY_FAIL();
    faults.held++;
    *library = (CUlibrary)code;
    return CUDA_SUCCESS;
}

static CUresult unload_library(CUlibrary library) {
    faults.held--;
    return CUDA_SUCCESS;
}

static CUresult get_kernel(CUkernel *kernel, CUlibrary library, const char *name) {
    MAY_FAIL();
    *kernel = (CUkernel)library;
    return CUDA_SUCCESS;
}

static CUresult get_global(CUdeviceptr *address, size_t *bytes, CUlibrary library,
                           const char *name) {
    MAY_FAIL();
    *address = (uintptr_t)&only_context;
    return in_context();
}

static CUresult get_function(CUfunction *function, CUkernel kernel) {
    MAY_FAIL();
    *function = (CUfunction)kernel;
    return in_context();
}

static CUresult get_function_attribute(int *value, CUfunction_attribute which,
                                       CUfunction function) {
    MAY_FAIL();
    *value = which == CU_FUNC_ATTRIBUTE_PTX_VERSION ? 90 : 0;
    return CUDA_SUCCESS;
}

static CUresult get_kernel_attribute(int *value, CUfunction_attribute which, CUkernel kernel,
                                     CUdevice device) {
    MAY_FAIL();
    *value = 0;
    return CUDA_SUCCESS;
}

static CUresult set_kernel_attribute(CUfunction_attribute which, int value, CUkernel kernel,
                                     CUdevice device) {
    MAY_FAIL();
    return CUDA_SUCCESS;
}

static CUresult count_blocks(int *blocks, CUfunction function, int threads, size_t shared_bytes) {
    MAY_FAIL();
    *blocks = 2;
    return in_context();
}

static CUresult count_clusters(int *count, CUfunction function, const CUlaunchConfig *config) {
    MAY_FAIL();
    *count = 16;
    return in_context();
}

static CUresult launch(const CUlaunchConfig *config, CUfunction function, void **arguments,
                       void **extra) {
    MAY_FAIL();
    return function ? in_context() : CUDA_ERROR_INVALID_HANDLE;
}

// ---- Memory

static CUresult allocate(CUdeviceptr *address, size_t bytes) {
    if (in_context() != CUDA_SUCCESS)
        return in_context();
    *address = (uintptr_t)malloc(bytes);
    return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult release(CUdeviceptr address) {
    free((void *)(uintptr_t)address); // NOLINT(performance-no-int-to-ptr)
    return CUDA_SUCCESS;
}

static CUresult fill(CUdeviceptr address, unsigned char byte, size_t bytes, CUstream stream) {
    MAY_FAIL();
    return in_context();
}

static CUresult copy(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    MAY_FAIL();
    return in_context();
}

static CUresult create_stream(CUstream *stream, unsigned flags) {
    if (in_context() != CUDA_SUCCESS)
        return in_context();
    *stream = malloc(1);
    return *stream ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult create_urgent_stream(CUstream *stream, unsigned flags, int priority) {
    return create_stream(stream, flags);
}

static CUresult release_in_order(CUdeviceptr address, CUstream stream) {
    MAY_FAIL();
    return release(address);
}

static CUresult get_stream_context(CUstream stream, CUcontext *context) {
    MAY_FAIL();
    *context = (CUcontext)&only_context;
    return in_context();
}

static CUresult get_stream_id(CUstream stream, unsigned long long *id) {
    MAY_FAIL();
    *id = (uintptr_t)stream;
    return in_context();
}

static CUresult get_capture(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                            CUgraph *graph, const CUgraphNode **nodes,
#if CUDA_VERSION >= 13000
                            const CUgraphEdgeData **edges,
#endif
                            size_t *count) {
    MAY_FAIL();
    *status = CU_STREAM_CAPTURE_STATUS_NONE;
    return in_context();
}

static CUresult create_event(CUevent *event, unsigned flags) {
    return create_stream((CUstream *)event, flags);
}

static CUresult destroy_event(CUevent event) {
    free(event);
    return CUDA_SUCCESS;
}

static CUresult record_event(CUevent event, CUstream stream) {
    MAY_FAIL();
    return event ? in_context() : CUDA_ERROR_INVALID_VALUE;
}

static CUresult wait_for_event(CUevent event) {
    return record_event(event, NULL);
}

static CUresult follow_event(CUstream stream, CUevent event, unsigned flags) {
    return record_event(event, stream);
}

static CUresult destroy_stream(CUstream stream) {
    free(stream);
    return CUDA_SUCCESS;
}

static CUresult wait_for_stream(CUstream stream) {
    MAY_FAIL();
    return in_context();
}

static CUresult describe_pointer(unsigned count, CUpointer_attribute *questions, void **answers,
                                 CUdeviceptr address) {
    MAY_FAIL();
    for (unsigned i = 0; i < count; i++) {
        if (questions[i] == CU_POINTER_ATTRIBUTE_CONTEXT)
            *(CUcontext *)answers[i] = (CUcontext)&only_context;
        else if (questions[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)answers[i] = CU_MEMORYTYPE_DEVICE;
    }
    return CUDA_SUCCESS;
}

static CUresult describe_error(CUresult error, const char **text) {
    *text = "made to fail";
    return CUDA_SUCCESS;
}

// NOLINTEND(readability-non-const-parameter)

DECLARE_WRAPPER(tc_device_free_idle);

// Freeing meets a failure only in a context that is gone, and its memory with it.
void wrapped_tc_device_free_idle(const tc_device *device, void *memory) {
    const bool was_paused = faults.paused;
    faults.paused = true;
    real_tc_device_free_idle(device, memory);
    faults.paused = was_paused;
}

DECLARE_WRAPPER(tc_driver_start);

tc_status wrapped_tc_driver_start(void) {
    tc_driver = (tc_driver_calls){.cuCtxGetApiVersion = get_context_version,
                                  .cuCtxGetCurrent = get_context,
                                  .cuCtxGetDevice = get_device,
                                  .cuCtxGetId = get_context_id,
                                  .cuCtxPopCurrent = pop_context,
                                  .cuCtxPushCurrent = push_context,
                                  .cuDeviceGetAttribute = get_device_attribute,
                                  .cuDevicePrimaryCtxGetState = get_context_state,
                                  .cuDevicePrimaryCtxRelease = release_context,
                                  .cuDevicePrimaryCtxRetain = retain_context,
                                  .cuEventCreate = create_event,
                                  .cuEventDestroy = destroy_event,
                                  .cuEventQuery = wait_for_event,
                                  .cuEventRecord = record_event,
                                  .cuEventSynchronize = wait_for_event,
                                  .cuFuncGetAttribute = get_function_attribute,
                                  .cuGetErrorName = describe_error,
                                  .cuGetErrorString = describe_error,
                                  .cuKernelGetAttribute = get_kernel_attribute,
                                  .cuKernelGetFunction = get_function,
                                  .cuKernelSetAttribute = set_kernel_attribute,
                                  .cuLaunchKernelEx = launch,
                                  .cuLibraryGetGlobal = get_global,
                                  .cuLibraryGetKernel = get_kernel,
                                  .cuLibraryLoadData = load_library,
                                  .cuLibraryUnload = unload_library,
                                  .cuMemAlloc = allocate,
                                  .cuMemFree = release,
                                  .cuMemFreeAsync = release_in_order,
                                  .cuMemcpyAsync = copy,
                                  .cuMemsetD8Async = fill,
                                  .cuOccupancyMaxActiveBlocksPerMultiprocessor = count_blocks,
                                  .cuOccupancyMaxActiveClusters = count_clusters,
                                  .cuOccupancyMaxPotentialClusterSize = count_clusters,
                                  .cuPointerGetAttributes = describe_pointer,
                                  .cuStreamCreate = create_stream,
                                  .cuStreamCreateWithPriority = create_urgent_stream,
                                  .cuStreamDestroy = destroy_stream,
                                  .cuStreamGetCaptureInfo = get_capture,
                                  .cuStreamGetCtx = get_stream_context,
                                  .cuStreamGetId = get_stream_id,
                                  .cuStreamSynchronize = wait_for_stream,
                                  .cuStreamWaitEvent = follow_event,
                                  .cuThreadExchangeStreamCaptureMode = exchange_capture_mode,
                                  .devices = 1};
    return TC_OK;
}

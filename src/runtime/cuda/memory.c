// Allocates and frees GPU memory, and pinned host memory.
#include "runtime/cuda/context.h"
#include "runtime/cuda/in_context.h"
#include "runtime/streams.h"

tc_status tc_device_allocate(const tc_device *device, size_t bytes, void **memory) {
    *memory = NULL;
    if (bytes == 0)
        return TC_OK;
    tc_visit visit;
    TC_TRY(tc_context_enter(device->context, &visit));
    CUdeviceptr address = 0;
    CUresult result = tc_driver.cuMemAlloc(&address, bytes);
    tc_context_leave(&visit);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_ALLOC_FAILED, "allocating %zu bytes on GPU %d", bytes,
                                 device->ordinal);
    *memory = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return TC_OK;
}

// cuMemFree itself waits for the GPU. cuCtxSynchronize would break a capture. Memory goes with its
// context, so there is nothing to do if that cannot be entered.
void tc_device_free(const tc_device *device, void *memory) {
    tc_visit visit;
    if (!memory || tc_context_enter(device->context, &visit) != TC_OK)
        return;
    (void)tc_driver.cuMemFree((uintptr_t)memory);
    tc_context_leave(&visit);
}

// Freeing in the order of an empty stream waits for nothing. Some virtual GPUs cannot do that.
void tc_device_free_idle(const tc_device *device, void *memory) {
    tc_visit visit;
    if (!memory || tc_context_enter(device->context, &visit) != TC_OK)
        return;
    CUstream stream = NULL;
    if (tc_driver.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS &&
        tc_driver.cuMemFreeAsync((uintptr_t)memory, stream) == CUDA_SUCCESS)
        (void)tc_driver.cuStreamSynchronize(stream);
    else
        (void)tc_driver.cuMemFree((uintptr_t)memory);
    tc_stream_destroy(device, stream);
    tc_context_leave(&visit);
}

tc_status tc_device_available_bytes(const tc_device *device, size_t *bytes) {
    size_t total = 0;
    TC_RETURN_IN_CONTEXT(device, cuMemGetInfo(bytes, &total), TC_SETUP_FAILED,
                         "asking how much GPU memory is free");
}

tc_status tc_pinned_allocate(const tc_device *device, size_t bytes, void **memory) {
    *memory = NULL;
    if (bytes == 0)
        return TC_OK;
    TC_RETURN_IN_CONTEXT(device, cuMemHostAlloc(memory, bytes, 0), TC_ALLOC_FAILED,
                         "pinning %zu bytes of host memory", bytes);
}

void tc_pinned_free(const tc_device *device, void *memory) {
    tc_visit visit;
    if (!memory || tc_context_enter(device->context, &visit) != TC_OK)
        return;
    (void)tc_driver.cuMemFreeHost(memory);
    tc_context_leave(&visit);
}

// Finds the context that the CUDA runtime would use on this thread.
#include "runtime/cuda/context.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static pthread_mutex_t known_lock = PTHREAD_MUTEX_INITIALIZER;
static tc_context *known;

const char *tc_device_backend(void) {
    return "cuda";
}

CUresult tc_context_find_holder(CUdeviceptr address, CUcontext *owner, unsigned long long *buffer) {
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_CONTEXT,
                                       CU_POINTER_ATTRIBUTE_BUFFER_ID};
    void *answers[] = {owner, buffer};
    *owner = NULL;
    *buffer = 0;
    return tc_driver.cuPointerGetAttributes(2, questions, answers, address);
}

tc_status tc_context_check_alive(const tc_context *context) {
    CUcontext owner = NULL;
    unsigned long long buffer = 0;
    CUresult result = tc_context_find_holder(context->canary, &owner, &buffer);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_INVALID_DEVICE, "finding the plan's context");
    if (owner != context->owner || buffer != context->canary_buffer)
        return TC_FAIL(TC_INVALID_DEVICE,
                       "the CUDA context that the plan was made in has been reset or destroyed, "
                       "and the plan's memory with it; destroy the plan and make another");
    return TC_OK;
}

static tc_status push(CUcontext handle, tc_visit *visit) {
    CUresult result = tc_driver.cuCtxPushCurrent(handle);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_INVALID_DEVICE, "entering the GPU's context");
    visit->capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    (void)tc_driver.cuThreadExchangeStreamCaptureMode(&visit->capture_mode);
    return TC_OK;
}

// A green context may be gone while its owner lives, so it serves only where it is current.
tc_status tc_context_enter(const tc_context *context, tc_visit *visit) {
    TC_TRY(tc_context_check_alive(context));
    CUcontext current = NULL;
    unsigned long long id = 0;
    bool is_current = context->handle != context->owner &&
                      tc_driver.cuCtxGetCurrent(&current) == CUDA_SUCCESS &&
                      current == context->handle &&
                      tc_driver.cuCtxGetId(current, &id) == CUDA_SUCCESS && id == context->id;
    return push(is_current ? context->handle : context->owner, visit);
}

void tc_context_leave(tc_visit *visit) {
    CUcontext popped = NULL;
    (void)tc_driver.cuThreadExchangeStreamCaptureMode(&visit->capture_mode);
    (void)tc_driver.cuCtxPopCurrent(&popped);
}

// Like the runtime, this keeps one reference for good. Retaining again revives it after a reset.
static CUresult retain_default(CUcontext *handle) {
    static atomic_bool held;
    CUresult result = tc_driver.cuDevicePrimaryCtxRetain(handle, 0);
    if (result == CUDA_SUCCESS && atomic_exchange(&held, true))
        (void)tc_driver.cuDevicePrimaryCtxRelease(0);
    return result;
}

// cudaDeviceReset leaves a dead primary context current, until the runtime's next call revives it.
static CUresult revive(CUcontext handle) {
    for (CUdevice ordinal = 0; ordinal < tc_driver.devices; ordinal++) {
        unsigned flags = 0;
        int active = 0;
        CUcontext primary = NULL;
        if (tc_driver.cuDevicePrimaryCtxGetState(ordinal, &flags, &active) != CUDA_SUCCESS ||
            active || tc_driver.cuDevicePrimaryCtxRetain(&primary, ordinal) != CUDA_SUCCESS)
            continue;
        if (primary == handle)
            return CUDA_SUCCESS;
        (void)tc_driver.cuDevicePrimaryCtxRelease(ordinal);
    }
    return CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

static bool is_alive(CUcontext handle, unsigned long long *id) {
    unsigned version = 0;
    return tc_driver.cuCtxGetId(handle, id) == CUDA_SUCCESS &&
           tc_driver.cuCtxGetApiVersion(handle, &version) == CUDA_SUCCESS;
}

static tc_status identify(tc_context *context) {
    CUresult result = tc_driver.cuCtxGetCurrent(&context->handle);
    if (result == CUDA_SUCCESS && !context->handle)
        result = retain_default(&context->handle);
    if (result == CUDA_SUCCESS && !is_alive(context->handle, &context->id)) {
        result = revive(context->handle);
        // Another thread may have revived it first.
        if (is_alive(context->handle, &context->id))
            result = CUDA_SUCCESS;
    }
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_SETUP_FAILED, "getting a context on the GPU");
    return TC_OK;
}

static tc_status measure(tc_context *context) {
    tc_visit visit;
    TC_TRY(push(context->handle, &visit));
    tc_status status = tc_context_measure(context);
    tc_context_leave(&visit);
    return status;
}

static tc_status find_or_add(tc_context wanted, tc_context **found) {
    for (*found = known; *found; *found = (*found)->next)
        if ((*found)->id == wanted.id && (*found)->handle == wanted.handle)
            return TC_OK;
    TC_TRY(measure(&wanted));
    *found = malloc(sizeof **found);
    if (!*found)
        return TC_FAIL(TC_ALLOC_FAILED, "no host memory to describe the GPU");
    wanted.next = known;
    **found = wanted;
    known = *found;
    return TC_OK;
}

tc_status tc_device_open(tc_device *device) {
    tc_context current = {0};
    tc_context *context = NULL;
    TC_TRY(tc_driver_start());
    TC_TRY(identify(&current));
    pthread_mutex_lock(&known_lock);
    tc_status status = find_or_add(current, &context);
    pthread_mutex_unlock(&known_lock);
    if (status == TC_OK)
        *device = (tc_device){context->ordinal, context, context->limits};
    return status;
}

tc_status tc_device_check_alive(const tc_device *device) {
    return tc_context_check_alive(device->context);
}

tc_status tc_device_check_current(const tc_device *device) {
    const tc_context *context = device->context;
    CUcontext current = NULL;
    CUdevice ordinal = 0;
    TC_TRY(tc_context_check_alive(context));
    CUresult result = tc_driver.cuCtxGetCurrent(&current);
    if (current == context->owner)
        return TC_OK;
    if (current)
        result = tc_driver.cuCtxGetDevice(&ordinal);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_INVALID_DEVICE, "finding the current device");
    if (ordinal != device->ordinal)
        return TC_FAIL(TC_INVALID_DEVICE,
                       "the plan was made on device %d, but device %d is current; call "
                       "cudaSetDevice(%d) first",
                       device->ordinal, ordinal, device->ordinal);
    return TC_OK;
}

#include "runtime/setup.h"

#include "runtime/cuda/in_context.h"
#include "runtime/streams.h"

// The host waits for this work, so it goes ahead of the caller's.
tc_status tc_setup_begin(const tc_device *device, void **stream) {
    return tc_stream_create_urgent(device, stream);
}

tc_status tc_setup_upload(const tc_device *device, void *stream, void *to, const void *from,
                          size_t bytes) {
    TC_RETURN_IN_CONTEXT(device, cuMemcpyAsync((uintptr_t)to, (uintptr_t)from, bytes, stream),
                         TC_SETUP_FAILED, "copying %zu bytes of tables to the GPU", bytes);
}

tc_status tc_setup_end(const tc_device *device, void *stream, tc_status status) {
    tc_visit visit;
    tc_status entered = tc_context_enter(device->context, &visit);
    CUresult result = entered == TC_OK ? tc_driver.cuStreamSynchronize(stream) : CUDA_SUCCESS;
    tc_stream_destroy(device, stream);
    if (entered == TC_OK)
        tc_context_leave(&visit);
    if (status == TC_OK && result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_SETUP_FAILED, "filling a plan's tables");
    return status == TC_OK ? entered : status;
}

// The calls that put work on a stream. Small jobs are bound by their cost, so they do nothing else.
#include "runtime/cuda/context.h"

// Clusters that take their places among another launch's blocks pack badly, and fewer of them fit.
static bool gains_from_early_start(const tc_function *function, uint32_t blocks) {
    return function->starts_early && (function->kernel->cluster_blocks == 1 ||
                                      blocks <= (uint32_t)function->resident_blocks / 4);
}

tc_status tc_device_launch(const tc_device *device, const tc_function *function, uint32_t blocks,
                           const void *arguments, void *stream, bool is_followed) {
    tc_launch_shape shape;
    tc_shape_launch(&shape, function->kernel, blocks, stream);
    if (gains_from_early_start(function, blocks))
        tc_allow_early_start(&shape);
    uint32_t followed = is_followed;
    void *parameters[] = {(void *)arguments, &followed};
    bool lent = tc_context_lend(device);
    CUresult result = tc_driver.cuLaunchKernelEx(&shape.config, function->handle, parameters, NULL);
    tc_context_take_back(lent);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_EXEC_FAILED, "launching %u blocks of %s on stream %p",
                                 blocks, function->kernel->name, stream);
    return TC_OK;
}

tc_status tc_device_zero(const tc_device *device, void *memory, size_t bytes, void *stream) {
    if (bytes == 0)
        return TC_OK;
    bool lent = tc_context_lend(device);
    CUresult result = tc_driver.cuMemsetD8Async((uintptr_t)memory, 0, bytes, stream);
    tc_context_take_back(lent);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_EXEC_FAILED, "clearing %zu bytes at %p on stream %p",
                                 bytes, memory, stream);
    return TC_OK;
}

// Refuses pointers that are sure to fault, since a fault on the GPU ruins the caller's context.
#define _GNU_SOURCE

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtime/cuda/context.h"

// The driver may not know the address of a graph's allocation before the graph runs. Unlike host
// memory, the host cannot read there either.
static bool host_can_read(const void *pointer) {
    char byte = 0;
    struct iovec to = {&byte, 1};
    struct iovec from = {(void *)pointer, 1};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 || errno != EFAULT;
}

static bool peer_is_out_of_reach(const tc_device *device, CUdeviceptr address) {
    CUdeviceptr mapped = 0;
    bool lent = tc_context_lend(device);
    CUresult result =
        tc_driver.cuPointerGetAttribute(&mapped, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address);
    tc_context_take_back(lent);
    return result == CUDA_ERROR_INVALID_VALUE;
}

tc_status tc_device_check_pointer(const tc_device *device, const void *pointer, const char *name) {
    const tc_context *context = device->context;
    if (!pointer)
        return TC_FAIL(TC_INVALID_VALUE, "%s is NULL", name);
    if (context->reaches_host_memory && tc_driver.devices == 1)
        return TC_OK;

    unsigned type = 0;
    int ordinal = device->ordinal;
    CUcontext owner = NULL; // none for pools and mapped memory, whose access rules are their own
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                       CU_POINTER_ATTRIBUTE_CONTEXT};
    void *answers[] = {&type, &ordinal, &owner};
    if (tc_driver.cuPointerGetAttributes(3, questions, answers, (uintptr_t)pointer) != CUDA_SUCCESS)
        return TC_OK;

    if (type == 0 && !context->reaches_host_memory && host_can_read(pointer))
        return TC_FAIL(TC_INVALID_VALUE,
                       "%s (%p) is plain host memory, which GPU %d cannot reach; use cudaMalloc, "
                       "cudaMallocManaged or cudaMallocHost",
                       name, pointer, device->ordinal);
    if (type == CU_MEMORYTYPE_DEVICE && ordinal != device->ordinal && owner &&
        peer_is_out_of_reach(device, (uintptr_t)pointer))
        return TC_FAIL(TC_INVALID_VALUE,
                       "%s (%p) is memory of GPU %d, which GPU %d cannot reach; copy the data, or "
                       "enable peer access",
                       name, pointer, ordinal, device->ordinal);
    return TC_OK;
}

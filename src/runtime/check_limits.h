// The checks that both back ends make before they take a kernel.
#ifndef TC_RUNTIME_CHECK_LIMITS_H
#define TC_RUNTIME_CHECK_LIMITS_H

#include "runtime/device.h"

static inline tc_status tc_check_limits(const tc_device *device, const tc_kernel *kernel,
                                        tc_status refusal) {
    if (kernel->shared_bytes > device->limits.shared_per_block)
        return TC_FAIL(refusal, "kernel %s needs %zu bytes of shared memory, and the limit is %zu",
                       kernel->name, kernel->shared_bytes, device->limits.shared_per_block);
    if (kernel->cluster_blocks < 1 || kernel->cluster_blocks > device->limits.cluster_blocks)
        return TC_FAIL(refusal, "kernel %s needs clusters of %d blocks, and the limit is %d",
                       kernel->name, kernel->cluster_blocks, device->limits.cluster_blocks);
    return TC_OK;
}

static inline tc_status tc_refuse_clusters(const tc_kernel *kernel, void *stream) {
    return TC_FAIL(TC_INVALID_DEVICE,
                   "the plan needs clusters of %d blocks, which do not fit in the part of the GPU "
                   "that stream %p has; make a plan while that stream's context is current",
                   kernel->cluster_blocks, stream);
}

#endif

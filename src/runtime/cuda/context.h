// What is known about a CUDA context, and how to work in it without disturbing the caller.
#ifndef TC_RUNTIME_CUDA_CONTEXT_H
#define TC_RUNTIME_CUDA_CONTEXT_H

#include <stdbool.h>

#include "runtime/cuda/driver.h"
#include "runtime/device.h"

// What tc_device.context points to. It never changes, and lasts as long as the process.
typedef struct tc_context {
    CUcontext handle;
    unsigned long long id; // a handle is used again after a reset; an id is not
    CUcontext owner;       // of its memory: itself, or the primary context behind a green one
    // A handle dangles once its context is destroyed, but an address can always be asked about.
    CUdeviceptr canary;
    unsigned long long canary_buffer; // an id that no other allocation ever has
    CUdevice ordinal;
    int capability; // such as 90
    bool reaches_host_memory;
    size_t reserved_shared_bytes; // what the system takes for each block
    tc_device_limits limits;
    struct tc_context *next;
} tc_context;

// limits.c: fills in everything after the id. The context must be current.
tc_status tc_context_measure(tc_context *context);

// The context that holds the address and the id of its allocation, or zeros.
CUresult tc_context_find_holder(CUdeviceptr address, CUcontext *owner, unsigned long long *buffer);
// TC_INVALID_DEVICE once the owner has been reset or destroyed.
tc_status tc_context_check_alive(const tc_context *context);

// load.c: tc_device_load's first half, for a context that is current.
typedef struct {
    CUlibrary library;
    CUkernel portable;
    CUfunction function;
    bool has_clusters_and_waits; // its code was written for 9.0 or later, whatever it runs on
} tc_loaded;

tc_status tc_context_load(const tc_context *context, const tc_kernel *kernel, tc_loaded *loaded);

// Between these two the context or its owner is current, and this thread may load, allocate and
// free without breaking a stream capture. Entering fails if the context is gone.
typedef struct {
    CUstreamCaptureMode capture_mode;
} tc_visit;

tc_status tc_context_enter(const tc_context *context, tc_visit *visit);
void tc_context_leave(tc_visit *visit);

// For a thread with no context, makes the device's current until tc_context_take_back. That context
// must still exist.
static inline bool tc_context_lend(const tc_device *device) {
    const tc_context *context = device->context;
    CUcontext current = NULL;
    return tc_driver.cuCtxGetCurrent(&current) == CUDA_SUCCESS && !current &&
           tc_driver.cuCtxPushCurrent(context->owner) == CUDA_SUCCESS;
}

static inline void tc_context_take_back(bool lent) {
    CUcontext popped = NULL;
    if (lent)
        (void)tc_driver.cuCtxPopCurrent(&popped);
}

// A launch of `kernel`, which points into itself.
typedef struct {
    CUlaunchConfig config;
    CUlaunchAttribute attributes[2];
} tc_launch_shape;

static inline void tc_shape_launch(tc_launch_shape *shape, const tc_kernel *kernel, uint32_t blocks,
                                   void *stream) {
    shape->attributes[0] = (CUlaunchAttribute){
        .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
        .value.clusterDim = {(unsigned)kernel->cluster_blocks, 1, 1},
    };
    shape->config = (CUlaunchConfig){
        .gridDimX = blocks,
        .gridDimY = 1,
        .gridDimZ = 1,
        .blockDimX = (unsigned)kernel->threads,
        .blockDimY = 1,
        .blockDimZ = 1,
        .sharedMemBytes = (unsigned)kernel->shared_bytes,
        .hStream = stream,
        .attrs = shape->attributes,
        .numAttrs = kernel->cluster_blocks > 1,
    };
}

static inline void tc_allow_early_start(tc_launch_shape *shape) {
    shape->attributes[shape->config.numAttrs++] = (CUlaunchAttribute){
        .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
        .value.programmaticStreamSerializationAllowed = 1,
    };
}

#endif

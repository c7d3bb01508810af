// Asks the driver what a GPU can do.
#include "runtime/code.h"
#include "runtime/cuda/context.h"

enum { OLDEST_CAPABILITY = 80, LARGEST_CLUSTER = 16 };

TC_DECLARE_KERNEL(tc_probe);

// Keeps the first error in `result`.
static int attribute(const tc_context *context, CUdevice_attribute which, CUresult *result) {
    int value = 0;
    if (*result == CUDA_SUCCESS)
        *result = tc_driver.cuDeviceGetAttribute(&value, which, context->ordinal);
    return value;
}

static tc_status find_canary(tc_context *context, const tc_loaded *probe) {
    CUresult result =
        tc_driver.cuLibraryGetGlobal(&context->canary, NULL, probe->library, "tc_canary");
    if (result == CUDA_SUCCESS)
        result = tc_context_find_holder(context->canary, &context->owner, &context->canary_buffer);
    if (result == CUDA_SUCCESS && !context->owner)
        result = CUDA_ERROR_INVALID_CONTEXT;
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_SETUP_FAILED, "finding the context's memory");
    return TC_OK;
}

// The probe's blocks each fill a multiprocessor, so the answer holds for any kernel.
static tc_status measure_clusters(tc_context *context, const tc_kernel *probe, CUfunction loaded) {
    tc_launch_shape shape;
    tc_shape_launch(&shape, probe, LARGEST_CLUSTER, NULL);
    shape.config.numAttrs = 0;
    int fits = 0;
    CUresult result = tc_driver.cuOccupancyMaxPotentialClusterSize(&fits, loaded, &shape.config);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_SETUP_FAILED, "finding the GPU's largest cluster");
    int *blocks = &context->limits.cluster_blocks;
    while (2 * *blocks <= fits && *blocks < LARGEST_CLUSTER)
        *blocks *= 2;
    return TC_OK;
}

tc_status tc_context_measure(tc_context *context) {
    CUresult result = tc_driver.cuCtxGetDevice(&context->ordinal);
#define READ(name) attribute(context, CU_DEVICE_ATTRIBUTE_##name, &result)
    int major = READ(COMPUTE_CAPABILITY_MAJOR);
    int minor = READ(COMPUTE_CAPABILITY_MINOR);
    bool has_clusters = READ(CLUSTER_LAUNCH);
    context->capability = 10 * major + minor;
    context->reaches_host_memory = READ(PAGEABLE_MEMORY_ACCESS);
    context->reserved_shared_bytes = (size_t)READ(RESERVED_SHARED_MEMORY_PER_BLOCK);
    tc_device_limits *limits = &context->limits;
    limits->multiprocessors = READ(MULTIPROCESSOR_COUNT);
    limits->cluster_blocks = 1;
    limits->shared_per_block = (size_t)READ(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    limits->shared_per_multiprocessor = (size_t)READ(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    limits->l2_bytes = (size_t)READ(L2_CACHE_SIZE);
#undef READ
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_SETUP_FAILED, "reading the limits of GPU %d",
                                 context->ordinal);
    if (context->capability < OLDEST_CAPABILITY)
        return TC_FAIL(TC_SETUP_FAILED,
                       "GPU %d has compute capability %d.%d, and 8.0 or later is needed",
                       context->ordinal, major, minor);
    const tc_kernel probe = {.name = "tc_probe",
                             .code = TC_KERNEL_CODE(tc_probe),
                             .threads = 32,
                             .cluster_blocks = has_clusters ? LARGEST_CLUSTER : 1,
                             .shared_bytes = limits->shared_per_block};
    tc_loaded loaded;
    TC_TRY(tc_context_load(context, &probe, &loaded));
    TC_TRY(find_canary(context, &loaded));
    // The probe is built for the same targets as every other kernel.
    return has_clusters && loaded.has_clusters_and_waits
               ? measure_clusters(context, &probe, loaded.function)
               : TC_OK;
}

// The NVIDIA driver, found at run time so that the libraries load on a machine without one.
#ifndef TC_RUNTIME_CUDA_DRIVER_H
#define TC_RUNTIME_CUDA_DRIVER_H

#include <cuda.h>

#include "runtime/status.h"

#if CUDA_VERSION < 12080
#error "The CUDA toolkit must be 12.8 or later."
#endif

// cuda.h renames some of these to their current versions, here and at each use alike.
#define TC_DRIVER_CALLS(X)                         \
    X(cuCtxGetApiVersion)                          \
    X(cuCtxGetCurrent)                             \
    X(cuCtxGetDevice)                              \
    X(cuCtxGetId)                                  \
    X(cuCtxPopCurrent)                             \
    X(cuCtxPushCurrent)                            \
    X(cuDeviceGetAttribute)                        \
    X(cuDeviceGetCount)                            \
    X(cuDeviceGetUuid)                             \
    X(cuDevicePrimaryCtxGetState)                  \
    X(cuDevicePrimaryCtxRelease)                   \
    X(cuDevicePrimaryCtxRetain)                    \
    X(cuEventCreate)                               \
    X(cuEventDestroy)                              \
    X(cuEventQuery)                                \
    X(cuEventRecord)                               \
    X(cuEventSynchronize)                          \
    X(cuFuncGetAttribute)                          \
    X(cuGetErrorName)                              \
    X(cuGetErrorString)                            \
    X(cuInit)                                      \
    X(cuKernelGetAttribute)                        \
    X(cuKernelGetFunction)                         \
    X(cuKernelSetAttribute)                        \
    X(cuLaunchKernelEx)                            \
    X(cuLibraryGetGlobal)                          \
    X(cuLibraryGetKernel)                          \
    X(cuLibraryLoadData)                           \
    X(cuLibraryUnload)                             \
    X(cuMemAlloc)                                  \
    X(cuMemFree)                                   \
    X(cuMemFreeAsync)                              \
    X(cuMemFreeHost)                               \
    X(cuMemGetInfo)                                \
    X(cuMemHostAlloc)                              \
    X(cuMemcpy2DAsync)                             \
    X(cuMemcpyAsync)                               \
    X(cuMemsetD8Async)                             \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuOccupancyMaxActiveClusters)                \
    X(cuOccupancyMaxPotentialClusterSize)          \
    X(cuPointerGetAttribute)                       \
    X(cuPointerGetAttributes)                      \
    X(cuStreamCreate)                              \
    X(cuStreamCreateWithPriority)                  \
    X(cuStreamDestroy)                             \
    X(cuStreamGetCaptureInfo)                      \
    X(cuStreamGetCtx)                              \
    X(cuStreamGetId)                               \
    X(cuStreamSynchronize)                         \
    X(cuStreamWaitEvent)                           \
    X(cuThreadExchangeStreamCaptureMode)

#define TC_DRIVER_MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)

typedef struct {
    TC_DRIVER_CALLS(TC_DRIVER_MEMBER)
    int devices;
} tc_driver_calls;

// Valid once tc_driver_start has succeeded.
extern tc_driver_calls tc_driver;

tc_status tc_driver_start(void);

// Sets the message to "<what> failed: <the driver's words>". Returns `status`, or TC_ALLOC_FAILED
// where memory ran out.
tc_status tc_driver_failure(CUresult result, tc_status status, const char *what, ...)
    __attribute__((format(printf, 3, 4)));

#endif

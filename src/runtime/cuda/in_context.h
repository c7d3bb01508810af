// The body of a function that is one call of the driver's.
#ifndef TC_RUNTIME_CUDA_IN_CONTEXT_H
#define TC_RUNTIME_CUDA_IN_CONTEXT_H

#include "runtime/cuda/context.h"

// Makes `call` in the device's context. The last arguments are tc_driver_failure's.
#define TC_RETURN_IN_CONTEXT(device, call, ...)                                           \
    do {                                                                                  \
        tc_visit visit_;                                                                  \
        TC_TRY(tc_context_enter((device)->context, &visit_));                             \
        CUresult result_ = tc_driver.call; /* NOLINT(bugprone-macro-parentheses) */       \
        tc_context_leave(&visit_);                                                        \
        return result_ == CUDA_SUCCESS ? TC_OK : tc_driver_failure(result_, __VA_ARGS__); \
    } while (0)

#endif

// A kernel that is never launched. The driver tells how large a cluster fits only for a kernel.
#include "device/primitives.h"

#ifdef __CUDACC__
// Each context has its own copy, which goes when the context does.
extern "C" {
__device__ uint32_t tc_canary;
}
#endif

TC_DEVICE void do_nothing(const int *unused) {
    (void)unused;
}

TC_KERNEL(tc_probe, do_nothing, int, 32, 1)

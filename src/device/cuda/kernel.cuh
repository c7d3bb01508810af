// How a kernel is defined, and where a thread is in its launch.
#ifndef TC_DEVICE_CUDA_KERNEL_CUH
#define TC_DEVICE_CUDA_KERNEL_CUH

#include <stdint.h>

#define TC_DEVICE static __device__ __forceinline__
// A function that stays a call. After a loop in which one lane waits, the compiler would no longer
// count on a warp's lanes being together.
#define TC_CALLED static __device__ __noinline__
#define TC_TABLE static __device__ const __align__(16)
#define TC_UNROLL _Pragma("unroll")
#define TC_ROLLED _Pragma("unroll 1")

// Whether this is the architecture that register budgets were tuned for. Others need a few more.
#define TC_IS_TUNED (__CUDA_ARCH__ == 900)

// Programmatic dependent launch, from sm_90 on: a kernel may start before the previous one ends,
// which hides the launch's cost, and waits here for its results. The next kernel may start early
// only if it is ours: another library's, such as CUB's, might not wait.
TC_DEVICE void tc_order_launches(bool waits, bool is_followed) {
#if __CUDA_ARCH__ >= 900
    if (waits)
        asm volatile("griddepcontrol.wait;" ::: "memory");
    if (is_followed)
        asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// The threads that a multiprocessor holds.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ / 100 == 9 || __CUDA_ARCH__ / 100 == 10
#define TC_RESIDENT_THREADS 2048
#else
#define TC_RESIDENT_THREADS 1536
#endif
#define TC_FITTING_BLOCKS(threads, blocks) \
    ((threads) * (blocks) <= TC_RESIDENT_THREADS ? (blocks) : TC_RESIDENT_THREADS / (threads))

// Defines the kernel `name`, which runs `body(const arguments_type *)` in every thread, with few
// enough registers for `blocks` blocks to share a multiprocessor.
#define TC_KERNEL(name, body, arguments_type, threads, blocks) \
    TC_KERNEL_BESIDE(name, body, arguments_type, threads, blocks, false)

// If `is_beside`, an expression of `arguments`, it runs beside the previous launch, and waits only
// to end after it. That launch must be one that waits, so that all earlier work has reached L2. L1
// may be stale, so what the host has not waited for must be read with tc_cp_async of 16 bytes.
#define TC_KERNEL_BESIDE(name, body, arguments_type, threads, blocks, is_beside)              \
    extern "C" __global__ void __launch_bounds__(threads, TC_FITTING_BLOCKS(threads, blocks)) \
        name(const __grid_constant__ arguments_type arguments, uint32_t is_followed) {        \
        tc_order_launches(!(is_beside), is_followed);                                         \
        body(&arguments);                                                                     \
        tc_order_launches(is_beside, false);                                                  \
    }

// Ends the launch with an error, which the context does not survive.
TC_DEVICE void tc_trap(void) {
    __trap();
}

// ---- Thread and block indices

TC_DEVICE uint32_t tc_thread(void) {
    return threadIdx.x;
}

// A cluster is a run of consecutive blocks, so a block's rank is its number modulo their count.
TC_DEVICE uint32_t tc_block(void) {
    return blockIdx.x;
}

TC_DEVICE uint32_t tc_block_count(void) {
    return gridDim.x;
}

// The warp's number in its block. Unlike a quotient of tc_thread, the compiler knows that the lanes
// agree on it, and so on any branch that depends on it. All 32 call it together.
TC_DEVICE uint32_t tc_warp(void) {
    return __shfl_sync(0xffffffffU, threadIdx.x / 32, 0);
}

#endif

// The primitives of device/gather_primitives.h in PTX.
#ifndef TC_DEVICE_CUDA_GATHER_PRIMITIVES_CUH
#define TC_DEVICE_CUDA_GATHER_PRIMITIVES_CUH

#include "device/cuda/primitives.cuh"

// ---- Bits

TC_DEVICE uint32_t tc_count_bits(uint32_t word) {
    return (uint32_t)__popc(word);
}

// The number of the lowest bit that is set. There must be one.
TC_DEVICE uint32_t tc_lowest_bit(uint32_t word) {
    return (uint32_t)__ffs((int)word) - 1;
}

// ---- All 32 lanes of a warp call these together

// A bit for each lane, set if its `yes` is.
TC_DEVICE uint32_t tc_vote(bool yes) {
    return __ballot_sync(0xffffffffU, yes);
}

TC_DEVICE uint32_t tc_value_of_lane(uint32_t value, uint32_t lane) {
    return __shfl_sync(0xffffffffU, value, (int)lane);
}

TC_DEVICE uint32_t tc_warp_or(uint32_t value) {
    return __reduce_or_sync(0xffffffffU, value);
}

TC_DEVICE uint32_t tc_warp_max(uint32_t value) {
    return __reduce_max_sync(0xffffffffU, value);
}

// Loads a 16x16 matrix of halves from shared memory as tc_mma's `a`, or as its `b`. Lane l gives
// the offset of the eight halves of row l % 16 that start at column 8 * (l / 16).
TC_DEVICE void tc_shared_load_a(uint32_t a[4], uint32_t offset) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(tc_shared_address(offset))
                 : "memory");
}

TC_DEVICE void tc_shared_load_b(uint32_t b[4], uint32_t offset) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                 : "r"(tc_shared_address(offset))
                 : "memory");
}

// ---- Global memory

TC_DEVICE uint64_t tc_global_load_long(const uint64_t *from) {
    uint64_t value;
    asm volatile("ld.global.b64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
    return value;
}

// As tc_cp_async, but unless `present` the words are zeros and `from` is not read.
TC_DEVICE void tc_cp_async_or_zero(uint32_t offset, const void *from, int count, bool present) {
    uint32_t at = tc_shared_address(offset);
    int bytes = present ? 4 * count : 0;
    if (count == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(at), "l"(from),
                     "r"(bytes)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(at), "l"(from), "r"(bytes)
                     : "memory");
}

// Makes a batch of this thread's fetches since the last one. It may be empty. A thread that has
// made any must call tc_cp_async_wait before it ends.
TC_DEVICE void tc_cp_async_commit(void) {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

// Waits for all of this thread's batches but the latest `pending`, a constant.
#define tc_cp_async_wait_group(pending) \
    asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

// These two are atomic, and order no other access.
TC_DEVICE void tc_global_atomic_max(uint32_t *most, uint32_t value) {
    atomicMax(most, value);
}

TC_DEVICE void tc_global_atomic_add(uint64_t *total, uint64_t value) {
    atomicAdd((unsigned long long *)total, (unsigned long long)value);
}

#endif

// How threads wait for each other, and what the lanes of a warp exchange.
#ifndef TC_DEVICE_CUDA_SYNC_CUH
#define TC_DEVICE_CUDA_SYNC_CUH

#include "device/cuda/kernel.cuh"

// ---- Barriers

TC_DEVICE void tc_warp_sync(void) {
    __syncwarp();
}

TC_DEVICE void tc_block_sync(void) {
    __syncthreads();
}

// ---- All 32 lanes of a warp call these together

// The `value` of the lane whose number is this one's XOR `lanes`.
TC_DEVICE uint32_t tc_shuffle(uint32_t value, uint32_t lanes) {
    return __shfl_xor_sync(0xffffffffU, value, (int)lanes);
}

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

// ---- Counters in global memory, by which the blocks of one launch wait for each other

// Adds `step` and returns the old value, with relaxed ordering.
TC_DEVICE uint32_t tc_counter_draw(uint32_t *counter, uint32_t step) {
    return atomicAdd(counter, step);
}

// Adds one, and releases this thread's earlier writes and those that a barrier showed it.
TC_DEVICE void tc_counter_signal(uint32_t *counter) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
}

// Whether the counter reaches `value` within some tens of microseconds. If so, this acquires what
// its signals released.
TC_DEVICE bool tc_counter_await(const uint32_t *counter, uint32_t value) {
    TC_ROLLED
    for (int poll = 0; poll < 64; poll++) {
        uint32_t seen;
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
        if (seen >= value)
            return true;
    }
    return false;
}

// ---- Clusters. Every thread of a cluster alternates one arrival with one wait.

#if __CUDA_ARCH__ >= 900

// Releases only this thread's accesses to its own block's shared memory, so waits for no others.
TC_DEVICE void tc_cluster_arrive_local(void) {
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;\n"
                 "barrier.cluster.arrive.relaxed.aligned;" ::
                     : "memory");
}

TC_DEVICE void tc_cluster_wait(void) {
    asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
}

#endif

#endif

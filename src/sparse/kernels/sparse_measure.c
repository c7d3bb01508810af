// Finds the largest finite magnitude in each block's share of an array that is to be scaled.
#include "sparse/kernels/common.h"
#include "sparse/kernels/view.h"

#define INFINITE_BITS 0x7f800000U

TC_DEVICE void body(const sparse_copy_arguments *job) {
    const sparse_copy *copy = &job->copies[tc_block() / SPARSE_PEAKS];
    if (!copy->peaks)
        return;
    uint32_t block = tc_block() % SPARSE_PEAKS;
    uint32_t peak = 0;
    for (uint64_t item = block * SPARSE_MEASURE_THREADS + tc_thread();
         item < count_chunks(&copy->from);
         item += (uint64_t)SPARSE_PEAKS * SPARSE_MEASURE_THREADS) {
        float values[8];
        load_gated(copy, place_of(&copy->from, item), values);
        TC_UNROLL
        for (int i = 0; i < 8; i++) {
            uint32_t bits = tc_bits_of(values[i]) & ~SPARSE_SIGN_BIT;
            peak = bits > peak && bits < INFINITE_BITS ? bits : peak;
        }
    }
    peak = tc_warp_max(peak);
    if (tc_thread() % 32 == 0)
        tc_shared_store(tc_thread() / 32 * 4, &peak, 1);
    tc_block_sync();
    if (tc_thread() >= 32)
        return;
    tc_shared_load(&peak, 4 * tc_thread(), 1);
    peak = tc_warp_max(peak);
    if (tc_thread() == 0)
        sparse_store(copy->peaks + block, peak);
}

TC_KERNEL(sparse_measure, body, sparse_copy_arguments, SPARSE_MEASURE_THREADS, 1)

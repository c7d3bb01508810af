// Counts the pairs of each stretch, and of each offset.
#include "sparse/kernels/stretch.h"

TC_DEVICE void body(const sparse_pairs_arguments *job) {
    stretch mine = warp_stretch(job);
    uint32_t count = 0;
    for (uint32_t start = mine.first; start < mine.end; start += 32 * LANE_POSITIONS) {
        uint32_t inputs[LANE_POSITIONS];
        load_inputs(job, mine, start, inputs);
        TC_UNROLL
        for (int i = 0; i < LANE_POSITIONS; i++)
            count += tc_count_bits(tc_vote(inputs[i] != SPARSE_NONE));
    }
    if (tc_thread() % 32 != 0)
        return;
    sparse_store(job->counts + sparse_item() / 32, count);
    if (count)
        tc_global_atomic_add(job->totals + mine.offset, count);
}

SPARSE_KERNEL(sparse_count_pairs, sparse_pairs_arguments)

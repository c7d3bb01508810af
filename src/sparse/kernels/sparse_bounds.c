// Finds a cloud's bounding box.
#include "sparse/kernels/common.h"

TC_DEVICE void body(const sparse_coords_arguments *job) {
    uint32_t first = tc_block() * SPARSE_THREADS * SPARSE_BOUNDS_SITES + tc_thread();
    uint32_t high[SPARSE_AXES] = {0};
    uint32_t not_low[SPARSE_AXES] = {0};
    TC_UNROLL
    for (uint32_t i = 0; i < SPARSE_BOUNDS_SITES; i++) {
        uint32_t row = first + i * SPARSE_THREADS;
        TC_UNROLL
        for (int axis = 0; axis < SPARSE_AXES; axis++) {
            uint32_t value =
                sparse_coord(job, row < job->sites.count ? row : 0, axis) ^ SPARSE_SIGN_BIT;
            high[axis] = value > high[axis] ? value : high[axis];
            not_low[axis] = ~value > not_low[axis] ? ~value : not_low[axis];
        }
    }
    // Each of the first lanes takes one of the extremes, so that a warp needs one atomic access.
    uint32_t lane = tc_thread() % 32;
    uint32_t mine = 0;
    TC_UNROLL
    for (uint32_t i = 0; i < 2 * SPARSE_AXES; i++) {
        uint32_t most = tc_warp_max(i < SPARSE_AXES ? high[i] : not_low[i - SPARSE_AXES]);
        mine = lane == i ? most : mine;
    }
    if (lane < 2 * SPARSE_AXES)
        tc_global_atomic_max((uint32_t *)job->extremes + lane, mine);
}

SPARSE_KERNEL(sparse_bounds, sparse_coords_arguments)

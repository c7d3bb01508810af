// A warp's stretch of one offset's column of the table, which it reads 128 positions at a time.
#ifndef SPARSE_KERNELS_STRETCH_H
#define SPARSE_KERNELS_STRETCH_H

#include "sparse/kernels/common.h"

enum { LANE_POSITIONS = 4 };

typedef struct {
    uint32_t offset, number;
    uint32_t first, end; // positions
} stretch;

TC_DEVICE stretch warp_stretch(const sparse_pairs_arguments *job) {
    uint32_t warp = sparse_item() / 32;
    uint32_t first = warp % SPARSE_STRETCHES * job->stretch;
    uint32_t end = first + job->stretch < job->outputs ? first + job->stretch : job->outputs;
    stretch mine = {warp / SPARSE_STRETCHES, warp % SPARSE_STRETCHES, first, end};
    return mine;
}

// Input i feeds the position `start` + 32 i + lane.
TC_DEVICE void load_inputs(const sparse_pairs_arguments *job, stretch mine, uint32_t start,
                           uint32_t inputs[LANE_POSITIONS]) {
    const uint32_t *column = job->table + (size_t)mine.offset * job->slots;
    TC_UNROLL
    for (uint32_t i = 0; i < LANE_POSITIONS; i++) {
        uint32_t position = start + 32 * i + tc_thread() % 32;
        inputs[i] = position < mine.end ? tc_global_load(column + position) : SPARSE_NONE;
    }
}

#endif

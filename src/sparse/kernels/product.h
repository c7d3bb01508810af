// The body of a product kernel: gather, products and scatter in one launch. The generator defines
// the tile's constants and its `multiply` before it includes this.
//
// A block owns ROWS slots by COLUMNS output channels, and keeps their sums in registers while it
// goes through the offsets that feed any of them. Every sum runs in order of offset and channel
// whatever the tile, and is stored once.
#ifndef SPARSE_KERNELS_PRODUCT_H
#define SPARSE_KERNELS_PRODUCT_H

#include "sparse/kernels/epilogue.h"

enum { GROUPS = ROWS / SPARSE_GROUP_SLOTS };

// A step is DEPTH channels of one offset.
typedef struct {
    uint32_t offsets; // those left, as a mask; the lowest is the step's
    uint32_t channel;
    uint32_t stage; // where in shared memory its operands are
} step;

TC_DEVICE void advance(const sparse_product_arguments *job, step *at) {
    at->stage = at->stage + STAGE_BYTES < STAGES * STAGE_BYTES ? at->stage + STAGE_BYTES : 0;
    at->channel += DEPTH;
    if (at->channel >= job->input_channels) {
        at->channel = 0;
        at->offsets &= at->offsets - 1;
    }
}

TC_DEVICE void fetch_step(const sparse_product_arguments *job, sparse_tile_place tile,
                          uint32_t first_offset, step *next) {
    if (next->offsets) {
        uint32_t bit = tc_lowest_bit(next->offsets);
        WITH_ACCESS(job->input.access, gather_inputs, job, next->stage, bit, next->channel);
        WITH_ACCESS(job->weights.access, fetch_weights, job, next->stage, tile, first_offset + bit,
                    next->channel);
        advance(job, next);
    }
    tc_cp_async_commit();
}

// Adds the offsets of one word of the masks. Lane l has the mask of group l % GROUPS.
TC_DEVICE void add_offsets(const sparse_product_arguments *job, sparse_tile_place tile,
                           uint32_t first_offset, uint32_t group_mask, warp_sums sums) {
    step now = {tc_warp_or(group_mask), 0, 0};
    step next = now;
    fetch_input_rows(&job->schedule, tile, first_offset, now.offsets);
    tc_cp_async_wait();
    tc_block_sync();
    TC_ROLLED
    for (int i = 0; i < STAGES - 1; i++)
        fetch_step(job, tile, first_offset, &next);
    while (now.offsets) {
        uint32_t groups = tc_vote(group_mask >> tc_lowest_bit(now.offsets) & 1U);
        tc_cp_async_wait_group(STAGES - 2);
        tc_block_sync();
        fetch_step(job, tile, first_offset, &next);
        multiply(now.stage, groups, sums);
        advance(job, &now);
    }
    tc_cp_async_wait();
    tc_block_sync();
}

TC_DEVICE void body(const sparse_product_arguments *job) {
    const sparse_schedule *schedule = &job->schedule;
    // Neighbouring blocks gather the same rows, so all but the first find them in L2.
    sparse_tile_place tile = {tc_block() / job->column_tiles * ROWS,
                              tc_block() % job->column_tiles * COLUMNS};
    const uint32_t *masks = schedule->masks + tile.slot / SPARSE_GROUP_SLOTS + tc_thread() % GROUPS;
    uint32_t group_mask = tc_global_load(masks);
    fetch_output_rows(schedule, tile);
    // Sums of scaled operands are in other units than the bias.
    warp_sums sums = {{{0}}};
    if (!job->input.exponent)
        add_bias(job, tile, sums);
    for (uint32_t first_offset = 0;;) {
        add_offsets(job, tile, first_offset, group_mask, sums);
        first_offset += SPARSE_MASK_OFFSETS;
        if (first_offset >= schedule->offsets)
            break;
        masks += schedule->slots / SPARSE_GROUP_SLOTS;
        group_mask = tc_global_load(masks);
    }
    if (job->input.exponent) {
        restore_scale(job, sums);
        add_bias(job, tile, sums);
    }
    store_outputs(job, tile, sums);
}

#endif

// Runs a block from one barrier to the next.
#include <string.h>

#include "runtime/emulator/machine.h"

void tc_emu_start_block(emu_launch *launch, emu_block *block, uint32_t index) {
    block->index = index;
    block->running = true;
    block->inbox = (emu_inbox){.transfers = block->inbox.transfers};
    block->cluster->running_blocks++;
    memset(block->shared, (unsigned char)EMU_POISON, launch->kernel->shared_bytes);
    for (emu_warp *warp = block->warps; warp < block->warps + launch->block_warps; warp++) {
        warp->runnable = UINT32_MAX;
        warp->cluster_arrivals = warp->cluster_waits = 0;
    }
    launch->counters->blocks++;
}

// Whether only the block's own barrier, or its end, holds the warp.
static bool waits_for_block(const emu_warp *warp) {
    emu_reason reason = warp->stops->reason;
    return !warp->awaiting && (reason == EMU_AT_BLOCK_SYNC || reason == EMU_AT_END);
}

static void release_or_end(const emu_launch *launch, emu_block *block) {
    emu_warp *first = block->warps;
    emu_warp *end = first + launch->block_warps;
    for (const emu_warp *warp = first; warp < end; warp++) {
        if (!tc_emu_same_stop(*first->stops, *warp->stops)) {
            tc_emu_report_divergence(first->threads, warp->threads);
            return;
        }
    }
    if (first->stops->reason == EMU_AT_END) {
        if (block->inbox.transfers.count)
            tc_emu_report(first->threads, block->inbox.transfers.items->line,
                          "the block has ended, and not waited for this tc_cluster_send");
        block->running = false;
        block->cluster->running_blocks--;
        return;
    }
    for (emu_warp *warp = first; warp < end; warp++)
        warp->runnable = UINT32_MAX;
}

bool tc_emu_step_block(emu_launch *launch, emu_block *block) {
    uint32_t key = tc_emu_random(launch);
    bool ran = false;
    bool all_there = true;
    for (uint32_t turn = 0; turn < launch->block_warps; turn++) {
        uint32_t next = tc_emu_ordered(launch->controls.warp_order, turn, launch->block_warps, key);
        ran |= tc_emu_run_warp(launch, &block->warps[next]);
        if (launch->status != TC_OK)
            return true;
        all_there &= waits_for_block(&block->warps[next]);
    }
    if (all_there)
        release_or_end(launch, block);
    return ran || all_there;
}

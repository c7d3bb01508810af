// Starts clusters as places come free, and gives the resident blocks their turns.
#include "runtime/emulator/machine.h"

static void start_cluster(emu_launch *launch, emu_cluster *cluster, uint32_t position) {
    uint32_t index =
        tc_emu_ordered(launch->controls.block_order, position,
                       launch->grid_blocks / launch->cluster_blocks, launch->controls.seed);
    cluster->barriers_completed = 0;
    for (uint32_t rank = 0; rank < launch->cluster_blocks; rank++)
        tc_emu_start_block(launch, &cluster->blocks[rank], index * launch->cluster_blocks + rank);
}

static uint32_t steps_in_turn(emu_launch *launch, bool may_be_none) {
    switch (launch->controls.interleaving) {
    case TC_EMU_TAKE_TURNS:
        return 1;
    case TC_EMU_RANDOM_TURNS:
        return tc_emu_random(launch) % 4 + !may_be_none;
    default:
        return UINT32_MAX;
    }
}

// Returns whether any of the cluster's blocks got further.
static bool give_turns(emu_launch *launch, emu_cluster *cluster, bool may_skip) {
    uint32_t key = tc_emu_random(launch);
    bool progressed = false;
    for (uint32_t turn = 0; turn < launch->cluster_blocks; turn++) {
        emu_block *block = &cluster->blocks[tc_emu_ordered(launch->controls.block_order, turn,
                                                           launch->cluster_blocks, key)];
        uint32_t steps = steps_in_turn(launch, may_skip);
        while (steps-- && block->running && launch->status == TC_OK &&
               tc_emu_step_block(launch, block))
            progressed = true;
    }
    return progressed;
}

// On a GPU a wait for a counter times out all the while, and here only when nothing else can run.
static void time_out_waits(emu_launch *launch) {
    size_t warps = (size_t)launch->resident_clusters * launch->cluster_blocks * launch->block_warps;
    for (emu_warp *warp = launch->warps; warp < launch->warps + warps; warp++) {
        warp->runnable |= warp->awaiting;
        warp->awaiting = 0;
    }
}

void tc_emu_run_grid(emu_launch *launch) {
    uint32_t clusters = launch->grid_blocks / launch->cluster_blocks;
    uint32_t started = 0;
    // Only a round that skips no block can prove a deadlock.
    int idle_rounds = 0;
    uint32_t started_at_timeout = 0;
    while (launch->status == TC_OK) {
        bool occupied = false;
        bool progressed = false;
        for (uint32_t place = 0; place < launch->resident_clusters; place++) {
            emu_cluster *cluster = &launch->clusters[place];
            if (!cluster->running_blocks && started < clusters)
                start_cluster(launch, cluster, started++);
            occupied |= cluster->running_blocks > 0;
            progressed |= give_turns(launch, cluster, idle_rounds == 0);
        }
        if (!occupied)
            return;
        idle_rounds = progressed ? 0 : idle_rounds + 1;
        if (idle_rounds == 2 && started == started_at_timeout) {
            tc_emu_report_deadlock(launch);
        } else if (idle_rounds == 2) {
            time_out_waits(launch);
            started_at_timeout = started;
            idle_rounds = 0;
        }
    }
}

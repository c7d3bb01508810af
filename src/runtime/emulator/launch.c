// Builds the resident clusters for one launch, runs it, and takes them down.
#include <stdlib.h>

#include "runtime/emulator/machine.h"

// Few, so that kernels which loop over their work really do.
enum { DEFAULT_RESIDENT_CLUSTERS = 2, DEFAULT_RESIDENT_BLOCKS = 3 };

uint32_t tc_emu_resident_clusters(const tc_kernel *kernel) {
    int chosen = tc_emu_control()->resident_clusters;
    if (chosen > 0)
        return (uint32_t)chosen;
    return kernel->cluster_blocks > 1 ? DEFAULT_RESIDENT_CLUSTERS : DEFAULT_RESIDENT_BLOCKS;
}

static size_t resident_blocks(const emu_launch *launch) {
    return (size_t)launch->resident_clusters * launch->cluster_blocks;
}

static size_t resident_warps(const emu_launch *launch) {
    return resident_blocks(launch) * launch->block_warps;
}

static void build_warp(emu_launch *launch, size_t number) {
    emu_warp *warp = &launch->warps[number];
    for (uint32_t lane = 0; lane < EMU_LANES; lane++) {
        emu_thread *thread = &warp->threads[lane];
        thread->launch = launch;
        thread->block = &launch->blocks[number / launch->block_warps];
        thread->warp = warp;
        thread->index = (uint32_t)(number % launch->block_warps) * EMU_LANES + lane;
        tc_fiber_create(&thread->fiber, launch->stacks, number * EMU_LANES + lane,
                        tc_emu_thread_main);
    }
}

static bool allocate(emu_launch *launch) {
    launch->clusters = calloc(launch->resident_clusters, sizeof *launch->clusters);
    launch->blocks = calloc(resident_blocks(launch), sizeof *launch->blocks);
    launch->warps = calloc(resident_warps(launch), sizeof *launch->warps);
    launch->stacks = tc_fiber_map_stacks(resident_warps(launch) * EMU_LANES);
    if (!launch->clusters || !launch->blocks || !launch->warps || !launch->stacks)
        return false;
    for (size_t number = 0; number < resident_blocks(launch); number++) {
        emu_block *block = &launch->blocks[number];
        block->cluster = &launch->clusters[number / launch->cluster_blocks];
        block->cluster->blocks = block - number % launch->cluster_blocks;
        block->warps = &launch->warps[number * launch->block_warps];
        block->shared = malloc(launch->kernel->shared_bytes + sizeof *block->shared);
        if (!block->shared)
            return false;
    }
    return true;
}

static void take_down_warp(emu_launch *launch, emu_warp *warp) {
    for (emu_thread *thread = warp->threads; thread < warp->threads + EMU_LANES; thread++) {
        tc_fiber_destroy(&thread->fiber, &launch->host);
        free(thread->async_copies.items);
    }
}

static void release(emu_launch *launch) {
    for (size_t number = 0; launch->blocks && number < resident_blocks(launch); number++) {
        free(launch->blocks[number].shared);
        free(launch->blocks[number].inbox.transfers.items);
    }
    tc_fiber_unmap_stacks(launch->stacks, resident_warps(launch) * EMU_LANES);
    free(launch->accesses);
    free(launch->warps);
    free(launch->blocks);
    free(launch->clusters);
}

tc_status tc_emu_launch(const tc_kernel *kernel, uint32_t blocks, const void *arguments) {
    uint32_t clusters = blocks / (uint32_t)kernel->cluster_blocks;
    uint32_t places = tc_emu_resident_clusters(kernel);
    emu_launch launch = {
        .kernel = kernel,
        .arguments = arguments,
        .grid_blocks = blocks,
        .cluster_blocks = (uint32_t)kernel->cluster_blocks,
        .block_warps = (uint32_t)kernel->threads / EMU_LANES,
        .controls = *tc_emu_control(),
        .counters = tc_emu_counts(),
        .random_state = tc_emu_control()->seed,
        .resident_clusters = places < clusters ? places : clusters,
    };
    if (allocate(&launch)) {
        launch.counters->launches++;
        for (size_t number = 0; number < resident_warps(&launch); number++)
            build_warp(&launch, number);
        tc_emu_run_grid(&launch);
        for (size_t number = 0; number < resident_warps(&launch); number++)
            take_down_warp(&launch, &launch.warps[number]);
    } else {
        launch.status = TC_FAIL(TC_ALLOC_FAILED, "no host memory to emulate %zu threads of %s",
                                resident_warps(&launch) * EMU_LANES, kernel->name);
    }
    release(&launch);
    return launch.status;
}

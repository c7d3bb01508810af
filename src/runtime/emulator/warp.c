// Runs a warp as far ahead of the others as it may go, doing what its lanes do together.
#include <string.h>

#include "runtime/emulator/machine.h"

static void wake_counter_waiters(emu_warp *warp) {
    for (uint32_t lanes = warp->awaiting; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        const emu_thread *thread = &warp->threads[lane];
        if (*thread->awaited_counter >= thread->awaited_value)
            warp->runnable |= 1U << lane;
    }
    warp->awaiting &= ~warp->runnable;
}

static bool check_converged(const emu_warp *warp) {
    for (int lane = 1; lane < EMU_LANES; lane++) {
        if (!tc_emu_same_stop(warp->stops[0], warp->stops[lane])) {
            tc_emu_report_divergence(&warp->threads[0], &warp->threads[lane]);
            return false;
        }
    }
    return true;
}

static bool arrive(const emu_launch *launch, emu_warp *warp) {
    if (warp->cluster_arrivals != warp->cluster_waits) {
        tc_emu_report(warp->threads, warp->stops->line,
                      "unpaired cluster barrier: a second arrival with no wait in between");
        return false;
    }
    warp->cluster_arrivals++;
    emu_cluster *cluster = warp->threads->block->cluster;
    if (++cluster->arrived_warps == launch->cluster_blocks * launch->block_warps) {
        cluster->arrived_warps = 0;
        cluster->barriers_completed++;
    }
    return true;
}

static bool finish_waiting(emu_warp *warp) {
    if (warp->cluster_arrivals == warp->cluster_waits) {
        tc_emu_report(warp->threads, warp->stops->line,
                      "unpaired cluster barrier: a wait with no arrival before it");
        return false;
    }
    if (warp->threads->block->cluster->barriers_completed != warp->cluster_arrivals)
        return false;
    warp->cluster_waits++;
    return true;
}

static void check_end(const emu_warp *warp) {
    if (warp->cluster_arrivals != warp->cluster_waits)
        tc_emu_report(warp->threads, 0,
                      "unpaired cluster barrier: ended after an arrival, with no wait");
}

// Does what all the lanes have stopped for, and returns whether they may go on.
static bool pass_stop(emu_launch *launch, emu_warp *warp) {
    switch (warp->stops->reason) {
    case EMU_AT_MMA:
        tc_emu_multiply(&warp->matrices);
        launch->counters->matrix_products++;
        return true;
    case EMU_AT_SHUFFLE:
        memcpy(warp->shuffled, warp->offered, sizeof warp->shuffled);
        return true;
    case EMU_AT_WARP_SYNC:
        return true;
    case EMU_AT_CLUSTER_ARRIVE_LOCAL:
        return arrive(launch, warp);
    case EMU_AT_CLUSTER_WAIT:
        return finish_waiting(warp);
    case EMU_AT_END:
        check_end(warp);
        return false;
    default:
        return false;
    }
}

uint32_t tc_emu_shuffle(uint32_t value, uint32_t lanes, int line) {
    emu_thread *thread = tc_emu_running;
    thread->warp->offered[thread->index % EMU_LANES] = value;
    tc_emu_stop(thread, EMU_AT_SHUFFLE, line);
    return thread->warp->shuffled[(thread->index ^ lanes) % EMU_LANES];
}

// Every lane's `value`, good until this thread next stops.
static const uint32_t *share(uint32_t value, int line) {
    (void)tc_emu_shuffle(value, 0, line);
    return tc_emu_running->warp->shuffled;
}

uint32_t tc_emu_value_of_lane(uint32_t value, uint32_t lane, int line) {
    return share(value, line)[lane % EMU_LANES];
}

uint32_t tc_emu_warp_or(uint32_t value, int line) {
    const uint32_t *values = share(value, line);
    for (int lane = 0; lane < EMU_LANES; lane++)
        value |= values[lane];
    return value;
}

uint32_t tc_emu_warp_max(uint32_t value, int line) {
    const uint32_t *values = share(value, line);
    for (int lane = 0; lane < EMU_LANES; lane++)
        value = values[lane] > value ? values[lane] : value;
    return value;
}

void tc_emu_shared_load_operand(uint32_t words[4], uint32_t offset, bool transposed, int line) {
    // This load checks the lane's row, and counts its banks.
    tc_emu_shared_load(words, offset, 4, line);
    const uint32_t *rows = share(offset / 4, line);
    const uint32_t *shared = tc_emu_running->block->shared;
    size_t g = tc_thread() % EMU_LANES / 4;
    size_t t = tc_thread() % 4;
    for (size_t i = 0; i < 4; i++, rows += 8) {
        if (transposed) {
            uint32_t low = shared[rows[2 * t] + g / 2] >> 16 * (g % 2) & 0xffffU;
            words[i] = low | shared[rows[2 * t + 1] + g / 2] >> 16 * (g % 2) << 16;
        } else {
            words[i] = shared[rows[g] + t];
        }
    }
}

bool tc_emu_run_warp(emu_launch *launch, emu_warp *warp) {
    for (bool ran = false;; ran = true) {
        wake_counter_waiters(warp);
        if (!warp->runnable) {
            if (warp->awaiting || !check_converged(warp) || !pass_stop(launch, warp))
                return ran;
            warp->runnable = UINT32_MAX;
        }
        tc_emu_run_lanes(launch, warp);
        if (launch->status != TC_OK)
            return true;
        if (launch->access_count)
            tc_emu_count_wavefronts(launch);
    }
}

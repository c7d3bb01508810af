// Turns what a kernel did wrong into the launch's status and message.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/emulator/machine.h"

static const char *const STOP_NAMES[] = {
    [EMU_AT_MMA] = "tc_mma",
    [EMU_AT_SHUFFLE] = "tc_shuffle",
    [EMU_AT_WARP_SYNC] = "tc_warp_sync",
    [EMU_AT_BLOCK_SYNC] = "tc_block_sync",
    [EMU_AT_CLUSTER_ARRIVE_LOCAL] = "tc_cluster_arrive_local",
    [EMU_AT_CLUSTER_WAIT] = "tc_cluster_wait",
    [EMU_AT_COUNTER] = "tc_counter_await",
    [EMU_AT_END] = "the kernel's end",
};

typedef struct {
    char text[32];
} line_label;

static line_label label(int line) {
    line_label result = {""};
    if (line)
        (void)snprintf(result.text, sizeof result.text, ", line %d", line);
    return result;
}

static emu_stop stop_of(const emu_thread *thread) {
    return thread->warp->stops[thread->index % EMU_LANES];
}

void tc_emu_report(const emu_thread *thread, int line, const char *format, ...) {
    char cause[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    emu_launch *launch = thread->launch;
    launch->status =
        TC_FAIL(TC_EXEC_FAILED, "kernel %s%s, block %u, thread %u: %s", launch->kernel->name,
                label(line).text, thread->block->index, thread->index, cause);
}

void tc_emu_abandon(emu_thread *thread) {
    for (;;)
        tc_fiber_switch(&thread->fiber, &thread->launch->host);
}

void tc_emu_report_divergence(const emu_thread *one, const emu_thread *other) {
    emu_stop here = stop_of(one);
    emu_stop there = stop_of(other);
    tc_emu_report(one, here.line, "divergent barrier: it is at %s while thread %u is at %s%s",
                  STOP_NAMES[here.reason], other->index, STOP_NAMES[there.reason],
                  label(there.line).text);
}

// Blames a counter if there is one, since the barriers are then probably waiting for it.
void tc_emu_report_deadlock(const emu_launch *launch) {
    size_t warps = (size_t)launch->resident_clusters * launch->cluster_blocks * launch->block_warps;
    const emu_thread *stuck = NULL;
    for (const emu_warp *warp = launch->warps; warp < launch->warps + warps; warp++) {
        if (warp->awaiting) {
            const emu_thread *thread = &warp->threads[__builtin_ctz(warp->awaiting)];
            tc_emu_report(thread, stop_of(thread).line,
                          "deadlock: it awaits %u on a counter that is at %u, and every other "
                          "resident thread is waiting too",
                          thread->awaited_value, *thread->awaited_counter);
            return;
        }
        if (!stuck && warp->threads->block->running && warp->stops->reason != EMU_AT_END)
            stuck = warp->threads;
    }
    if (stuck)
        tc_emu_report(stuck, stop_of(stuck).line,
                      "deadlock: it is at %s, which other threads will never reach",
                      STOP_NAMES[stop_of(stuck).reason]);
}

void tc_emu_trap(int line) {
    EMU_FAULT(tc_emu_running, line, "it has trapped");
}

void *tc_emu_grow(emu_thread *thread, void *items, size_t *capacity, size_t item_bytes) {
    size_t wanted = *capacity ? 2 * *capacity : 8;
    void *grown = realloc(items, wanted * item_bytes);
    if (!grown)
        EMU_FAULT(thread, 0, "the emulator ran out of host memory");
    *capacity = wanted;
    return grown;
}

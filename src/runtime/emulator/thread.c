// A thread's life, and the primitives by which it waits for others.
#include "runtime/emulator/machine.h"

_Thread_local emu_thread *tc_emu_running;

static tc_fiber *take_next_lane(const emu_launch *launch, emu_warp *warp) {
    int lane = launch->controls.warp_order == TC_EMU_REVERSE
                   ? EMU_LANES - 1 - __builtin_clz(warp->runnable)
                   : __builtin_ctz(warp->runnable);
    warp->runnable &= ~(1U << lane);
    tc_emu_running = &warp->threads[lane];
    return &warp->threads[lane].fiber;
}

void tc_emu_run_lanes(emu_launch *launch, emu_warp *warp) {
    tc_fiber_switch(&launch->host, take_next_lane(launch, warp));
    tc_emu_running = NULL;
}

void tc_emu_stop(emu_thread *thread, emu_reason reason, int line) {
    emu_launch *launch = thread->launch;
    emu_warp *warp = thread->warp;
    warp->stops[thread->index % EMU_LANES] = (emu_stop){reason, line};
    tc_fiber_switch(&thread->fiber, warp->runnable ? take_next_lane(launch, warp) : &launch->host);
}

// One fiber serves the same thread of every block that takes its place.
void tc_emu_thread_main(void) {
    emu_thread *thread = tc_emu_running;
    emu_launch *launch = thread->launch;
    const struct tc_code *code = launch->kernel->code;
    tc_fiber_begin(&launch->host);
    for (;;) {
        code->run(launch->arguments);
        if (tc_fiber_overflowed(&thread->fiber))
            EMU_FAULT(thread, 0, "overflowed its stack of %zu bytes", thread->fiber.stack_bytes);
        if (thread->async_copies.count)
            EMU_FAULT(thread, thread->async_copies.items[0].line,
                      "ended with this cp.async pending");
        tc_emu_stop(thread, EMU_AT_END, 0);
    }
}

uint32_t tc_thread(void) {
    return tc_emu_running->index;
}

uint32_t tc_block(void) {
    return tc_emu_running->block->index;
}

uint32_t tc_block_count(void) {
    return tc_emu_running->launch->grid_blocks;
}

void tc_emu_warp_sync(int line) {
    tc_emu_stop(tc_emu_running, EMU_AT_WARP_SYNC, line);
}

void tc_emu_block_sync(int line) {
    tc_emu_stop(tc_emu_running, EMU_AT_BLOCK_SYNC, line);
}

void tc_emu_cluster_arrive_local(int line) {
    tc_emu_stop(tc_emu_running, EMU_AT_CLUSTER_ARRIVE_LOCAL, line);
}

void tc_emu_cluster_wait(int line) {
    tc_emu_stop(tc_emu_running, EMU_AT_CLUSTER_WAIT, line);
}

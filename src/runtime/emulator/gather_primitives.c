// The gather primitives, built on the emulator's shuffles and fetches.
#include "device/primitives.h"

#include <string.h>

#include "runtime/emulator/machine.h"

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

uint64_t tc_emu_global_load_long(const uint64_t *from, int line) {
    if ((uintptr_t)from % sizeof *from)
        EMU_FAULT(tc_emu_running, line, "misaligned global access: 8 bytes at %p", (void *)from);
    uint64_t low = tc_emu_global_load(from, line);
    return low | (uint64_t)tc_emu_global_load((const uint32_t *)from + 1, line) << 32;
}

void tc_emu_cp_async_or_zero(uint32_t offset, const void *from, int count, bool present, int line) {
    static const _Alignas(16) uint32_t zeros[4];
    tc_emu_cp_async(offset, present ? from : zeros, count, line);
}

// A transfer of no words ends a batch.
void tc_emu_cp_async_commit(int line) {
    emu_transfers *fetches = &tc_emu_running->fetches;
    if (fetches->count == fetches->capacity)
        fetches->items =
            tc_emu_grow(tc_emu_running, fetches->items, &fetches->capacity, sizeof *fetches->items);
    fetches->items[fetches->count++] = (emu_transfer){.line = line};
}

void tc_cp_async_wait_group(int pending) {
    emu_transfers *fetches = &tc_emu_running->fetches;
    size_t due = fetches->count;
    while (due > 0 && (fetches->items[due - 1].count > 0 || pending-- > 0))
        due--;
    if (due == 0)
        return;
    tc_emu_land(&(emu_transfers){.items = fetches->items, .count = due});
    fetches->count -= due;
    memmove(fetches->items, fetches->items + due, fetches->count * sizeof *fetches->items);
}

// A launch's threads take turns on one host thread, so these two are atomic as they stand.
void tc_global_atomic_max(uint32_t *most, uint32_t value) {
    *most = value > *most ? value : *most;
}

void tc_global_atomic_add(uint64_t *total, uint64_t value) {
    *total += value;
}

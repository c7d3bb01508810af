// Checked accesses to shared and global memory.
//
// A cp.async, or a store to another block, may land at any time until it is waited for. So it
// poisons its destination at once and lands as late as it may: using either the old or the new
// contents in between then shows in the result.
#include <string.h>

#include "device/bytes.h"
#include "device/primitives.h"
#include "runtime/emulator/machine.h"

// The sizes are constants so that the copies are inlined.
static inline void copy_words(uint32_t *to, const uint32_t *from, int count) {
    if (count == 4)
        memcpy(to, from, 16);
    else if (count == 2)
        memcpy(to, from, 8);
    else
        memcpy(to, from, 4);
}

static inline uint32_t checked_bytes(emu_thread *thread, int count, int line) {
    if (count != 1 && count != 2 && count != 4)
        EMU_FAULT(thread, line, "an access of %d words, where only 1, 2 or 4 exist", count);
    return 4 * (uint32_t)count;
}

static inline uint32_t *shared_words(emu_thread *thread, const emu_block *block, uint32_t offset,
                                     int count, int line) {
    const emu_launch *launch = thread->launch;
    uint32_t bytes = checked_bytes(thread, count, line);
    if (offset & (bytes - 1))
        EMU_FAULT(thread, line, "misaligned shared access: %u bytes at offset %u", bytes, offset);
    if ((uint64_t)offset + bytes > launch->kernel->shared_bytes)
        EMU_FAULT(thread, line, "shared access out of bounds: %u bytes at offset %u of %zu", bytes,
                  offset, launch->kernel->shared_bytes);
    if (launch->controls.count_accesses)
        tc_emu_note_access(thread, block, offset, count, line);
    return block->shared + offset / 4;
}

// Returns the bytes to add to a counter.
static inline uint32_t check_bytes(emu_thread *thread, const void *address, uint32_t bytes,
                                   int line) {
    if (!address)
        EMU_FAULT(thread, line, "global access through a null pointer");
    if ((uintptr_t)address & (bytes - 1))
        EMU_FAULT(thread, line, "misaligned global access: %u bytes at %p", bytes, address);
    return thread->launch->controls.count_accesses ? bytes : 0;
}

static inline uint32_t check_global(emu_thread *thread, const void *address, int count, int line) {
    return check_bytes(thread, address, checked_bytes(thread, count, line), line);
}

static emu_transfer *defer(emu_thread *thread, emu_transfers *transfers, uint32_t *to,
                           const uint32_t *words, int count, int line) {
    static const uint32_t poison[4] = {EMU_POISON, EMU_POISON, EMU_POISON, EMU_POISON};
    if (transfers->count == transfers->capacity)
        transfers->items =
            tc_emu_grow(thread, transfers->items, &transfers->capacity, sizeof *transfers->items);
    emu_transfer *transfer = &transfers->items[transfers->count++];
    *transfer = (emu_transfer){.to = to, .count = count, .line = line};
    copy_words(transfer->words, words, count);
    copy_words(to, poison, count);
    return transfer;
}

// A source that changed during its cp.async could have given either value, so it gives poison.
void tc_emu_land(emu_transfers *transfers) {
    for (size_t i = 0; i < transfers->count; i++) {
        const emu_transfer *transfer = &transfers->items[i];
        for (int word = 0; word < transfer->count; word++) {
            bool changed = transfer->from && transfer->from[word] != transfer->words[word];
            transfer->to[word] = changed ? EMU_POISON : transfer->words[word];
        }
    }
    transfers->count = 0;
}

// ---- Shared memory

void tc_emu_shared_load(uint32_t *words, uint32_t offset, int count, int line) {
    emu_thread *thread = tc_emu_running;
    copy_words(words, shared_words(thread, thread->block, offset, count, line), count);
}

void tc_emu_shared_store(uint32_t offset, const uint32_t *words, int count, int line) {
    emu_thread *thread = tc_emu_running;
    copy_words(shared_words(thread, thread->block, offset, count, line), words, count);
}

void tc_emu_shared_atomic_max(uint32_t offset, uint32_t value, int line) {
    emu_thread *thread = tc_emu_running;
    uint32_t *word = shared_words(thread, thread->block, offset, 1, line);
    *word = value > *word ? value : *word;
}

static emu_block *reach(emu_thread *thread, uint32_t rank, const char *access, int line) {
    if (rank >= thread->launch->cluster_blocks)
        EMU_FAULT(thread, line, "%s to rank %u in a cluster of %u", access, rank,
                  thread->launch->cluster_blocks);
    emu_block *target = &thread->block->cluster->blocks[rank];
    if (!target->running)
        EMU_FAULT(thread, line, "%s to block %u, which has ended", access, target->index);
    if (target != thread->block && thread->warp->cluster_waits == 0)
        EMU_FAULT(thread, line, "%s before any tc_cluster_wait: block %u may not have started",
                  access, target->index);
    return target;
}

void tc_emu_inbox_open(uint32_t inbox, int line) {
    emu_thread *thread = tc_emu_running;
    uint32_t *words = shared_words(thread, thread->block, inbox, 2, line);
    words[0] = words[1] = EMU_POISON;
    thread->block->inbox.is_open = true;
    thread->block->inbox.offset = inbox;
}

// Counts bytes that the round has or has got, and ends it once the two agree.
static void count_bytes(emu_thread *thread, emu_block *block, uint32_t inbox, uint32_t expected,
                        uint32_t received, int line) {
    emu_inbox *own = &block->inbox;
    if (!own->is_open || own->offset != inbox)
        EMU_FAULT(thread, line, "block %u has no inbox open at offset %u", block->index, inbox);
    own->expected += expected;
    own->received += received;
    if (own->expected && own->received > own->expected)
        EMU_FAULT(thread, line, "block %u expects %u bytes, and has got %u", block->index,
                  own->expected, own->received);
    if (own->expected != own->received)
        return;
    own->rounds++;
    own->expected = own->received = 0;
}

void tc_emu_inbox_expect(uint32_t inbox, uint32_t bytes, int line) {
    count_bytes(tc_emu_running, tc_emu_running->block, inbox, bytes, 0, line);
}

void tc_emu_inbox_wait(uint32_t inbox, uint32_t round, int line) {
    emu_thread *thread = tc_emu_running;
    emu_inbox *own = &thread->block->inbox;
    if (!tc_emu_counter_await(&own->rounds, round + 1, line))
        EMU_FAULT(thread, line, "deadlock: the inbox at offset %u expects %u bytes, and has got %u",
                  inbox, own->expected, own->received);
    if (own->rounds > round + 1 || own->received)
        EMU_FAULT(thread, line, "the next round has begun while a thread waits for this one");
    tc_emu_land(&own->transfers);
}

void tc_emu_cluster_send(uint32_t rank, uint32_t offset, const uint32_t *words, int count,
                         uint32_t inbox, int line) {
    emu_thread *thread = tc_emu_running;
    emu_block *target = reach(thread, rank, "tc_cluster_send", line);
    (void)defer(thread, &target->inbox.transfers, shared_words(thread, target, offset, count, line),
                words, count, line);
    count_bytes(thread, target, inbox, 0, 4 * (uint32_t)count, line);
}

uint32_t tc_emu_cluster_load(uint32_t rank, uint32_t offset, int line) {
    emu_thread *thread = tc_emu_running;
    return *shared_words(thread, reach(thread, rank, "tc_cluster_load", line), offset, 1, line);
}

void tc_emu_cluster_load_pair(uint32_t words[2], uint32_t rank, uint32_t offset, int line) {
    emu_thread *thread = tc_emu_running;
    const emu_block *source = reach(thread, rank, "tc_cluster_load_pair", line);
    copy_words(words, shared_words(thread, source, offset, 2, line), 2);
}

// ---- Global memory

static void count_load(const emu_thread *thread, const void *from, uint64_t bytes) {
    const tc_emu_controls *controls = &thread->launch->controls;
    thread->launch->counters->global_bytes_loaded += bytes;
    if ((uintptr_t)from - (uintptr_t)controls->watched < controls->watched_bytes)
        thread->launch->counters->watched_bytes_loaded += bytes;
}

void tc_emu_table_load(uint32_t *words, const void *from, int count, int line) {
    emu_thread *thread = tc_emu_running;
    thread->launch->counters->table_bytes_loaded += check_global(thread, from, count, line);
    copy_words(words, from, count);
}

uint32_t tc_emu_global_load(const void *from, int line) {
    emu_thread *thread = tc_emu_running;
    count_load(thread, from, check_global(thread, from, 1, line));
    uint32_t word;
    copy_words(&word, from, 1);
    return word;
}

uint32_t tc_emu_global_load_half(const void *from, int line) {
    emu_thread *thread = tc_emu_running;
    count_load(thread, from, check_bytes(thread, from, 2, line));
    uint16_t half;
    memcpy(&half, from, sizeof half);
    return half;
}

void tc_emu_global_read(uint32_t *words, const void *from, int bytes, int line) {
    emu_thread *thread = tc_emu_running;
    count_load(thread, from, check_bytes(thread, from, (uint32_t)bytes, line));
    if (bytes == 1)
        words[0] = *(const uint8_t *)from;
    else if (bytes == 2)
        words[0] = *(const uint16_t *)from;
    else
        copy_words(words, from, bytes / 4);
}

void tc_emu_global_store_half(void *to, uint32_t half, int line) {
    emu_thread *thread = tc_emu_running;
    thread->launch->counters->global_bytes_stored += check_bytes(thread, to, 2, line);
    memcpy(to, &(uint16_t){(uint16_t)half}, sizeof(uint16_t));
}

void tc_emu_global_store_byte(void *to, uint32_t byte, int line) {
    emu_thread *thread = tc_emu_running;
    thread->launch->counters->global_bytes_stored += check_bytes(thread, to, 1, line);
    *(uint8_t *)to = (uint8_t)byte;
}

uint64_t tc_emu_global_load_long(const uint64_t *from, int line) {
    if ((uintptr_t)from % sizeof *from)
        EMU_FAULT(tc_emu_running, line, "misaligned global access: 8 bytes at %p", (void *)from);
    uint64_t low = tc_emu_global_load(from, line);
    return low | (uint64_t)tc_emu_global_load((const uint32_t *)from + 1, line) << 32;
}

void tc_emu_global_store(void *to, const uint32_t *words, int count, int line) {
    emu_thread *thread = tc_emu_running;
    thread->launch->counters->global_bytes_stored += check_global(thread, to, count, line);
    copy_words(to, words, count);
}

// A launch's threads take turns on one host thread, so these two are atomic as they stand.
void tc_global_atomic_max(uint32_t *most, uint32_t value) {
    *most = value > *most ? value : *most;
}

void tc_global_atomic_add(uint64_t *total, uint64_t value) {
    *total += value;
}

void tc_emu_cp_async(uint32_t offset, const void *from, int count, int line) {
    emu_thread *thread = tc_emu_running;
    if (count != 1 && count != 2 && count != 4)
        EMU_FAULT(thread, line, "a cp.async of %d words, where only 1, 2 or 4 exist", count);
    count_load(thread, from, check_global(thread, from, count, line));
    uint32_t *to = shared_words(thread, thread->block, offset, count, line);
    defer(thread, &thread->async_copies, to, from, count, line)->from = from;
}

// It touches both ends, so that a range outside its buffer meets a guard or a sanitizer.
void tc_emu_prefetch(const void *from, uint32_t bytes, int line) {
    if (!bytes || bytes % 16)
        EMU_FAULT(tc_emu_running, line, "a prefetch of %u bytes, which is no multiple of 16",
                  bytes);
    const volatile char *range = from;
    (void)range[0];
    (void)range[bytes - 1];
}

void tc_cp_async_wait(void) {
    tc_emu_land(&tc_emu_running->async_copies);
}

void tc_emu_cp_async_or_zero(uint32_t offset, const void *from, int count, bool present, int line) {
    static const _Alignas(16) uint32_t zeros[4];
    tc_emu_cp_async(offset, present ? from : zeros, count, line);
}

// A transfer of no words ends a group.
void tc_emu_cp_async_commit(int line) {
    emu_transfers *copies = &tc_emu_running->async_copies;
    if (copies->count == copies->capacity)
        copies->items =
            tc_emu_grow(tc_emu_running, copies->items, &copies->capacity, sizeof *copies->items);
    copies->items[copies->count++] = (emu_transfer){.line = line};
}

void tc_cp_async_wait_group(int pending) {
    emu_transfers *copies = &tc_emu_running->async_copies;
    size_t due = copies->count;
    while (due > 0 && (copies->items[due - 1].count > 0 || pending-- > 0))
        due--;
    if (due == 0)
        return;
    tc_emu_land(&(emu_transfers){.items = copies->items, .count = due});
    copies->count -= due;
    memmove(copies->items, copies->items + due, copies->count * sizeof *copies->items);
}

// ---- Counters

uint32_t tc_emu_counter_draw(uint32_t *counter, uint32_t step, int line) {
    (void)check_global(tc_emu_running, counter, 1, line);
    return __atomic_fetch_add(counter, step, __ATOMIC_RELAXED);
}

bool tc_emu_counter_await(const uint32_t *counter, uint32_t value, int line) {
    emu_thread *thread = tc_emu_running;
    (void)check_global(thread, counter, 1, line);
    if (*counter >= value)
        return true;
    thread->awaited_counter = counter;
    thread->awaited_value = value;
    thread->warp->awaiting |= 1U << thread->index % EMU_LANES;
    tc_emu_stop(thread, EMU_AT_COUNTER, line);
    return *counter >= value;
}

// cuda/memory.cuh on the emulator.
#ifndef TC_DEVICE_EMULATOR_MEMORY_H
#define TC_DEVICE_EMULATOR_MEMORY_H

#include <string.h>

#include "device/emulator/kernel.h"

// ---- Shared memory

void tc_emu_shared_load(uint32_t *words, uint32_t offset, int count, int line);
void tc_emu_shared_store(uint32_t offset, const uint32_t *words, int count, int line);
void tc_emu_shared_atomic_max(uint32_t offset, uint32_t value, int line);
#define tc_shared_load(...) tc_emu_shared_load(__VA_ARGS__, __LINE__)
#define tc_shared_store(...) tc_emu_shared_store(__VA_ARGS__, __LINE__)
#define tc_shared_atomic_max(...) tc_emu_shared_atomic_max(__VA_ARGS__, __LINE__)

// ---- Global memory

void tc_emu_table_load(uint32_t *words, const void *from, int count, int line);
uint32_t tc_emu_global_load(const void *from, int line);
uint32_t tc_emu_global_load_half(const void *from, int line);
void tc_emu_global_store_half(void *to, uint32_t half, int line);
void tc_emu_global_store(void *to, const uint32_t *words, int count, int line);
uint64_t tc_emu_global_load_long(const uint64_t *from, int line);
void tc_emu_global_read(uint32_t *words, const void *from, int bytes, int line);
void tc_global_atomic_max(uint32_t *most, uint32_t value);
void tc_global_atomic_add(uint64_t *total, uint64_t value);
#define tc_table_load(...) tc_emu_table_load(__VA_ARGS__, 4, __LINE__)
#define tc_table_load_pair(...) tc_emu_table_load(__VA_ARGS__, 2, __LINE__)
#define tc_global_load(...) tc_emu_global_load(__VA_ARGS__, __LINE__)
#define tc_global_load_half(...) tc_emu_global_load_half(__VA_ARGS__, __LINE__)
#define tc_global_store_half(...) tc_emu_global_store_half(__VA_ARGS__, __LINE__)
#define tc_global_store(...) tc_emu_global_store(__VA_ARGS__, __LINE__)
#define tc_global_store_streaming tc_global_store
#define tc_global_load_vector(words, from) tc_table_load(words, (const uint32_t *)(from))
#define tc_global_load_long(...) tc_emu_global_load_long(__VA_ARGS__, __LINE__)
#define tc_global_read(...) tc_emu_global_read(__VA_ARGS__, __LINE__)
#define tc_read_once tc_global_read
#define tc_argument_read tc_global_read
#define tc_l2_load(words, from, count) tc_global_read(words, from, 4 * (count))

// ---- Asynchronous copies and prefetches

void tc_emu_cp_async(uint32_t offset, const void *from, int count, int line);
void tc_cp_async_wait(void);
void tc_emu_cp_async_or_zero(uint32_t offset, const void *from, int count, bool present, int line);
void tc_emu_cp_async_commit(int line);
void tc_cp_async_wait_group(int pending);
#define tc_cp_async(...) tc_emu_cp_async(__VA_ARGS__, __LINE__)
#define tc_cp_async_or_zero(...) tc_emu_cp_async_or_zero(__VA_ARGS__, __LINE__)
#define tc_cp_async_commit() tc_emu_cp_async_commit(__LINE__)

TC_DEVICE void tc_prefetch_l2(const void *from) {
    (void)from;
}

void tc_emu_prefetch(const void *from, uint32_t bytes, int line);
#define tc_prefetch_l2_bulk(...) tc_emu_prefetch(__VA_ARGS__, __LINE__)
#define tc_prefetch_l2_streaming tc_prefetch_l2_bulk

// ---- Accesses that do nothing unless `wanted`

#define tc_shared_load_if(wanted, ...) ((wanted) ? tc_shared_load(__VA_ARGS__, 1) : (void)0)
#define tc_shared_store_if(wanted, offset, word) \
    ((wanted) ? tc_shared_store(offset, &(uint32_t){word}, 1) : (void)0)
#define tc_global_store_if(wanted, ...) ((wanted) ? tc_global_store(__VA_ARGS__) : (void)0)
#define tc_global_stream_if(wanted, words, from) \
    ((wanted) ? tc_global_read(words, from, 16) : (void)memset(words, 0, 16))

// ---- The shared memory of a cluster's other blocks

void tc_emu_inbox_open(uint32_t inbox, int line);
void tc_emu_inbox_expect(uint32_t inbox, uint32_t bytes, int line);
void tc_emu_inbox_wait(uint32_t inbox, uint32_t round, int line);
void tc_emu_cluster_send(uint32_t rank, uint32_t offset, const uint32_t *words, int count,
                         uint32_t inbox, int line);
uint32_t tc_emu_cluster_load(uint32_t rank, uint32_t offset, int line);
void tc_emu_cluster_load_pair(uint32_t words[2], uint32_t rank, uint32_t offset, int line);
#define tc_inbox_open(...) tc_emu_inbox_open(__VA_ARGS__, __LINE__)
#define tc_inbox_expect(...) tc_emu_inbox_expect(__VA_ARGS__, __LINE__)
#define tc_inbox_wait(...) tc_emu_inbox_wait(__VA_ARGS__, __LINE__)
#define tc_cluster_send(...) tc_emu_cluster_send(__VA_ARGS__, __LINE__)
#define tc_cluster_load(...) tc_emu_cluster_load(__VA_ARGS__, __LINE__)
#define tc_cluster_load_pair(...) tc_emu_cluster_load_pair(__VA_ARGS__, __LINE__)

#endif

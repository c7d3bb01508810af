// The kernel primitives on the emulator; cuda/primitives.cuh documents them. Those that can fault
// are macros, so that the message can name the kernel's line.
#ifndef TC_DEVICE_EMULATOR_PRIMITIVES_H
#define TC_DEVICE_EMULATOR_PRIMITIVES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tc_code {
    void (*run)(const void *arguments);
    size_t argument_bytes;
    int most_threads;
};

#define TC_DEVICE static inline
#define TC_TABLE static const _Alignas(16)
#define TC_UNROLL
#define TC_ROLLED

#define TC_KERNEL(name, body, arguments_type, threads, blocks) \
    static void name##_run(const void *arguments) {            \
        body((const arguments_type *)arguments);               \
    }                                                          \
    const struct tc_code name##_code = {name##_run, sizeof(arguments_type), threads};

_Noreturn void tc_emu_trap(int line);
#define tc_trap() tc_emu_trap(__LINE__)

// ---- Where am I

uint32_t tc_thread(void);
uint32_t tc_block(void);
uint32_t tc_block_count(void);

// ---- Arithmetic

uint32_t tc_pack(float low, float high);
void tc_unpack(uint32_t word, float *low, float *high);
uint32_t tc_pack_bf16(float low, float high);
void tc_unpack_bf16(uint32_t word, float *low, float *high);
uint32_t tc_multiply_bf16(uint32_t a, uint32_t b);
uint32_t tc_absmax_bf16x2(uint32_t a, uint32_t b);
void tc_sincos(float angle, float *sine, float *cosine);

TC_DEVICE uint32_t tc_pin_word(uint32_t value) {
    return value;
}

uint32_t tc_emu_shuffle(uint32_t value, uint32_t lanes, int line);
#define tc_shuffle(...) tc_emu_shuffle(__VA_ARGS__, __LINE__)

void tc_emu_mma(float d[8], const uint32_t a[4], const uint32_t b[4], int line);
#define tc_mma(...) tc_emu_mma(__VA_ARGS__, __LINE__)
#define tc_mma_by_sync tc_mma
#define tc_mma_by_wmma tc_mma
void tc_emu_mma_bf16(float d[8], const uint32_t a[4], const uint32_t b[4], int line);
#define tc_mma_bf16(...) tc_emu_mma_bf16(__VA_ARGS__, __LINE__)

// ---- Shared memory

void tc_emu_shared_load(uint32_t *words, uint32_t offset, int count, int line);
void tc_emu_shared_store(uint32_t offset, const uint32_t *words, int count, int line);
#define tc_shared_load(...) tc_emu_shared_load(__VA_ARGS__, __LINE__)
#define tc_shared_store(...) tc_emu_shared_store(__VA_ARGS__, __LINE__)

// ---- Global memory

void tc_emu_table_load(uint32_t words[4], const uint32_t *from, int line);
uint32_t tc_emu_global_load(const void *from, int line);
uint32_t tc_emu_global_load_half(const void *from, int line);
void tc_emu_global_store_half(void *to, uint32_t half, int line);
void tc_emu_global_store(void *to, const uint32_t *words, int count, int line);
void tc_emu_cp_async(uint32_t offset, const void *from, int count, int line);
void tc_cp_async_wait(void);
#define tc_table_load(...) tc_emu_table_load(__VA_ARGS__, __LINE__)
#define tc_global_load(...) tc_emu_global_load(__VA_ARGS__, __LINE__)
#define tc_global_load_half(...) tc_emu_global_load_half(__VA_ARGS__, __LINE__)
#define tc_global_store_half(...) tc_emu_global_store_half(__VA_ARGS__, __LINE__)
#define tc_global_store(...) tc_emu_global_store(__VA_ARGS__, __LINE__)
#define tc_global_store_streaming tc_global_store
#define tc_cp_async(...) tc_emu_cp_async(__VA_ARGS__, __LINE__)

void tc_emu_prefetch(const void *from, uint32_t bytes, int line);
#define tc_prefetch_l2_bulk(...) tc_emu_prefetch(__VA_ARGS__, __LINE__)

// ---- Barriers

void tc_emu_warp_sync(int line);
void tc_emu_block_sync(int line);
#define tc_warp_sync() tc_emu_warp_sync(__LINE__)
#define tc_block_sync() tc_emu_block_sync(__LINE__)

// ---- Counters

uint32_t tc_emu_counter_draw(uint32_t *counter, uint32_t step, int line);
bool tc_emu_counter_await(const uint32_t *counter, uint32_t value, int line);
#define tc_counter_draw(...) tc_emu_counter_draw(__VA_ARGS__, __LINE__)
#define tc_counter_signal(...) ((void)tc_emu_counter_draw(__VA_ARGS__, 1, __LINE__))
#define tc_counter_await(...) tc_emu_counter_await(__VA_ARGS__, __LINE__)

// ---- Clusters

void tc_emu_cluster_store(uint32_t rank, uint32_t offset, const uint32_t *words, int count,
                          int line);
uint32_t tc_emu_cluster_load(uint32_t rank, uint32_t offset, int line);
void tc_emu_cluster_arrive(int line);
void tc_emu_cluster_arrive_local(int line);
void tc_emu_cluster_wait(int line);
#define tc_cluster_store(...) tc_emu_cluster_store(__VA_ARGS__, __LINE__)
#define tc_cluster_load(...) tc_emu_cluster_load(__VA_ARGS__, __LINE__)
#define tc_cluster_arrive() tc_emu_cluster_arrive(__LINE__)
#define tc_cluster_arrive_local() tc_emu_cluster_arrive_local(__LINE__)
#define tc_cluster_wait() tc_emu_cluster_wait(__LINE__)

#endif

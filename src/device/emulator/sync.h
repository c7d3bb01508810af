// cuda/sync.cuh on the emulator.
#ifndef TC_DEVICE_EMULATOR_SYNC_H
#define TC_DEVICE_EMULATOR_SYNC_H

#include "device/emulator/kernel.h"

// ---- Barriers

void tc_emu_warp_sync(int line);
void tc_emu_block_sync(int line);
#define tc_warp_sync() tc_emu_warp_sync(__LINE__)
#define tc_block_sync() tc_emu_block_sync(__LINE__)

// ---- All 32 lanes of a warp call these together

uint32_t tc_emu_shuffle(uint32_t value, uint32_t lanes, int line);
uint32_t tc_emu_value_of_lane(uint32_t value, uint32_t lane, int line);
uint32_t tc_emu_warp_or(uint32_t value, int line);
uint32_t tc_emu_warp_max(uint32_t value, int line);
#define tc_shuffle(...) tc_emu_shuffle(__VA_ARGS__, __LINE__)
#define tc_vote(yes) tc_emu_warp_or((yes) ? 1U << tc_thread() % 32 : 0, __LINE__)
#define tc_value_of_lane(...) tc_emu_value_of_lane(__VA_ARGS__, __LINE__)
#define tc_warp_or(...) tc_emu_warp_or(__VA_ARGS__, __LINE__)
#define tc_warp_max(...) tc_emu_warp_max(__VA_ARGS__, __LINE__)

// ---- Counters

uint32_t tc_emu_counter_draw(uint32_t *counter, uint32_t step, int line);
bool tc_emu_counter_await(const uint32_t *counter, uint32_t value, int line);
#define tc_counter_draw(...) tc_emu_counter_draw(__VA_ARGS__, __LINE__)
#define tc_counter_signal(...) ((void)tc_emu_counter_draw(__VA_ARGS__, 1, __LINE__))
#define tc_counter_await(...) tc_emu_counter_await(__VA_ARGS__, __LINE__)

// ---- Clusters

void tc_emu_cluster_arrive_local(int line);
void tc_emu_cluster_wait(int line);
#define tc_cluster_arrive_local() tc_emu_cluster_arrive_local(__LINE__)
#define tc_cluster_wait() tc_emu_cluster_wait(__LINE__)

#endif

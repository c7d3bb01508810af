// The primitives of device/gather_primitives.h on the emulator.
#ifndef TC_DEVICE_EMULATOR_GATHER_PRIMITIVES_H
#define TC_DEVICE_EMULATOR_GATHER_PRIMITIVES_H

#include <stdbool.h>

#include "device/emulator/primitives.h"

TC_DEVICE uint32_t tc_count_bits(uint32_t word) {
    return (uint32_t)__builtin_popcount(word);
}

TC_DEVICE uint32_t tc_lowest_bit(uint32_t word) {
    return (uint32_t)__builtin_ctz(word);
}

uint32_t tc_emu_value_of_lane(uint32_t value, uint32_t lane, int line);
uint32_t tc_emu_warp_or(uint32_t value, int line);
uint32_t tc_emu_warp_max(uint32_t value, int line);
void tc_emu_shared_load_operand(uint32_t words[4], uint32_t offset, bool transposed, int line);
#define tc_vote(yes) tc_emu_warp_or((yes) ? 1U << tc_thread() % 32 : 0, __LINE__)
#define tc_value_of_lane(...) tc_emu_value_of_lane(__VA_ARGS__, __LINE__)
#define tc_warp_or(...) tc_emu_warp_or(__VA_ARGS__, __LINE__)
#define tc_warp_max(...) tc_emu_warp_max(__VA_ARGS__, __LINE__)
#define tc_shared_load_a(...) tc_emu_shared_load_operand(__VA_ARGS__, false, __LINE__)
#define tc_shared_load_b(...) tc_emu_shared_load_operand(__VA_ARGS__, true, __LINE__)

uint64_t tc_emu_global_load_long(const uint64_t *from, int line);
void tc_emu_cp_async_or_zero(uint32_t offset, const void *from, int count, bool present, int line);
void tc_emu_cp_async_commit(int line);
void tc_cp_async_wait_group(int pending);
void tc_global_atomic_max(uint32_t *most, uint32_t value);
void tc_global_atomic_add(uint64_t *total, uint64_t value);
#define tc_global_load_long(...) tc_emu_global_load_long(__VA_ARGS__, __LINE__)
#define tc_cp_async_or_zero(...) tc_emu_cp_async_or_zero(__VA_ARGS__, __LINE__)
#define tc_cp_async_commit() tc_emu_cp_async_commit(__LINE__)

#endif

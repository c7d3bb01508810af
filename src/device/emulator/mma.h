// cuda/mma.cuh on the emulator.
#ifndef TC_DEVICE_EMULATOR_MMA_H
#define TC_DEVICE_EMULATOR_MMA_H

#include "device/emulator/kernel.h"

void tc_emu_mma(float d[8], const uint32_t a[4], const uint32_t b[4], int line);
#define tc_mma(...) tc_emu_mma(__VA_ARGS__, __LINE__)
#define tc_mma_by_sync tc_mma
#define tc_mma_by_wmma tc_mma
void tc_emu_mma_bf16(float d[8], const uint32_t a[4], const uint32_t b[4], int line);
#define tc_mma_bf16(...) tc_emu_mma_bf16(__VA_ARGS__, __LINE__)

#define tc_mma_narrow(d, a, b) \
    tc_mma(d, (const uint32_t[4]){(a)[0], (a)[1]}, (const uint32_t[4]){(b)[0], 0, (b)[1]})

void tc_emu_shared_load_operand(uint32_t words[4], uint32_t offset, bool transposed, int line);
#define tc_shared_load_a(...) tc_emu_shared_load_operand(__VA_ARGS__, false, __LINE__)
#define tc_shared_load_b(...) tc_emu_shared_load_operand(__VA_ARGS__, true, __LINE__)

#endif

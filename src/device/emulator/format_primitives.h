// The primitives of device/format_primitives.h on the emulator.
#ifndef TC_DEVICE_EMULATOR_FORMAT_PRIMITIVES_H
#define TC_DEVICE_EMULATOR_FORMAT_PRIMITIVES_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "device/emulator/primitives.h"

#define TC_IS_TUNED 1

TC_DEVICE uint32_t tc_warp(void) {
    return tc_thread() / 32;
}

TC_DEVICE float tc_float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TC_DEVICE uint32_t tc_bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

TC_DEVICE float tc_float_of_part(uint32_t word, int first, int bits, bool is_signed) {
    int32_t part = (int32_t)(word >> first & ((1U << bits) - 1));
    return (float)(is_signed && part >> (bits - 1) ? part - (1 << bits) : part);
}

uint32_t tc_absmax_f16x2(uint32_t a, uint32_t b);
uint32_t tc_multiply_add_halves(uint32_t a, uint32_t b, uint32_t c);

TC_DEVICE uint32_t tc_pick_halves(uint32_t word, int low, int high) {
    return (word >> 16 * low & 0xffffU) | word >> 16 * high << 16;
}

#define tc_mma_narrow(d, a, b) \
    tc_mma(d, (const uint32_t[4]){(a)[0], (a)[1]}, (const uint32_t[4]){(b)[0], 0, (b)[1]})

TC_DEVICE void tc_prefetch_l2(const void *from) {
    (void)from;
}

void tc_emu_shared_atomic_max(uint32_t offset, uint32_t value, int line);
void tc_emu_global_read(uint32_t *words, const void *from, int bytes, int line);
#define tc_shared_atomic_max(...) tc_emu_shared_atomic_max(__VA_ARGS__, __LINE__)
#define tc_global_read(...) tc_emu_global_read(__VA_ARGS__, __LINE__)
#define tc_shared_load_if(wanted, ...) ((wanted) ? tc_shared_load(__VA_ARGS__, 1) : (void)0)
#define tc_shared_store_if(wanted, offset, word) \
    ((wanted) ? tc_shared_store(offset, &(uint32_t){word}, 1) : (void)0)
#define tc_global_stream_if(wanted, words, from) \
    ((wanted) ? tc_global_read(words, from, 16) : (void)memset(words, 0, 16))

#endif

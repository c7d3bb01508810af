// cuda/math.cuh on the emulator.
#ifndef TC_DEVICE_EMULATOR_MATH_H
#define TC_DEVICE_EMULATOR_MATH_H

#include <math.h>
#include <string.h>

#include "device/emulator/kernel.h"

// ---- Bits

TC_DEVICE uint32_t tc_count_bits(uint32_t word) {
    return (uint32_t)__builtin_popcount(word);
}

TC_DEVICE uint32_t tc_lowest_bit(uint32_t word) {
    return (uint32_t)__builtin_ctz(word);
}

TC_DEVICE uint32_t tc_pick_bytes(uint32_t low, uint32_t high, uint32_t picks) {
    const uint64_t both = (uint64_t)high << 32 | low;
    uint32_t picked = 0;
    for (int i = 0; i < 4; i++)
        picked |= (uint32_t)(both >> 8 * (picks >> 4 * i & 7) & 0xffU) << 8 * i;
    return picked;
}

TC_DEVICE uint32_t tc_pin_word(uint32_t value) {
    return value;
}

// ---- Floats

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

void tc_sincos(float angle, float *sine, float *cosine);

// ---- Pairs of 16-bit floats

uint32_t tc_pack(float low, float high);
void tc_unpack(uint32_t word, float *low, float *high);
uint32_t tc_absmax_f16x2(uint32_t a, uint32_t b);
uint32_t tc_multiply_add_halves(uint32_t a, uint32_t b, uint32_t c);

TC_DEVICE uint32_t tc_join_halves(uint32_t a, uint32_t b, int high) {
    return (a >> 16 * high & 0xffffU) | b >> 16 * high << 16;
}

TC_DEVICE uint32_t tc_pick_halves(uint32_t word, int low, int high) {
    return (word >> 16 * low & 0xffffU) | word >> 16 * high << 16;
}

uint32_t tc_pack_bf16(float low, float high);
void tc_unpack_bf16(uint32_t word, float *low, float *high);
uint32_t tc_multiply_bf16(uint32_t a, uint32_t b);
uint32_t tc_absmax_bf16x2(uint32_t a, uint32_t b);

#endif

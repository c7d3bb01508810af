// The arithmetic that a thread does alone.
#include <math.h>

#include "device/primitives.h"
#include "runtime/half.h"

uint32_t tc_pack(float low, float high) {
    return tc_float_to_half(low) | (uint32_t)tc_float_to_half(high) << 16;
}

void tc_unpack(uint32_t word, float *low, float *high) {
    *low = tc_half_to_float((uint16_t)word);
    *high = tc_half_to_float((uint16_t)(word >> 16));
}

static uint32_t round_to_bf16(float value) {
    uint32_t bits = tc_bits_of(value);
    return isnan(value) ? 0x7fffU : (bits + 0x7fffU + (bits >> 16 & 1U)) >> 16;
}

uint32_t tc_pack_bf16(float low, float high) {
    return round_to_bf16(low) | round_to_bf16(high) << 16;
}

void tc_unpack_bf16(uint32_t word, float *low, float *high) {
    *low = tc_float_of(word << 16);
    *high = tc_float_of(word & 0xffff0000U);
}

// The float's last bit stands for the bits that it loses, so that the value is rounded only once.
static float float_to_round(double exact) {
    float value = (float)exact;
    if (isfinite(value) && value != exact && tc_bits_of(value) % 2 == 0)
        value = nextafterf(value, exact > value ? INFINITY : -INFINITY);
    return value;
}

uint32_t tc_multiply_bf16(uint32_t a, uint32_t b) {
    float x[2];
    float y[2];
    tc_unpack_bf16(a, &x[0], &x[1]);
    tc_unpack_bf16(b, &y[0], &y[1]);
    return tc_pack_bf16(float_to_round((double)x[0] * y[0]), float_to_round((double)x[1] * y[1]));
}

// fmaxf would let a signalling NaN win.
static float larger(float a, float b) {
    return isnan(a) || b > a ? b : a;
}

// The signs are those of sm_86 and later, so that a kernel which relies on none shows it here.
uint32_t tc_absmax_bf16x2(uint32_t a, uint32_t b) {
    float x[2];
    float y[2];
    tc_unpack_bf16(a & 0x7fff7fffU, &x[0], &x[1]);
    tc_unpack_bf16(b & 0x7fff7fffU, &y[0], &y[1]);
    return tc_pack_bf16(larger(x[0], y[0]), larger(x[1], y[1])) | ((a ^ b) & 0x80008000U);
}

uint32_t tc_absmax_f16x2(uint32_t a, uint32_t b) {
    float x[2];
    float y[2];
    tc_unpack(a, &x[0], &x[1]);
    tc_unpack(b & 0x7fff7fffU, &y[0], &y[1]);
    return tc_pack(larger(x[0], y[0]), larger(x[1], y[1]));
}

uint32_t tc_multiply_add_halves(uint32_t a, uint32_t b, uint32_t c) {
    float x[3][2];
    tc_unpack(a, &x[0][0], &x[0][1]);
    tc_unpack(b, &x[1][0], &x[1][1]);
    tc_unpack(c, &x[2][0], &x[2][1]);
    return tc_pack(float_to_round((double)x[0][0] * x[1][0] + x[2][0]),
                   float_to_round((double)x[0][1] * x[1][1] + x[2][1]));
}

void tc_sincos(float angle, float *sine, float *cosine) {
    *sine = sinf(angle);
    *cosine = cosf(angle);
}

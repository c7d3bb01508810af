// IEEE 754 binary16 on the host, with no help from the compiler or the processor.
#ifndef TC_RUNTIME_HALF_H
#define TC_RUNTIME_HALF_H

#include <stdint.h>
#include <string.h>

static inline float tc_half_to_float(uint16_t half) {
    uint32_t magnitude = half & 0x7fffU;
    uint32_t bits = (magnitude << 13) + ((magnitude >= 0x7c00U ? 224U : 112U) << 23);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (magnitude < 0x400U)
        value = (float)magnitude * 0x1p-24F;
    return half & 0x8000U ? -value : value;
}

// Rounds to nearest, ties to even.
static inline uint16_t tc_float_to_half(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t sign = bits >> 16 & 0x8000U;
    bits &= 0x7fffffffU;
    if (bits > 0x7f800000U)
        return 0x7fffU;
    if (bits >= 0x477ff000U)
        return (uint16_t)(sign | 0x7c00U);
    if (bits < 0x38800000U) {
        // Next to 0.5 a float's last bit is worth 2^-24, so the addition does the rounding.
        float shifted = (sign ? -value : value) + 0.5F;
        memcpy(&bits, &shifted, sizeof bits);
        return (uint16_t)(sign | (bits & 0x7ffU));
    }
    bits += 0xfffU + (bits >> 13 & 1U);
    return (uint16_t)(sign | ((bits >> 13) - (112U << 10)));
}

#endif

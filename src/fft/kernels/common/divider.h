// Division of numbers below 2^31 by a multiplication; fft_divide does it on the device.
#ifndef FFT_KERNELS_COMMON_DIVIDER_H
#define FFT_KERNELS_COMMON_DIVIDER_H

#include <stdint.h>

// n / divisor = n * multiplier >> (31 + shift), with shift = ceil(log2 divisor).
typedef struct {
    uint32_t divisor, multiplier, shift;
} fft_divider;

static inline fft_divider fft_divider_of(uint32_t divisor) {
    const uint32_t shift = divisor > 1 ? 32 - (uint32_t)__builtin_clz(divisor - 1) : 0;
    const uint64_t multiplier = (((uint64_t)1 << (31 + shift)) + divisor - 1) / divisor;
    const fft_divider by = {divisor, (uint32_t)multiplier, shift};
    return by;
}

#endif

// Powers of two that may lie outside FP32's range, for the scaling that amax.h describes.
#ifndef FFT_KERNELS_COMMON_EXPONENT_H
#define FFT_KERNELS_COMMON_EXPONENT_H

#include "device/primitives.h"
#include "fft/kernels/common/amax.h"

// The exponent for the amax with these bits.
TC_DEVICE int32_t fft_exponent_for(uint32_t amax) {
    return (FFT_UNIT_AMAX >> 23) - (int32_t)(amax >> 23);
}

TC_DEVICE int32_t fft_clamped(int32_t value, int32_t limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

TC_DEVICE float fft_power_of_two(int32_t exponent) {
    return tc_float_of((uint32_t)(exponent + 127) << 23);
}

typedef struct {
    float first, second;
} fft_factors;

// Past 2^252 either way, every result is infinite or zero.
TC_DEVICE fft_factors fft_split_power(int32_t exponent) {
    int32_t clamped = fft_clamped(exponent, 252);
    fft_factors factors = {fft_power_of_two(clamped / 2), fft_power_of_two(clamped - clamped / 2)};
    return factors;
}

#endif

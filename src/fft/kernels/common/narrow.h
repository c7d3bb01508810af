// From BF16 to FP16, times a power of two.
#ifndef FFT_KERNELS_COMMON_NARROW_H
#define FFT_KERNELS_COMMON_NARROW_H

#include "fft/kernels/common/exponent.h"

// Its two factors, each as a pair of BF16.
typedef struct {
    uint32_t first, second;
} fft_narrowing;

TC_DEVICE fft_narrowing fft_narrowing_by(int32_t exponent) {
    const fft_factors scale = fft_split_power(exponent);
    const fft_narrowing by = {tc_pack_bf16(scale.first, scale.first),
                              tc_pack_bf16(scale.second, scale.second)};
    return by;
}

TC_DEVICE uint32_t fft_narrow(uint32_t word, fft_narrowing by) {
    float low, high;
    tc_unpack_bf16(tc_multiply_bf16(tc_multiply_bf16(word, by.first), by.second), &low, &high);
    return tc_pack(low, high);
}

#endif

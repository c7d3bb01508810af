// BF16 data is transformed in FP16, which has three more bits. Each transform of a tile is first
// scaled by the power of two that brings its amax into [2^14, 2^15). The first stage reads BF16 and
// the last rounds to it, so no word is ever converted.
#ifndef FFT_KERNELS_POW2_DEVICE_RANGE_H
#define FFT_KERNELS_POW2_DEVICE_RANGE_H

#include <stdbool.h>

#include "fft/kernels/common/arithmetic.h"

TC_DEVICE fft_complex pow2_unpack_as(uint32_t bf16, uint32_t word) {
    fft_complex value;
    tc_unpack_bf16(word, &value.re, &value.im);
    return bf16 ? value : fft_unpack(word);
}

TC_DEVICE uint32_t pow2_pack_as(uint32_t bf16, fft_complex value) {
    return bf16 ? tc_pack_bf16(value.re, value.im) : fft_pack(value);
}

TC_DEVICE void pow2_mma_as(uint32_t bf16, float d[8], const uint32_t a[4], const uint32_t b[4]) {
    if (bf16)
        tc_mma_bf16(d, a, b);
    else
        tc_mma(d, a, b);
}

// As fft_butterfly, where `x` and the matrix may be BF16.
TC_DEVICE void pow2_butterfly_as(uint32_t bf16, fft_complex y[4], const uint32_t *matrix,
                                 const uint32_t *x, uint32_t row, uint32_t column, uint32_t half) {
    float sums[8] = {0, 0, 0, 0, 0, 0, 0, 0};
    TC_UNROLL
    for (int part = 0; part < (half ? 2 : 1); part++) {
        const uint32_t *from = part ? x + half : x;
        uint32_t operand[4] = {from[0], from[row], from[column], from[row + column]};
        pow2_mma_as(bf16, sums, part ? matrix + 4 : matrix, operand);
    }
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        y[i].re = sums[i % 2 + i / 2 * 4];
        y[i].im = sums[i % 2 + i / 2 * 4 + 2];
    }
}

// The amax of the lanes whose numbers differ only in the bits `lanes`, for each half of the word.
TC_DEVICE uint32_t pow2_amax_of_lanes(uint32_t amax, uint32_t lanes) {
    TC_UNROLL
    for (uint32_t bit = 1; bit < 32; bit *= 2)
        if (lanes & bit)
            amax = tc_absmax_bf16x2(amax, tc_shuffle(amax, bit));
    return amax;
}

// A transform's scale factors are two BF16 numbers in one word: 2^e in the low half for its input,
// and 2^-e in the high half for its result, with e = min(14 - floor(log2 amax), 126).
TC_DEVICE uint32_t pow2_factors_for(uint32_t amax) {
    int biased = (int)(tc_absmax_bf16x2(amax, amax >> 16) >> 7 & 0xffU);
    int shift = 141 - (biased < 15 ? 15 : biased);
    return (uint32_t)(127 + shift) << 7 | (uint32_t)(127 - shift) << 23;
}

TC_DEVICE uint32_t pow2_factors(uint32_t table, uint32_t transform) {
    uint32_t factors;
    tc_shared_load(&factors, table + 4 * transform, 1);
    return factors;
}

TC_DEVICE uint32_t pow2_scale_input(uint32_t word, uint32_t factors) {
    return tc_multiply_bf16(word, (factors & 0xffffU) | factors << 16);
}

TC_DEVICE uint32_t pow2_scale_result(uint32_t word, uint32_t factors) {
    return tc_multiply_bf16(word, (factors & 0xffff0000U) | factors >> 16);
}

// C2R pre-processing must not round to BF16 on the way, so for that format it has two rounds. The
// first only serves to find the amax; the second scales its results and rounds them to FP16.
typedef struct {
    bool finds_amax;
    uint32_t table;
} pow2_preprocess_round;

TC_DEVICE uint32_t pow2_pack_preprocessed(uint32_t bf16, const pow2_preprocess_round *round,
                                          uint32_t transform, fft_complex value) {
    if (bf16 && !round->finds_amax)
        value = fft_scaled(value, pow2_unpack_as(1, pow2_factors(round->table, transform)).re);
    return pow2_pack_as(round->finds_amax, value);
}

#endif

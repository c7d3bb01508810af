// Values in each format, and the powers of two that fit FP32 data into FP16.
#ifndef SPARSE_KERNELS_FORMATS_H
#define SPARSE_KERNELS_FORMATS_H

#include "device/primitives.h"
#include "sparse/kernels/arguments.h"

TC_DEVICE uint32_t sparse_pack(sparse_format format, float low, float high) {
    return format == SPARSE_BF16 ? tc_pack_bf16(low, high) : tc_pack(low, high);
}

TC_DEVICE void sparse_unpack(sparse_format format, uint32_t word, float *low, float *high) {
    if (format == SPARSE_BF16)
        tc_unpack_bf16(word, low, high);
    else
        tc_unpack(word, low, high);
}

// These two are apart, so that many loads can start before the first is needed.
TC_DEVICE uint32_t sparse_load_bits(sparse_format format, const char *array, int64_t index) {
    return format == SPARSE_FP32 ? tc_global_load(array + 4 * index)
                                 : tc_global_load_half(array + 2 * index);
}

TC_DEVICE float sparse_value_of(sparse_format format, uint32_t bits) {
    float low;
    float high;
    sparse_unpack(format, bits, &low, &high);
    return format == SPARSE_FP32 ? tc_float_of(bits) : low;
}

// From 2^-126 to 2^127.
TC_DEVICE float sparse_power_of_two(int32_t exponent) {
    return tc_float_of((uint32_t)(exponent + 127) << 23);
}

// What a sum of products is to be multiplied by. One float might not hold it.
typedef struct {
    float first, second;
} sparse_scale;

// Either exponent may be NULL.
TC_DEVICE sparse_scale sparse_scale_of(const int32_t *one, const int32_t *other) {
    int32_t exponent =
        (one ? (int32_t)tc_global_load(one) : 0) + (other ? (int32_t)tc_global_load(other) : 0);
    sparse_scale scale = {sparse_power_of_two(exponent / 2),
                          sparse_power_of_two(exponent - exponent / 2)};
    return scale;
}

#endif

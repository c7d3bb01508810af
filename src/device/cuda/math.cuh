// The arithmetic that a thread does alone.
#ifndef TC_DEVICE_CUDA_MATH_CUH
#define TC_DEVICE_CUDA_MATH_CUH

#include "device/cuda/kernel.cuh"

// ---- Bits

TC_DEVICE uint32_t tc_count_bits(uint32_t word) {
    return (uint32_t)__popc(word);
}

// The number of the lowest bit that is set. There must be one.
TC_DEVICE uint32_t tc_lowest_bit(uint32_t word) {
    return (uint32_t)__ffs((int)word) - 1;
}

// Each of the low four hexadecimal digits of `picks` names a byte of the result: 0 to 3 those of
// `low`, and 4 to 7 those of `high`.
TC_DEVICE uint32_t tc_pick_bytes(uint32_t low, uint32_t high, uint32_t picks) {
    return __byte_perm(low, high, picks);
}

// Returns its argument. The compiler cannot tell, so it does not hoist what depends on the
// result out of a loop, where it would take more registers than there are.
TC_DEVICE uint32_t tc_pin_word(uint32_t value) {
    asm volatile("" : "+r"(value));
    return value;
}

// ---- Floats

TC_DEVICE float tc_float_of(uint32_t bits) {
    return __uint_as_float(bits);
}

TC_DEVICE uint32_t tc_bits_of(float value) {
    return __float_as_uint(value);
}

// The integer of `bits` bits, 8 or 16, that starts at bit `first`. All but `word` are constants.
// It is widened first: converting a whole word is four times as quick as converting part of one.
TC_DEVICE float tc_float_of_part(uint32_t word, int first, int bits, bool is_signed) {
    const uint32_t low = first / 8;
    const uint32_t high = low + bits / 8 - 1;
    const uint32_t fill = is_signed ? 8 + high : 4;
    int32_t whole;
    asm("prmt.b32 %0, %1, 0, %2;"
        : "=r"(whole)
        : "r"(word), "r"(low | (bits == 16 ? high : fill) << 4 | fill * 0x1100));
    return (float)whole;
}

// Absolute error under 1e-6 for angles in [-pi, pi].
TC_DEVICE void tc_sincos(float angle, float *sine, float *cosine) {
    asm("sin.approx.ftz.f32 %0, %1;" : "=f"(*sine) : "f"(angle));
    asm("cos.approx.ftz.f32 %0, %1;" : "=f"(*cosine) : "f"(angle));
}

// ---- Pairs of 16-bit floats

// Two floats rounded to nearest-even halves, `low` in the low 16 bits.
TC_DEVICE uint32_t tc_pack(float low, float high) {
    uint32_t word;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
    return word;
}

TC_DEVICE void tc_unpack(uint32_t word, float *low, float *high) {
    asm("{ .reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
        : "=f"(*low), "=f"(*high)
        : "r"(word));
}

// The larger of `a` and the magnitude of `b`, in each half of a word. A NaN loses to a number.
TC_DEVICE uint32_t tc_absmax_f16x2(uint32_t a, uint32_t b) {
    uint32_t larger;
    asm("{ .reg .b32 m; abs.f16x2 m, %2; max.f16x2 %0, %1, m; }" : "=r"(larger) : "r"(a), "r"(b));
    return larger;
}

// a * b + c in each half of a word, rounded once.
TC_DEVICE uint32_t tc_multiply_add_halves(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result;
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

// The low or the `high` halves of two words, the first one's below. `high` is a constant.
TC_DEVICE uint32_t tc_join_halves(uint32_t a, uint32_t b, int high) {
    return __byte_perm(a, b, high ? 0x7632 : 0x5410);
}

// The halves of `word` that `low` and `high` name. Both are constants: 0 or 1.
TC_DEVICE uint32_t tc_pick_halves(uint32_t word, int low, int high) {
    uint16_t halves[2];
    asm("mov.b32 {%0, %1}, %2;" : "=h"(halves[0]), "=h"(halves[1]) : "r"(word));
    asm("mov.b32 %0, {%1, %2};" : "=r"(word) : "h"(halves[low]), "h"(halves[high]));
    return word;
}

// tc_pack and tc_unpack for bfloat16, whose bits are the upper half of a float's.
TC_DEVICE uint32_t tc_pack_bf16(float low, float high) {
    uint32_t word;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
    return word;
}

TC_DEVICE void tc_unpack_bf16(uint32_t word, float *low, float *high) {
    *low = __uint_as_float(word << 16);
    *high = __uint_as_float(word & 0xffff0000U);
}

// These two work on each half of a word. Subnormals count.
TC_DEVICE uint32_t tc_multiply_bf16(uint32_t a, uint32_t b) {
    uint32_t product;
    asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(product) : "r"(a), "r"(b), "r"(0x80008000U));
    return product;
}

// The larger magnitude, with either sign. A NaN loses to a number.
TC_DEVICE uint32_t tc_absmax_bf16x2(uint32_t a, uint32_t b) {
    uint32_t larger;
#if __CUDA_ARCH__ >= 860
    asm("max.xorsign.abs.bf16x2 %0, %1, %2;" : "=r"(larger) : "r"(a), "r"(b));
#else
    asm("max.bf16x2 %0, %1, %2;" : "=r"(larger) : "r"(a & 0x7fff7fffU), "r"(b & 0x7fff7fffU));
#endif
    return larger;
}

#endif

// The primitives of device/format_primitives.h in PTX.
#ifndef TC_DEVICE_CUDA_FORMAT_PRIMITIVES_CUH
#define TC_DEVICE_CUDA_FORMAT_PRIMITIVES_CUH

#include "device/cuda/primitives.cuh"

// Whether this is the architecture that registers were counted for. Others need a few more.
#define TC_IS_TUNED (__CUDA_ARCH__ == 900)

// The warp's number in its block. Unlike a quotient of tc_thread, the compiler knows that the lanes
// agree on it, and so on any branch that depends on it. All 32 call it together.
TC_DEVICE uint32_t tc_warp(void) {
    return __shfl_sync(0xffffffffU, threadIdx.x / 32, 0);
}

// ---- Arithmetic

TC_DEVICE float tc_float_of(uint32_t bits) {
    return __uint_as_float(bits);
}

TC_DEVICE uint32_t tc_bits_of(float value) {
    return __float_as_uint(value);
}

// The integer in `bits` of a word, 8 or 16 from bit `first` on. All but the word are constants.
// Converting a whole word is four times as quick as converting part of one.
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

// The halves of `word` that `low` and `high` name. Both are constants: 0 or 1.
TC_DEVICE uint32_t tc_pick_halves(uint32_t word, int low, int high) {
    uint16_t halves[2];
    asm("mov.b32 {%0, %1}, %2;" : "=h"(halves[0]), "=h"(halves[1]) : "r"(word));
    asm("mov.b32 %0, {%1, %2};" : "=r"(word) : "h"(halves[low]), "h"(halves[high]));
    return word;
}

// tc_mma where a's last eight columns and b's last eight rows are zero, so that a[2], a[3], b[1]
// and b[3] are left out. It does less for its time, but its operands need not be neighbouring
// registers.
TC_DEVICE void tc_mma_narrow(float d[8], const uint32_t a[2], const uint32_t b[2]) {
    TC_UNROLL
    for (int n = 0; n < 2; n++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                     "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                     : "+f"(d[4 * n]), "+f"(d[4 * n + 1]), "+f"(d[4 * n + 2]), "+f"(d[4 * n + 3])
                     : "r"(a[0]), "r"(a[1]), "r"(b[n]));
}

// ---- Memory

// Raises a word of shared memory to `value`, atomically.
TC_DEVICE void tc_shared_atomic_max(uint32_t offset, uint32_t value) {
    asm volatile("red.shared.max.u32 [%0], %1;" ::"r"(tc_shared_address(offset)), "r"(value)
                 : "memory");
}

// `bytes` is a constant: 1, 2, 4, 8 or 16. Less than a word fills one up with zeros.
TC_DEVICE void tc_global_read(uint32_t *words, const void *from, int bytes) {
    if (bytes == 16)
        asm volatile("ld.global.v4.b32 {%0,%1,%2,%3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "l"(from)
                     : "memory");
    else if (bytes == 8)
        asm volatile("ld.global.v2.b32 {%0,%1}, [%2];"
                     : "=r"(words[0]), "=r"(words[1])
                     : "l"(from)
                     : "memory");
    else if (bytes == 1)
        asm volatile("ld.global.u8 %0, [%1];" : "=r"(words[0]) : "l"(from) : "memory");
    else
        words[0] = bytes == 4 ? tc_global_load(from) : tc_global_load_half(from);
}

// Asks L2 for the line. It is only a hint, so any address will do.
TC_DEVICE void tc_prefetch_l2(const void *from) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(from));
}

// ---- Accesses that do nothing unless `wanted`. Under an `if`, the compiler would work each
// address out afresh.

#define TC_PREDICATED(operand, instruction) \
    "{ .reg .pred p; setp.ne.b32 p, " operand ", 0; @p " instruction "; }"

TC_DEVICE void tc_shared_load_if(bool wanted, uint32_t *word, uint32_t offset) {
    asm volatile(TC_PREDICATED("%2", "ld.shared.b32 %0, [%1]")
                 : "+r"(*word)
                 : "r"(tc_shared_address(offset)), "r"((int)wanted)
                 : "memory");
}

TC_DEVICE void tc_shared_store_if(bool wanted, uint32_t offset, uint32_t word) {
    asm volatile(TC_PREDICATED("%2", "st.shared.b32 [%0], %1")::"r"(tc_shared_address(offset)),
                 "r"(word), "r"((int)wanted)
                 : "memory");
}

// Four words that are read once, so that L1 need not keep them; or zeros.
TC_DEVICE void tc_global_stream_if(bool wanted, uint32_t words[4], const void *from) {
    words[0] = words[1] = words[2] = words[3] = 0;
    asm volatile(TC_PREDICATED("%5", "ld.global.L1::no_allocate.v4.b32 {%0,%1,%2,%3}, [%4]")
                 : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3])
                 : "l"(from), "r"((int)wanted)
                 : "memory");
}

#endif

// Arithmetic that stays in pairs of halves, for the kernels that have no time to widen them.
#ifndef TC_DEVICE_HALF_SUMS_H
#define TC_DEVICE_HALF_SUMS_H

#include "device/primitives.h"

#ifdef __CUDACC__

// As tc_mma, but the sums are rounded to halves, which lie as `b` would if it were transposed:
// d[i] is row g + 8 * (i % 2), columns 2t + 8 * (i / 2) and the next.
TC_DEVICE void tc_mma_halves(uint32_t d[4], const uint32_t a[4], const uint32_t b[4]) {
    TC_UNROLL
    for (int n = 0; n < 2; n++)
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 "
                     "{%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1};"
                     : "+r"(d[2 * n]), "+r"(d[2 * n + 1])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * n]),
                       "r"(b[2 * n + 1]));
}

// As an operand of tc_multiply_add_halves, it takes no instruction.
TC_DEVICE uint32_t tc_negate_halves(uint32_t word) {
    asm("neg.f16x2 %0, %0;" : "+r"(word));
    return word;
}

// A NaN becomes `least`.
TC_DEVICE uint32_t tc_clamp_halves(uint32_t word, uint32_t least, uint32_t most) {
    asm("max.f16x2 %0, %0, %1;" : "+r"(word) : "r"(least));
    asm("min.f16x2 %0, %0, %1;" : "+r"(word) : "r"(most));
    return word;
}

#else
#include "device/emulator/half_sums.h"
#endif

TC_DEVICE uint32_t tc_multiply_halves(uint32_t a, uint32_t b) {
    return tc_multiply_add_halves(a, b, 0x80008000U);
}

#endif

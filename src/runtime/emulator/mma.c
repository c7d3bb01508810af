// The warp's matrix product. Products of halves are exact in floats, and are summed in order of k
// with rounding to nearest; tensor cores truncate, so their last bits differ.
#include "runtime/emulator/machine.h"

// The indices here do not depend on the kernel, and checking them would take most of a run.
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

typedef float floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t integers __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint32_t words __attribute__((vector_size(16), aligned(4), may_alias));

// Converts the low half of each word, without branches and without subnormal floats.
UNCHECKED static inline floats widen(words halves) {
    integers magnitude = (integers)(halves & 0x7fffU);
    integers tiny = magnitude < 0x400;
    integers special = magnitude >= 0x7c00;
    integers bits = (magnitude << 13) + (112 << 23) + (special & (112 << 23)) + (tiny & (1 << 23));
    floats value = (floats)bits - (floats)(tiny & (113 << 23));
    return (floats)((words)value | (halves & 0x8000U) << 16);
}

UNCHECKED static inline void widen_pairs(bool bf16, const uint32_t *pairs, float *even,
                                         float *odd) {
    words four = *(const words *)pairs;
    *(floats *)even = bf16 ? (floats)(four << 16) : widen(four);
    *(floats *)odd = bf16 ? (floats)(four & 0xffff0000U) : widen(four >> 16);
}

UNCHECKED void tc_emu_multiply(emu_matrices *matrices) {
    float a[16][2][8]; // [row][k % 2][k / 2]
    float b[16][16];
    for (size_t row = 0; row < 16; row++)
        for (size_t pair = 0; pair < 8; pair += 4)
            widen_pairs(matrices->bf16, &matrices->a[row][pair], &a[row][0][pair],
                        &a[row][1][pair]);
    for (size_t pair = 0; pair < 8; pair++)
        for (size_t column = 0; column < 16; column += 4)
            widen_pairs(matrices->bf16, &matrices->b[pair][column], &b[2 * pair][column],
                        &b[2 * pair + 1][column]);

    // Two rows at a time give the processor eight independent sums.
    for (size_t row = 0; row < 16; row += 2) {
        floats upper[4] = {{0}};
        floats lower[4] = {{0}};
        for (size_t k = 0; k < 16; k++) {
#pragma GCC unroll 4
            for (size_t part = 0; part < 4; part++) {
                floats columns = *(const floats *)&b[k][4 * part];
                upper[part] += a[row][k % 2][k / 2] * columns;
                lower[part] += a[row + 1][k % 2][k / 2] * columns;
            }
        }
#pragma GCC unroll 4
        for (size_t part = 0; part < 4; part++) {
            *(floats *)&matrices->product[row][4 * part] = upper[part];
            *(floats *)&matrices->product[row + 1][4 * part] = lower[part];
        }
    }
}

UNCHECKED static inline void multiply_as(bool bf16, float d[8], const uint32_t a[4],
                                         const uint32_t b[4], int line) {
    emu_thread *thread = tc_emu_running;
    emu_matrices *matrices = &thread->warp->matrices;
    size_t g = thread->index % EMU_LANES / 4;
    size_t t = thread->index % 4;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        matrices->a[g + 8 * (i % 2)][t + 4 * (i / 2)] = a[i];
        matrices->b[t + 4 * (i % 2)][g + 8 * (i / 2)] = b[i];
    }
    matrices->bf16 = bf16;
    tc_emu_stop(thread, EMU_AT_MMA, line);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        d[i] += matrices->product[g + 8 * (i / 2 % 2)][2 * t + i % 2 + 8 * (i / 4)];
}

UNCHECKED void tc_emu_mma(float d[8], const uint32_t a[4], const uint32_t b[4], int line) {
    multiply_as(false, d, a, b, line);
}

UNCHECKED void tc_emu_mma_bf16(float d[8], const uint32_t a[4], const uint32_t b[4], int line) {
    multiply_as(true, d, a, b, line);
}

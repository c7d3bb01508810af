// half_sums.h on the emulator.
#ifndef TC_DEVICE_EMULATOR_HALF_SUMS_H
#define TC_DEVICE_EMULATOR_HALF_SUMS_H

#include "device/emulator/math.h"
#include "device/emulator/mma.h"

TC_DEVICE void tc_emu_mma_halves(uint32_t d[4], const uint32_t a[4], const uint32_t b[4],
                                 int line) {
    float sums[8];
    for (size_t i = 0; i < 4; i++)
        tc_unpack(d[i], &sums[2 * i], &sums[2 * i + 1]);
    tc_emu_mma(sums, a, b, line);
    for (size_t i = 0; i < 4; i++)
        d[i] = tc_pack(sums[2 * i], sums[2 * i + 1]);
}
#define tc_mma_halves(...) tc_emu_mma_halves(__VA_ARGS__, __LINE__)

TC_DEVICE uint32_t tc_negate_halves(uint32_t word) {
    return word ^ 0x80008000U;
}

TC_DEVICE uint32_t tc_clamp_halves(uint32_t word, uint32_t least, uint32_t most) {
    float x[3][2];
    tc_unpack(word, &x[0][0], &x[0][1]);
    tc_unpack(least, &x[1][0], &x[1][1]);
    tc_unpack(most, &x[2][0], &x[2][1]);
    for (int i = 0; i < 2; i++)
        x[0][i] = x[0][i] > x[2][i] ? x[2][i] : x[0][i] > x[1][i] ? x[0][i] : x[1][i];
    return tc_pack(x[0][0], x[0][1]);
}

#endif

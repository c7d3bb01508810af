// Reproducible orders for what the hardware may run in any order.
#include "runtime/emulator/machine.h"

uint32_t tc_emu_random(emu_launch *launch) {
    launch->random_state = launch->random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(launch->random_state >> 33);
}

// Each step is one-to-one on numbers of `bits` bits.
static uint32_t scramble(uint32_t value, int bits, uint32_t key) {
    uint32_t mask = UINT32_MAX >> (32 - bits);
    for (int round = 0; round < 3; round++) {
        key = key * 0x9e3779b1U + 0x7f4a7c15U;
        value = (value * (key >> 16 | 1U) + (key >> 7)) & mask;
        value ^= value >> (bits + 1) / 2;
    }
    return value;
}

uint32_t tc_emu_ordered(tc_emu_order order, uint32_t position, uint32_t count, uint32_t key) {
    if (order == TC_EMU_FORWARD || count == 1)
        return position;
    if (order == TC_EMU_REVERSE)
        return count - 1 - position;
    // Following a permutation until it comes back into range permutes the range.
    int bits = 32 - __builtin_clz(count - 1);
    do
        position = scramble(position, bits, key);
    while (position >= count);
    return position;
}

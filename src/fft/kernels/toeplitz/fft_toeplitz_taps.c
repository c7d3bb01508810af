// Turns each channel's taps into the operands of its Toeplitz matrices, at the top of FP16's range.
#include "fft/kernels/toeplitz/taps.h"

// Each warp finds it for itself.
TC_DEVICE int32_t taps_exponent(const toeplitz_arguments *pass) {
    float amax = 0;
    for (uint32_t row = 0; row < pass->tap_rows; row++)
        for (int32_t column = (int32_t)tc_thread() % 32; column < pass->sides->maps[2].count;
             column += 32)
            amax = fmaxf(amax, fabsf(toeplitz_tap(pass, tc_block(), row, column)));
    return fft_exponent_for(tc_warp_max(tc_bits_of(amax)));
}

TC_DEVICE void taps_run(const toeplitz_arguments *pass) {
    uint8_t *table = pass->table + tc_block() * pass->table_steps[0];
    const uint32_t exponent = (uint32_t)taps_exponent(pass);
    const fft_factors scale = fft_split_power((int32_t)exponent);
    if (tc_thread() == 0)
        tc_global_store(table, &exponent, 1);
    const uint32_t vectors = TOEPLITZ_ROW_VECTORS(pass->steps);
    for (uint32_t at = tc_thread(); at < pass->tap_rows * vectors; at += TOEPLITZ_THREADS) {
        uint32_t words[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const int32_t column =
                (int32_t)(at % vectors - pass->delay) - TOEPLITZ_CENTRE + i % 2 * 8 - i / 2 * 2;
            words[i] = tc_pack(toeplitz_tap(pass, tc_block(), at / vectors, column) * scale.first *
                                   scale.second,
                               toeplitz_tap(pass, tc_block(), at / vectors, column + 1) *
                                   scale.first * scale.second);
        }
        tc_global_store(table + (16 + 16 * at), words, 4);
    }
}

TC_KERNEL(fft_toeplitz_taps, taps_run, toeplitz_arguments, TOEPLITZ_THREADS, 1)

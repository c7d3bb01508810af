// Makes the matrices G of a channel's pair of frequencies; see arguments.h. A thread has a column
// of the taps, which are scaled so that their magnitudes sum to less than 2^15.
#include "fft/kernels/toeplitz/taps.h"

enum { WARPS = HYBRID_TAPS_THREADS / 32 };

// Gives every thread each warp's value.
TC_DEVICE void share(uint32_t mailbox, float own, float values[WARPS]) {
    tc_shared_store_if(tc_thread() % 32 == 0, mailbox + tc_thread() / 32 * 4, tc_bits_of(own));
    tc_block_sync();
    uint32_t words[WARPS];
    tc_shared_load(words, mailbox, WARPS);
    TC_UNROLL
    for (int i = 0; i < WARPS; i++)
        values[i] = tc_float_of(words[i]);
}

TC_DEVICE void taps_run(const toeplitz_arguments *pass) {
    const uint32_t channel = tc_block() / HYBRID_PAIRS, k = tc_block() % HYBRID_PAIRS;
    const int32_t column = (int32_t)(tc_thread() - pass->delay) - HYBRID_CENTRE;
    float amax = 0, all[WARPS];
    for (uint32_t row = 0; row < pass->tap_rows; row++)
        amax = fmaxf(amax, fabsf(toeplitz_tap(pass, channel, row, column)));
    share(0, tc_float_of(tc_warp_max(tc_bits_of(amax))), all);
    const int32_t first =
        fft_exponent_for(tc_bits_of(fmaxf(fmaxf(all[0], all[1]), fmaxf(all[2], all[3]))));
    const fft_factors scale = fft_split_power(first);

    const uint32_t step = (2 * k + 1) * (0x80000000U / HYBRID_HEIGHT);
    fft_complex sums[2] = {{0, 0}, {0, 0}};
    float norm = 0;
    for (uint32_t row = 0; row < pass->tap_rows; row++) {
        const float tap = toeplitz_tap(pass, channel, row, column) * scale.first * scale.second;
        const fft_complex term = fft_scaled(fft_root(row * step, 1), tap);
        norm += fabsf(tap);
        sums[0].re += term.re;
        sums[0].im += term.im;
        sums[1].re += row % 2 ? -term.re : term.re;
        sums[1].im += row % 2 ? -term.im : term.im;
    }
    TC_UNROLL
    for (uint32_t lanes = 1; lanes < 32; lanes *= 2)
        norm += tc_float_of(tc_shuffle(tc_bits_of(norm), lanes));
    share(4 * WARPS, norm, all);
    const int32_t second =
        fft_clamped(fft_exponent_for(tc_bits_of(all[0] + all[1] + all[2] + all[3])), 126);

    uint8_t *table = pass->table + channel * pass->table_steps[0];
    const uint32_t exponent = (uint32_t)(first + second);
    if (k == 0 && tc_thread() == 0)
        tc_global_store(table, &exponent, 1);
    const uint32_t place = 8 * WARPS + 8 * tc_thread();
    const uint32_t own[2] = {fft_pack(fft_scaled(sums[0], fft_power_of_two(second))),
                             fft_pack(fft_scaled(sums[1], fft_power_of_two(second)))};
    tc_shared_store(place, own, 2);
    tc_block_sync();
    if (tc_thread() + 1 >= HYBRID_ENTRIES(pass->steps))
        return;
    uint32_t next[2];
    tc_shared_load(next, place + 8, 2);
    TC_UNROLL
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t entry[2] = {tc_join_halves(own[i], next[i], 0),
                                   tc_join_halves(own[i], next[i], 1)};
        tc_global_store(
            table + (16 + 8 * ((2 * k + i) * HYBRID_ENTRIES(pass->steps) + tc_thread())), entry, 2);
    }
}

TC_KERNEL(fft_hybrid_taps, taps_run, toeplitz_arguments, HYBRID_TAPS_THREADS, 1)

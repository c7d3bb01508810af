// Turns a channel's taps into its table of floats. A thread has a channel.
#include "fft/kernels/short_rows/taps.h"

TC_DEVICE void taps_run(const tiny_arguments *pass) {
    const short_arguments *filter = &pass->filter;
    const uint32_t channel = tc_block() * SHORT_THREADS + tc_thread();
    if (channel >= pass->channels)
        return;
    const uint8_t *taps = filter->sides->data + channel * filter->sides->channel_step;
    const int32_t exponent = fft_exponent_for(short_taps_amax(filter, taps, 0, 1));
    const fft_factors scale = fft_split_power(exponent);
    uint8_t *table = filter->tables + (size_t)16 * channel;
    uint32_t words[TINY_NUMBERS] = {(uint32_t)exponent, 0, 0, 0};
    tc_global_store(table, words, TINY_NUMBERS);
    TC_ROLLED
    for (uint32_t j = 0; j <= filter->diagonals; j++) {
        const int32_t first =
            -(filter->first_diagonal + (int32_t)j) * (TINY_NUMBERS >> filter->is_complex);
        TC_UNROLL
        for (uint32_t i = 0; i < TINY_NUMBERS; i++) {
            const int32_t d = first + (int32_t)(i >> filter->is_complex);
            words[i] = tc_bits_of(short_entry(filter, taps, d, i & filter->is_complex) *
                                  scale.first * scale.second);
        }
        table += pass->plane_bytes;
        tc_global_store(table, words, TINY_NUMBERS);
    }
}

TC_KERNEL(fft_tiny_taps, taps_run, tiny_arguments, SHORT_THREADS, 16)

// Turns a channel's taps into its Toeplitz matrix, at the top of FP16's range. A warp has a
// channel.
#include "fft/kernels/short_rows/banded_product.h"
#include "fft/kernels/short_rows/taps.h"

// For the data's word q further on than the result's: c[-q], or c[-2 q] and c[-2 q - 1].
TC_DEVICE fft_complex entries(const short_arguments *pass, const uint8_t *taps, int32_t q) {
    const int32_t d = pass->is_complex ? -q : -2 * q;
    const fft_complex pair = {
        short_entry(pass, taps, d, 0),
        short_entry(pass, taps, pass->is_complex ? d : d - 1, pass->is_complex)};
    return pair;
}

TC_DEVICE void taps_run(const short_arguments *pass) {
    const uint32_t channel = tc_block() * SHORT_WARPS + tc_warp();
    if (channel >= pass->warps)
        return;
    const uint8_t *taps = pass->sides->data + channel * pass->sides->channel_step;
    if (tc_thread() % 32 == 0)
        tc_prefetch_l2(taps + pass->rows_lead);
    const uint32_t words = BANDED_RUN_WORDS(pass->diagonals);
    const int32_t first = BANDED_WORDS * pass->first_diagonal - BANDED_CENTRE;
    const uint32_t exponent =
        (uint32_t)fft_exponent_for(tc_warp_max(short_taps_amax(pass, taps, tc_thread() % 32, 32)));
    const fft_factors scale = fft_split_power((int32_t)exponent);
    uint8_t *table = pass->tables + (uint64_t)channel * SHORT_TABLE_BYTES(pass->diagonals);
    if (tc_thread() % 32 == 0)
        tc_global_store(table, &exponent, 1);
    TC_ROLLED
    for (uint32_t i = tc_thread() % 32; i < words; i += 32) {
        const int32_t q = first + (int32_t)i;
        const fft_complex low =
            fft_scaled(fft_scaled(entries(pass, taps, q), scale.first), scale.second);
        if (pass->is_complex) {
            banded_write_complex(table + 16, pass->diagonals, i, low);
        } else {
            const fft_complex high = {
                short_entry(pass, taps, 1 - 2 * q, 0) * scale.first * scale.second, low.re};
            banded_write(table + 16, pass->diagonals, i, low, high);
        }
    }
}

TC_KERNEL(fft_short_taps, taps_run, short_arguments, SHORT_THREADS, 16)

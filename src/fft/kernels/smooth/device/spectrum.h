// A filter's spectrum: one pass leaves it as it lies in the tile, and another multiplies by it.
// Its moduli are below 1, and its header holds the exponent that restores them.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_SPECTRUM_H
#define FFT_KERNELS_SMOOTH_DEVICE_SPECTRUM_H

#include "fft/kernels/smooth/device/sweeps.h"

// Starts with a barrier.
TC_DEVICE void mix_apply_spectrum(const mix_pass *pass, const mix_tile *tile) {
    tc_block_sync();
    MIX_FOR_EACH_SIDE(side, pass, tile->sides) {
        mix_multiply(pass, mix_side_spectrum(pass, tile, side) + MIX_SPECTRUM_HEADER_BYTES,
                     side * pass->side_bytes, pass->side_bytes, MIX_NOTHING_ELSE, 0);
    }
}

TC_DEVICE void mix_gather_spectrum(const mix_pass *pass, uint32_t side, uint32_t at,
                                   uint32_t words[4]) {
    const uint32_t origin = side * pass->side_bytes;
    if (!pass->spectrum_places) {
        tc_shared_load(words, origin + at, 4);
        return;
    }
    uint32_t places[2];
    tc_global_read(places, pass->tables + (pass->spectrum_places + at / 2), 8);
    TC_UNROLL
    for (int i = 0; i < 4; i++)
        words[i] = mix_shared_word(origin + 4 * (places[i / 2] >> i % 2 * 16 & 0xffffU));
}

// Starts with a barrier.
TC_DEVICE void mix_store_spectrum(const mix_pass *pass, const mix_tile *tile) {
    enum { BELOW_ONE = -16 }; // parts below 2^15 become less than a half
    tc_block_sync();
    mix_survey_tile(pass, MIX_SPECTRUM_PEAK, pass->side_bytes);
    tc_block_sync();
    MIX_FOR_EACH_SIDE(side, pass, tile->sides) {
        uint8_t *header = mix_side_spectrum(pass, tile, side);
        const int32_t lift = mix_clamped(mix_lift(pass, side, MIX_SPECTRUM_PEAK) + BELOW_ONE, 126);
        const uint32_t exponent = (uint32_t)(-lift - mix_lift(pass, side, MIX_PEAK));
        if (mix_sweep_lane(pass) == 0)
            tc_global_store(header, &exponent, 1);
        TC_ROLLED
        for (uint32_t at = 16 * mix_sweep_lane(pass); at < pass->spectrum_bytes;
             at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            mix_gather_spectrum(pass, side, at, words);
            TC_UNROLL
            for (int j = 0; j < 4; j++)
                words[j] = fft_pack(fft_scaled(fft_unpack(words[j]), mix_power_of_two(lift)));
            tc_global_store(header + MIX_SPECTRUM_HEADER_BYTES + at, words, 4);
        }
    }
}

#endif

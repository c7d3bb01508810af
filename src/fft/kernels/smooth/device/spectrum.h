// A filter's spectrum: one pass leaves it as it lies in the tile, and another multiplies by it.
// Its moduli are below 1, and its header holds the exponent that restores them.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_SPECTRUM_H
#define FFT_KERNELS_SMOOTH_DEVICE_SPECTRUM_H

#include "fft/kernels/smooth/device/sweeps.h"

// Starts with a barrier.
TC_DEVICE void smooth_apply_spectrum(const smooth_arguments *pass, const smooth_tile *tile) {
    tc_block_sync();
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile->transforms) {
        smooth_multiply(
            pass, smooth_spectrum_of(pass, tile, transform) + SMOOTH_SPECTRUM_HEADER_BYTES,
            transform * pass->transform_bytes, pass->transform_bytes, SMOOTH_NOTHING_ELSE, 0);
    }
}

TC_DEVICE void smooth_gather_spectrum(const smooth_arguments *pass, uint32_t transform, uint32_t at,
                                      uint32_t words[4]) {
    const uint32_t origin = transform * pass->transform_bytes;
    if (!pass->spectrum_places) {
        tc_shared_load(words, origin + at, 4);
        return;
    }
    uint32_t places[2];
    tc_global_read(places, pass->tables + (pass->spectrum_places + at / 2), 8);
    TC_UNROLL
    for (int i = 0; i < 4; i++)
        words[i] = smooth_shared_word(origin + 4 * (places[i / 2] >> i % 2 * 16 & 0xffffU));
}

// Starts with a barrier.
TC_DEVICE void smooth_store_spectrum(const smooth_arguments *pass, const smooth_tile *tile) {
    enum { BELOW_ONE = -16 }; // parts below 2^15 become less than a half
    tc_block_sync();
    smooth_tile_amax(pass, SMOOTH_SPECTRUM_AMAX, pass->transform_bytes);
    tc_block_sync();
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile->transforms) {
        uint8_t *header = smooth_spectrum_of(pass, tile, transform);
        const int32_t exponent =
            fft_clamped(smooth_exponent(pass, transform, SMOOTH_SPECTRUM_AMAX) + BELOW_ONE, 126);
        const uint32_t restoring =
            (uint32_t)(-exponent - smooth_exponent(pass, transform, SMOOTH_AMAX));
        if (smooth_sweep_lane(pass) == 0)
            tc_global_store(header, &restoring, 1);
        TC_ROLLED
        for (uint32_t at = 16 * smooth_sweep_lane(pass); at < pass->spectrum_bytes;
             at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            smooth_gather_spectrum(pass, transform, at, words);
            TC_UNROLL
            for (int j = 0; j < 4; j++)
                words[j] = fft_pack(fft_scaled(fft_unpack(words[j]), fft_power_of_two(exponent)));
            tc_global_store(header + SMOOTH_SPECTRUM_HEADER_BYTES + at, words, 4);
        }
    }
}

#endif

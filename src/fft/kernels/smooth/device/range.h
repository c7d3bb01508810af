// Keeps each transform of a tile in FP16's range with a power of two of its own. A table in shared
// memory has a few words for each transform.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_RANGE_H
#define FFT_KERNELS_SMOOTH_DEVICE_RANGE_H

#include "fft/kernels/smooth/device/tile.h"

TC_DEVICE uint32_t smooth_scale_word(const smooth_arguments *pass, uint32_t transform,
                                     uint32_t which) {
    return pass->scale_table + transform * SMOOTH_SCALE_BYTES + which;
}

TC_DEVICE float smooth_scale_float(const smooth_arguments *pass, uint32_t transform,
                                   uint32_t which) {
    return tc_float_of(smooth_shared_word(smooth_scale_word(pass, transform, which)));
}

// The pass's whole factor on a result that has yet to gain the exponent `more`.
TC_DEVICE float smooth_clamped_gain(const smooth_arguments *pass, int32_t more) {
    return pass->gain * fft_power_of_two(fft_clamped(pass->exponent + more, 110));
}

// The exponent that brings an amax into [2^14, 2^15).
TC_DEVICE int32_t smooth_exponent(const smooth_arguments *pass, uint32_t transform,
                                  uint32_t which) {
    return fft_exponent_for(smooth_shared_word(smooth_scale_word(pass, transform, which)));
}

// FP16 that is copied to the tile gets its exponent from the last forward stage. With an amax below
// a quarter it would lose precision before that, so it gets this much at once.
TC_DEVICE int32_t smooth_early_exponent(int32_t exponent) {
    return exponent > 16 ? 15 : 0;
}

TC_DEVICE fft_factors smooth_input_factors(const smooth_arguments *pass, uint32_t transform) {
    return fft_split_power(pass->amax_source == SMOOTH_AMAX_OF_TILE
                               ? 0
                               : smooth_exponent(pass, transform, SMOOTH_AMAX));
}

TC_DEVICE fft_factors smooth_output_factors(const smooth_arguments *pass, uint32_t transform) {
    uint32_t words[2];
    tc_shared_load(words, smooth_scale_word(pass, transform, SMOOTH_OUTPUT_PARTS), 2);
    fft_factors factors = {tc_float_of(words[0]), tc_float_of(words[1])};
    return factors;
}

// For the amax of numbers that have not been through the window: max |x w| <= max |x| max |w|.
TC_DEVICE float smooth_windowed_amax(const smooth_arguments *pass, float amax) {
    return pass->window_amax ? amax * tc_float_of(fft_read(pass->window_amax, 4)) : amax;
}

// A NaN's bits would win.
TC_DEVICE void smooth_raise_amax(const smooth_arguments *pass, uint32_t transform, uint32_t which,
                                 float amax) {
    tc_shared_atomic_max(smooth_scale_word(pass, transform, which), tc_bits_of(fmaxf(amax, 0)));
}

TC_DEVICE uint8_t *smooth_spectrum_of(const smooth_arguments *pass, const smooth_tile *tile,
                                      uint32_t transform) {
    return tile->spectrum + transform * pass->loops[0].filter_step;
}

TC_DEVICE void smooth_reset_scales(const smooth_arguments *pass, const smooth_tile *tile) {
    // An integer's power of two is one float, which its offset must not take past FP32's range.
    const float least =
        pass->amax ? fmaxf(smooth_windowed_amax(pass, tc_float_of(pass->amax)), 0x1p-96F) : 0;
    TC_ROLLED
    for (uint32_t transform = tc_thread(); transform < pass->transforms;
         transform += pass->threads) {
        uint32_t words[4] = {tc_bits_of(least), 0, tc_bits_of(1), 0};
        if (pass->filter_stage && transform < tile->transforms)
            words[3] = fft_read(smooth_spectrum_of(pass, tile, transform), 4);
        tc_shared_store(smooth_scale_word(pass, transform, SMOOTH_AMAX), words, 4);
    }
}

// Works out each transform's scale factors, once its amax is known.
TC_DEVICE void smooth_settle_scales(const smooth_arguments *pass) {
    TC_ROLLED
    for (uint32_t transform = tc_thread(); transform < pass->transforms;
         transform += pass->threads) {
        const int32_t exponent = smooth_exponent(pass, transform, SMOOTH_AMAX);
        const int32_t more = (int32_t)smooth_shared_word(
                                 smooth_scale_word(pass, transform, SMOOTH_FILTER_EXPONENT)) -
                             exponent;
        const fft_factors parts = fft_split_power(pass->exponent + more);
        const uint32_t words[4] = {
            tc_bits_of(parts.first * pass->gain), tc_bits_of(parts.second),
            tc_bits_of(smooth_clamped_gain(pass, more)),
            tc_bits_of(fft_power_of_two(pass->amax_source == SMOOTH_AMAX_OF_TILE
                                            ? exponent - smooth_early_exponent(exponent)
                                            : 0))};
        tc_shared_store(smooth_scale_word(pass, transform, SMOOTH_OUTPUT_PARTS), words, 4);
    }
}

#endif

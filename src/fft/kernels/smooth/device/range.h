// Keeps each transform of a tile in FP16's range with a power of two of its own. A table in shared
// memory has a few words for each side.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_RANGE_H
#define FFT_KERNELS_SMOOTH_DEVICE_RANGE_H

#include "fft/kernels/smooth/device/tile.h"

TC_DEVICE uint32_t mix_side_word(const mix_pass *pass, uint32_t side, uint32_t which) {
    return pass->side_table + side * MIX_SIDE_BYTES + which;
}

TC_DEVICE float mix_side_float(const mix_pass *pass, uint32_t side, uint32_t which) {
    return tc_float_of(mix_shared_word(mix_side_word(pass, side, which)));
}

TC_DEVICE int32_t mix_clamped(int32_t value, int32_t limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

TC_DEVICE float mix_power_of_two(int32_t exponent) {
    return tc_float_of((uint32_t)(exponent + 127) << 23);
}

typedef struct {
    float first, second;
} mix_factors;

// Past 2^252 either way, every result is infinite or zero.
TC_DEVICE mix_factors mix_split_power(int32_t exponent) {
    int32_t clamped = mix_clamped(exponent, 252);
    mix_factors factors = {mix_power_of_two(clamped / 2), mix_power_of_two(clamped - clamped / 2)};
    return factors;
}

// The pass's whole factor on a result that has yet to gain the exponent `more`.
TC_DEVICE float mix_clamped_gain(const mix_pass *pass, int32_t more) {
    return pass->gain * mix_power_of_two(mix_clamped(pass->exponent + more, 110));
}

// The exponent that brings a peak into [2^14, 2^15).
TC_DEVICE int32_t mix_lift(const mix_pass *pass, uint32_t side, uint32_t which) {
    return (MIX_UNIT_PEAK >> 23) -
           (int32_t)(mix_shared_word(mix_side_word(pass, side, which)) >> 23);
}

// FP16 in the tile is lifted by the last forward stage. A peak below a quarter would lose digits
// before that, and takes this much of its lift at once.
TC_DEVICE int32_t mix_early_lift(int32_t lift) {
    return lift > 16 ? 15 : 0;
}

TC_DEVICE mix_factors mix_input_factors(const mix_pass *pass, uint32_t side) {
    return mix_split_power(pass->survey == MIX_SURVEY_TILE ? 0 : mix_lift(pass, side, MIX_PEAK));
}

TC_DEVICE mix_factors mix_output_factors(const mix_pass *pass, uint32_t side) {
    uint32_t words[2];
    tc_shared_load(words, mix_side_word(pass, side, MIX_OUTPUT_PARTS), 2);
    mix_factors factors = {tc_float_of(words[0]), tc_float_of(words[1])};
    return factors;
}

// For the peak of numbers that have not been through the window: max |x w| <= max |x| max |w|.
TC_DEVICE float mix_windowed_peak(const mix_pass *pass, float peak) {
    return pass->window_peak ? peak * tc_float_of(mix_read(pass->window_peak, 4)) : peak;
}

// A NaN's bits would win.
TC_DEVICE void mix_raise_peak(const mix_pass *pass, uint32_t side, uint32_t which, float peak) {
    tc_shared_raise(mix_side_word(pass, side, which), tc_bits_of(fmaxf(peak, 0)));
}

TC_DEVICE uint8_t *mix_side_spectrum(const mix_pass *pass, const mix_tile *tile, uint32_t side) {
    return tile->spectrum + side * pass->loops[0].filter_step;
}

TC_DEVICE void mix_reset_sides(const mix_pass *pass, const mix_tile *tile) {
    // An integer's lift is one float, which its offset must not take past FP32's range.
    const float least =
        pass->peak ? fmaxf(mix_windowed_peak(pass, tc_float_of(pass->peak)), 0x1p-96F) : 0;
    TC_ROLLED
    for (uint32_t side = tc_thread(); side < pass->sides; side += pass->threads) {
        uint32_t words[4] = {tc_bits_of(least), 0, tc_bits_of(1), 0};
        if (pass->filter_stage && side < tile->sides)
            words[3] = mix_read(mix_side_spectrum(pass, tile, side), 4);
        tc_shared_store(mix_side_word(pass, side, MIX_PEAK), words, 4);
    }
}

// Works out each side's factors, once its peak is known.
TC_DEVICE void mix_settle_sides(const mix_pass *pass) {
    TC_ROLLED
    for (uint32_t side = tc_thread(); side < pass->sides; side += pass->threads) {
        const int32_t lift = mix_lift(pass, side, MIX_PEAK);
        const int32_t more =
            (int32_t)mix_shared_word(mix_side_word(pass, side, MIX_FILTER_EXPONENT)) - lift;
        const mix_factors parts = mix_split_power(pass->exponent + more);
        const uint32_t words[4] = {tc_bits_of(parts.first * pass->gain), tc_bits_of(parts.second),
                                   tc_bits_of(mix_clamped_gain(pass, more)),
                                   tc_bits_of(mix_power_of_two(pass->survey == MIX_SURVEY_TILE
                                                                   ? lift - mix_early_lift(lift)
                                                                   : 0))};
        tc_shared_store(mix_side_word(pass, side, MIX_OUTPUT_PARTS), words, 4);
    }
}

#endif

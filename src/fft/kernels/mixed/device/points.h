// What happens to a point between memory and its place.
#ifndef FFT_KERNELS_MIXED_DEVICE_POINTS_H
#define FFT_KERNELS_MIXED_DEVICE_POINTS_H

#include "fft/kernels/mixed/device/sweeps.h"

// What a walk's loop is compiled for. Every field is a constant.
typedef struct {
    fft_io io;
    mixed_level level;
    mixed_move move;
    int width; // of a unit
    int bytes; // of a number in memory
} mixed_way;

TC_DEVICE bool mixed_has_parts(mixed_way way) {
    return way.move == MIXED_IN_PARTS || way.move == MIXED_CONVERTED_PARTS;
}

// `turns` is v / period, in units of 2^-32.
TC_DEVICE uint32_t mixed_twiddled(uint32_t word, uint32_t slot, uint32_t turns, float sign) {
    const uint32_t u = slot >> MIXED_U_SHIFT & (MIXED_U_COUNT - 1);
    return fft_pack(fft_product(fft_unpack(word), fft_root(u * turns, sign)));
}

// The mean of a point and its image's conjugate. Imaginary parts that are opposite cancel, even if
// they are not numbers.
TC_DEVICE uint32_t mixed_hermitian_part(uint32_t own, uint32_t conjugate, fft_format format) {
    const fft_complex a = fft_scaled(mixed_decoded(own, format), 0.5F);
    const fft_complex b = mixed_decoded(conjugate, format);
    const bool cancel = (own ^ conjugate) >> 16 == MIXED_CONJUGATED >> 16;
    const fft_complex mean = {b.re * 0.5F + a.re, cancel ? 0 : b.im * 0.5F + a.im};
    return format == FFT_BF16 ? tc_pack_bf16(mean.re, mean.im) : fft_pack(mean);
}

// Conjugates `count` units, and takes the means that their slots ask for. `count` is a constant.
TC_DEVICE void mixed_amend(const mixed_arguments *pass, uint32_t words[MIXED_BURST][4],
                           const uint32_t slots[MIXED_BURST], int count, mixed_way way) {
    uint32_t any = 0;
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        any |= slots[i];
        TC_UNROLL
        for (int j = 0; j < way.width; j++)
            words[i][j] ^= slots[i] & MIXED_CONJUGATED;
    }
    if (!(any & MIXED_MARKED))
        return;
    const bool is_bf16 = way.level == MIXED_MAPPED && pass->sides->format == FFT_BF16;
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        if (!(slots[i] & MIXED_MARKED))
            continue;
        uint32_t own[4];
        tc_shared_load(own, slots[i] & MIXED_PLACE, way.width);
        TC_UNROLL
        for (int j = 0; j < way.width; j++)
            words[i][j] = is_bf16 ? mixed_hermitian_part(own[j], words[i][j], FFT_BF16)
                                  : mixed_hermitian_part(own[j], words[i][j], FFT_FP16);
    }
}

// Whether memory has that part of a word.
TC_DEVICE bool mixed_has_part(const mixed_arguments *pass, uint32_t slot, int part, mixed_way way) {
    return (way.move == MIXED_CONVERTED_PARTS && !pass->sides[way.io].is_real) ||
           !(slot & (part                        ? MIXED_NO_SECOND
                     : way.level == MIXED_MAPPED ? MIXED_NO_FIRST
                                                 : 0));
}

// The low or the high halves of two words.
TC_DEVICE uint32_t mixed_halves(uint32_t a, uint32_t b, int high) {
    return high ? a >> 16 | (b & 0xffff0000U) : (a & 0xffffU) | b << 16;
}

// Number `index` of some integers that lie as in memory.
TC_DEVICE float mixed_integer(const mixed_options *options, const uint32_t *raw, int index,
                              int bytes) {
    const uint32_t word = raw[index * bytes / 4] ^ options->sign_bits;
    return tc_float_of_part(word, index * bytes % 4 * 8, 8 * bytes, false) * options->unit +
           options->bias;
}

// Turns what a unit has read into its words. Of parts, the second starts at raw[2].
TC_DEVICE void mixed_join(const mixed_arguments *pass, uint32_t raw[4], uint32_t slot,
                          mixed_way way) {
    const bool has_parts = mixed_has_parts(way);
    const bool has_integers =
        way.move == MIXED_CONVERTED ||
        (way.move == MIXED_CONVERTED_PARTS && (way.bytes == 1 || pass->sides->format == FFT_INT16));
    uint32_t words[4];
    TC_UNROLL
    for (int i = 0; i < way.width; i++) {
        fft_complex value = {mixed_integer(&pass->options, raw, has_parts ? i : 2 * i, way.bytes),
                             mixed_integer(&pass->options, has_parts ? &raw[2] : raw,
                                           has_parts ? i : 2 * i + 1, way.bytes)};
        value.re = !has_parts || mixed_has_part(pass, slot, 0, way) ? value.re : 0;
        value.im = !has_parts || mixed_has_part(pass, slot, 1, way) ? value.im : 0;
        words[i] = has_integers ? fft_pack(value) : mixed_halves(raw[i / 2], raw[2 + i / 2], i % 2);
    }
    TC_UNROLL
    for (int i = 0; i < way.width; i++)
        raw[i] = words[i];
}

TC_DEVICE void mixed_write_part(uint8_t *to, const uint32_t words[4], int high, int width) {
    uint32_t part[2];
    TC_UNROLL
    for (int i = 0; i < width / 2; i++)
        part[i] = mixed_halves(words[2 * i], words[2 * i + 1], high);
    if (width == 1)
        tc_global_store_half(to, words[0] >> 16 * high);
    else
        tc_global_store(to, part, width / 2);
}

// FP32 results have no sweep.
TC_DEVICE fft_complex mixed_widened(const mixed_arguments *pass, uint32_t word, uint32_t slot) {
    const fft_factors factors = mixed_factors_at(pass, slot & MIXED_PLACE);
    return fft_scaled(fft_scaled(fft_unpack(word), factors.first), factors.second);
}

#endif

// What happens to a point between memory and its place.
#ifndef FFT_KERNELS_MIXED_DEVICE_POINTS_H
#define FFT_KERNELS_MIXED_DEVICE_POINTS_H

#include "fft/kernels/mixed/device/sweeps.h"

// What a walk's loop is compiled for. Every field is a constant.
typedef struct {
    fft_io io;
    mixed_level level;
    mixed_move move;
    int width;  // of a unit, in points
    int bytes;  // of a number in memory
    bool mends; // it follows a load's copies
} mixed_way;

TC_DEVICE bool mixed_has_parts(mixed_way way) {
    return way.move == MIXED_IN_PARTS || way.move == MIXED_CONVERTED_PARTS;
}

// The mean of a point and its image's conjugate. Imaginary parts that are opposite cancel, even if
// they are not numbers.
TC_DEVICE uint32_t mixed_hermitian_part(uint32_t own, uint32_t conjugate, fft_format format) {
    const fft_format held = format == FFT_BF16 ? FFT_BF16 : FFT_FP16;
    const fft_complex a = fft_scaled(mixed_decoded(own, held), 0.5F);
    const fft_complex b = mixed_decoded(conjugate, held);
    const bool cancel = (own ^ conjugate) >> 16 == MIXED_CONJUGATED >> 16;
    const fft_complex mean = {b.re * 0.5F + a.re, cancel ? 0 : b.im * 0.5F + a.im};
    return format == FFT_BF16 ? tc_pack_bf16(mean.re, mean.im) : fft_pack(mean);
}

// A load's barrier also waits for the copies that earlier walks have started.
TC_DEVICE void mixed_wait(bool waits, fft_io io) {
    if (waits && io == FFT_INPUT)
        tc_cp_async_wait();
    if (waits)
        tc_block_sync();
}

// Whether memory has that part of a word.
TC_DEVICE bool mixed_has_part(const mixed_arguments *pass, uint32_t slot, int part, mixed_way way) {
    return (way.move == MIXED_CONVERTED_PARTS && !pass->sides[way.io].is_real) ||
           !(slot & (part                        ? MIXED_NO_SECOND
                     : way.level == MIXED_MAPPED ? MIXED_NO_FIRST
                                                 : 0));
}

// Number `index` of some integers that lie as in memory.
TC_DEVICE float mixed_integer(const mixed_options *options, const uint32_t *raw, int index,
                              int bytes) {
    const uint32_t word = raw[index * bytes / 4] ^ options->sign_bits;
    return tc_float_of_part(word, index * bytes % 4 * 8, 8 * bytes, false) * options->unit +
           options->bias;
}

// Turns what a unit has read into its words. Of parts, the second starts at raw[2].
TC_DEVICE void mixed_join(const mixed_arguments *pass, uint32_t raw[4], mixed_way way) {
    const bool has_parts = mixed_has_parts(way);
    const bool has_integers =
        way.move == MIXED_CONVERTED ||
        (way.move == MIXED_CONVERTED_PARTS && (way.bytes == 1 || pass->sides->format == FFT_INT16));
    uint32_t words[4];
    TC_UNROLL
    for (int i = 0; i < way.width; i++) {
        const fft_complex value = {
            mixed_integer(&pass->options, raw, has_parts ? i : 2 * i, way.bytes),
            mixed_integer(&pass->options, has_parts ? &raw[2] : raw, has_parts ? i : 2 * i + 1,
                          way.bytes)};
        words[i] =
            has_integers ? fft_pack(value) : tc_join_halves(raw[i / 2], raw[2 + i / 2], i % 2);
    }
    TC_UNROLL
    for (int i = 0; i < way.width; i++)
        raw[i] = words[i];
}

TC_DEVICE void mixed_write_part(uint8_t *to, const uint32_t words[4], int high, int width) {
    uint32_t part[2];
    TC_UNROLL
    for (int i = 0; i < width / 2; i++)
        part[i] = tc_join_halves(words[2 * i], words[2 * i + 1], high);
    if (width == 1)
        tc_global_store_half(to, words[0] >> 16 * high);
    else
        tc_global_store(to, part, width / 2);
}

// FP32 results have no sweep.
TC_DEVICE fft_complex mixed_widened(const mixed_arguments *pass, uint32_t word, uint32_t place) {
    const fft_factors factors = mixed_factors_at(pass, place);
    return fft_scaled(fft_scaled(fft_unpack(word), factors.first), factors.second);
}

#endif

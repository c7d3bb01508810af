// What happens to a point between memory and its place. `width`, of a unit, is a constant.
#ifndef FFT_KERNELS_PLAIN_DEVICE_POINTS_H
#define FFT_KERNELS_PLAIN_DEVICE_POINTS_H

#include "fft/kernels/plain/device/tile.h"
#include "fft/kernels/smooth/device/halves.h"

// `turns` is v / period, in units of 2^-32.
TC_DEVICE uint32_t plain_twiddled(uint32_t word, uint32_t slot, uint32_t turns, float sign) {
    const uint32_t u = slot >> PLAIN_U_SHIFT & (PLAIN_U_COUNT - 1);
    return fft_pack(fft_product(fft_unpack(word), fft_root(u * turns, sign)));
}

// The mean of a point and its image's conjugate. Imaginary parts that are opposite cancel, even if
// they are not numbers.
TC_DEVICE uint32_t plain_hermitian_part(uint32_t own, uint32_t conjugate) {
    const fft_complex a = fft_unpack(own);
    const fft_complex b = fft_unpack(conjugate);
    const bool cancel = (own ^ conjugate) >> 16 == PLAIN_CONJUGATED >> 16;
    return tc_pack((a.re + b.re) * 0.5F, cancel ? 0 : (a.im + b.im) * 0.5F);
}

// Conjugates `count` units, and takes the means that their slots ask for. `count` is a constant.
TC_DEVICE void plain_amend(uint32_t words[PLAIN_BURST][4], const uint32_t slots[PLAIN_BURST],
                           int count, int width) {
    uint32_t any = 0;
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        any |= slots[i];
        TC_UNROLL
        for (int j = 0; j < width; j++)
            words[i][j] ^= slots[i] & PLAIN_CONJUGATED;
    }
    if (!(any & PLAIN_MARKED))
        return;
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        if (!(slots[i] & PLAIN_MARKED))
            continue;
        uint32_t own[4];
        tc_shared_load(own, slots[i] & PLAIN_PLACE, width);
        TC_UNROLL
        for (int j = 0; j < width; j++)
            words[i][j] = plain_hermitian_part(own[j], words[i][j]);
    }
}

// The first halves of the unit's words go to parts[0] and on, and the second ones to parts[2].
TC_DEVICE void plain_read_parts(uint32_t parts[4], const uint8_t *from, const uint8_t *second,
                                uint32_t slot, int width) {
    tc_global_read(parts, from, 2 * width);
    parts[2] = parts[3] = 0;
    if (!(slot & PLAIN_ALONE))
        tc_global_read(&parts[2], second, 2 * width);
}

// The low or the high halves of two words.
TC_DEVICE uint32_t plain_halves(uint32_t a, uint32_t b, int high) {
    return high ? a >> 16 | (b & 0xffff0000U) : (a & 0xffffU) | b << 16;
}

TC_DEVICE void plain_put_parts(const uint32_t parts[4], uint32_t slot, int width) {
    uint32_t words[4];
    TC_UNROLL
    for (int i = 0; i < width; i++)
        words[i] = plain_halves(parts[i / 2], parts[2 + i / 2], i % 2);
    tc_shared_store(slot & PLAIN_PLACE, words, width);
}

TC_DEVICE void plain_write_part(uint8_t *to, const uint32_t words[4], int high, int width) {
    uint32_t part[2];
    TC_UNROLL
    for (int i = 0; i < width / 2; i++)
        part[i] = plain_halves(words[2 * i], words[2 * i + 1], high);
    if (width == 1)
        tc_global_store_half(to, words[0] >> 16 * high);
    else
        tc_global_store(to, part, width / 2);
}

#endif

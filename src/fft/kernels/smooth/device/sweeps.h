// Work on whole vectors of the tile, as they lie there. The threads go over it in groups, a
// transform at a time.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_SWEEPS_H
#define FFT_KERNELS_SMOOTH_DEVICE_SWEEPS_H

#include "fft/kernels/smooth/device/halves.h"
#include "fft/kernels/smooth/device/range.h"

#define SMOOTH_FOR_EACH_TRANSFORM(transform, pass, count)                             \
    TC_ROLLED                                                                         \
    for (uint32_t transform = tc_thread() >> (pass)->sweep_bits; transform < (count); \
         transform += (pass)->threads >> (pass)->sweep_bits)

TC_DEVICE uint32_t smooth_sweep_lane(const smooth_arguments *pass) {
    return tc_thread() & ((1U << pass->sweep_bits) - 1);
}

TC_DEVICE void smooth_clear(const smooth_arguments *pass, uint32_t first) {
    const uint32_t zeros[4] = {0, 0, 0, 0};
    const uint32_t end = first + pass->tile_bytes;
    uint32_t at = first + 32 * tc_thread() - tc_thread() % 32 * 16;
    TC_ROLLED
    for (; at + 512 < end; at += 32 * pass->threads) {
        tc_shared_store(at, zeros, 4);
        tc_shared_store(at + 512, zeros, 4);
    }
    if (at < end)
        tc_shared_store(at, zeros, 4);
}

// Raises the word `which` of each transform to the amax of its first `bytes`.
TC_DEVICE void smooth_tile_amax(const smooth_arguments *pass, uint32_t which, uint32_t bytes) {
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, pass->transforms) {
        const uint32_t origin = transform * pass->transform_bytes;
        uint32_t amax = 0;
        for (uint32_t at = origin + 16 * smooth_sweep_lane(pass); at < origin + bytes;
             at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            tc_shared_load(words, at, 4);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                amax = tc_absmax_f16x2(amax, words[i]);
        }
        fft_complex parts = fft_unpack(amax);
        smooth_raise_amax(pass, transform, which, fmaxf(parts.re, parts.im));
    }
}

TC_DEVICE uint32_t smooth_early_powers(const smooth_arguments *pass, uint32_t transform) {
    return smooth_powers_of_two(
        smooth_early_exponent(smooth_exponent(pass, transform, SMOOTH_AMAX)));
}

TC_DEVICE void smooth_apply_early_exponents(const smooth_arguments *pass) {
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, pass->transforms) {
        const uint32_t powers = smooth_early_powers(pass, transform);
        const uint32_t bytes = powers == 0x3c003c00U ? 0 : pass->loaded_bytes;
        TC_ROLLED
        for (uint32_t at = 16 * smooth_sweep_lane(pass); at < bytes; at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            tc_shared_load(words, transform * pass->transform_bytes + at, 4);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                words[i] = tc_multiply_add_halves(words[i], powers, SMOOTH_NEGATIVE_ZEROS);
            tc_shared_store(transform * pass->transform_bytes + at, words, 4);
        }
    }
}

// What a product does besides, with its word `extra`.
typedef enum { SMOOTH_NOTHING_ELSE, SMOOTH_SCALES_FIRST, SMOOTH_FLIPS_SIGNS_LAST } smooth_extra;

enum { SMOOTH_PRODUCT_BURST = 4 };

// Vectors that lie a warp's width apart. `count` and `kind` are constants.
TC_DEVICE void smooth_multiply_vectors(const uint8_t *table, uint32_t offset, int count,
                                       smooth_extra kind, uint32_t extra) {
    uint32_t factors[SMOOTH_PRODUCT_BURST][4];
    TC_UNROLL
    for (int i = 0; i < count; i++)
        tc_global_read(factors[i], table + 512 * i, 16);
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        uint32_t words[4];
        tc_shared_load(words, offset + 512 * i, 4);
        TC_UNROLL
        for (int j = 0; j < 4; j++) {
            if (kind == SMOOTH_SCALES_FIRST)
                words[j] = tc_multiply_add_halves(words[j], extra, SMOOTH_NEGATIVE_ZEROS);
            words[j] = smooth_complex_product(words[j], factors[i][j]) ^
                       (kind == SMOOTH_FLIPS_SIGNS_LAST ? extra : 0);
        }
        tc_shared_store(offset + 512 * i, words, 4);
    }
}

// This group's share of multiplying `bytes` of the tile by as many of complex halves.
TC_DEVICE void smooth_multiply(const smooth_arguments *pass, const uint8_t *table, uint32_t offset,
                               uint32_t bytes, smooth_extra kind, uint32_t extra) {
    const uint32_t lanes = 1U << pass->sweep_bits;
    const uint32_t lane = smooth_sweep_lane(pass);
    const uint32_t burst_bytes = 512 * SMOOTH_PRODUCT_BURST;
    const uint32_t bursts_end = lanes < 32 ? 0 : bytes - bytes % burst_bytes;
    TC_ROLLED
    for (uint32_t at = lane / 32 * burst_bytes + lane % 32 * 16; at < bursts_end;
         at += 16 * SMOOTH_PRODUCT_BURST * lanes)
        smooth_multiply_vectors(table + at, offset + at, SMOOTH_PRODUCT_BURST, kind, extra);
    for (uint32_t at = bursts_end + 16 * (lanes - 1 - lane); at < bytes; at += 16 * lanes)
        smooth_multiply_vectors(table + at, offset + at, 1, kind, extra);
}

#endif

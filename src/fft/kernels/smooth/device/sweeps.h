// Work on whole vectors of the tile, as they lie there. The threads go over it in groups, a side
// at a time.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_SWEEPS_H
#define FFT_KERNELS_SMOOTH_DEVICE_SWEEPS_H

#include "fft/kernels/smooth/device/halves.h"
#include "fft/kernels/smooth/device/range.h"

#define MIX_FOR_EACH_SIDE(side, pass, count)                                \
    TC_ROLLED                                                               \
    for (uint32_t side = tc_thread() >> (pass)->sweep_bits; side < (count); \
         side += (pass)->threads >> (pass)->sweep_bits)

TC_DEVICE uint32_t mix_sweep_lane(const mix_pass *pass) {
    return tc_thread() & ((1U << pass->sweep_bits) - 1);
}

TC_DEVICE void mix_clear(const mix_pass *pass, uint32_t first) {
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

// Raises the word `which` of each side to the largest magnitude in its first `bytes`.
TC_DEVICE void mix_survey_tile(const mix_pass *pass, uint32_t which, uint32_t bytes) {
    MIX_FOR_EACH_SIDE(side, pass, pass->sides) {
        const uint32_t origin = side * pass->side_bytes;
        uint32_t largest = 0;
        for (uint32_t at = origin + 16 * mix_sweep_lane(pass); at < origin + bytes;
             at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            tc_shared_load(words, at, 4);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                largest = tc_larger_halves(largest, words[i]);
        }
        fft_complex parts = fft_unpack(largest);
        mix_raise_peak(pass, side, which, fmaxf(parts.re, parts.im));
    }
}

TC_DEVICE uint32_t mix_early_powers(const mix_pass *pass, uint32_t side) {
    return mix_powers_of_two(mix_early_lift(mix_lift(pass, side, MIX_PEAK)));
}

TC_DEVICE void mix_lift_weak_sides(const mix_pass *pass) {
    MIX_FOR_EACH_SIDE(side, pass, pass->sides) {
        const uint32_t powers = mix_early_powers(pass, side);
        const uint32_t bytes = powers == 0x3c003c00U ? 0 : pass->loaded_bytes;
        TC_ROLLED
        for (uint32_t at = 16 * mix_sweep_lane(pass); at < bytes; at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            tc_shared_load(words, side * pass->side_bytes + at, 4);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                words[i] = tc_multiply_add_halves(words[i], powers, MIX_NEGATIVE_ZEROS);
            tc_shared_store(side * pass->side_bytes + at, words, 4);
        }
    }
}

// What a product does besides, with its word `extra`.
typedef enum { MIX_NOTHING_ELSE, MIX_SCALES_FIRST, MIX_FLIPS_SIGNS_LAST } mix_extra;

enum { MIX_PRODUCT_BATCH = 4 };

// Vectors that lie a warp's width apart. `count` and `kind` are constants.
TC_DEVICE void mix_multiply_vectors(const uint8_t *table, uint32_t offset, int count,
                                    mix_extra kind, uint32_t extra) {
    uint32_t factors[MIX_PRODUCT_BATCH][4];
    TC_UNROLL
    for (int i = 0; i < count; i++)
        tc_global_read(factors[i], table + 512 * i, 16);
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        uint32_t words[4];
        tc_shared_load(words, offset + 512 * i, 4);
        TC_UNROLL
        for (int j = 0; j < 4; j++) {
            if (kind == MIX_SCALES_FIRST)
                words[j] = tc_multiply_add_halves(words[j], extra, MIX_NEGATIVE_ZEROS);
            words[j] = mix_complex_product(words[j], factors[i][j]) ^
                       (kind == MIX_FLIPS_SIGNS_LAST ? extra : 0);
        }
        tc_shared_store(offset + 512 * i, words, 4);
    }
}

// This group's share of multiplying `bytes` of the tile by as many of complex halves.
TC_DEVICE void mix_multiply(const mix_pass *pass, const uint8_t *table, uint32_t offset,
                            uint32_t bytes, mix_extra kind, uint32_t extra) {
    const uint32_t lanes = 1U << pass->sweep_bits;
    const uint32_t lane = mix_sweep_lane(pass);
    const uint32_t batch_bytes = 512 * MIX_PRODUCT_BATCH;
    const uint32_t batched = lanes < 32 ? 0 : bytes - bytes % batch_bytes;
    TC_ROLLED
    for (uint32_t at = lane / 32 * batch_bytes + lane % 32 * 16; at < batched;
         at += 16 * MIX_PRODUCT_BATCH * lanes)
        mix_multiply_vectors(table + at, offset + at, MIX_PRODUCT_BATCH, kind, extra);
    for (uint32_t at = batched + 16 * (lanes - 1 - lane); at < bytes; at += 16 * lanes)
        mix_multiply_vectors(table + at, offset + at, 1, kind, extra);
}

#endif

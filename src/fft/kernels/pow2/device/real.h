// C2R pre-processing and R2C post-processing; common/real.h has the identity. Both are one
// butterfly between the point a at (row, k) and its mirror b at (-row, M - k):
//
//     sum = a + conj(b)           a' = sum + root * difference
//     difference = a - conj(b)    b' = conj(sum - root * difference)
//
// The identity's factor of 1/2 is left to the scales.
#ifndef FFT_KERNELS_POW2_DEVICE_REAL_H
#define FFT_KERNELS_POW2_DEVICE_REAL_H

#include "fft/kernels/pow2/device/mirror.h"
#include "fft/kernels/pow2/device/range.h"
#include "fft/kernels/pow2/device/tiles.h"

typedef struct {
    fft_complex own, mirror;
} pow2_pair;

// sign * i * exp(sign pi i k / M), with M = 2^bits. The sign is -1 for R2C and 1 for C2R.
TC_DEVICE fft_complex pow2_real_root(uint32_t k, uint32_t bits, float sign) {
    return fft_root((k << (31 - bits)) + (1U << 30), sign);
}

// The two sums that a pair's results are made of.
typedef struct {
    fft_complex sum, difference;
} pow2_pair_sums;

TC_DEVICE pow2_pair_sums pow2_sums_of(pow2_pair in) {
    pow2_pair_sums sums = {{in.own.re + in.mirror.re, in.own.im - in.mirror.im},
                           {in.own.re - in.mirror.re, in.own.im + in.mirror.im}};
    return sums;
}

// `twiddled` is the difference times the root.
TC_DEVICE pow2_pair pow2_real_butterfly_of(fft_complex sum, fft_complex twiddled) {
    pow2_pair out = {{sum.re + twiddled.re, sum.im + twiddled.im},
                     {sum.re - twiddled.re, twiddled.im - sum.im}};
    return out;
}

TC_DEVICE pow2_pair pow2_real_butterfly(pow2_pair in, fft_complex root) {
    pow2_pair_sums sums = pow2_sums_of(in);
    return pow2_real_butterfly_of(sums.sum, fft_product(sums.difference, root));
}

// At k = 0 the root is exact, so a real DC and Nyquist stay real.
TC_DEVICE pow2_pair pow2_real_butterfly_at_dc(pow2_pair in, float sign) {
    pow2_pair_sums sums = pow2_sums_of(in);
    fft_complex twiddled = {-sign * sums.difference.im, sign * sums.difference.re};
    return pow2_real_butterfly_of(sums.sum, twiddled);
}

// At k = M/2 the root is -1, so a' = 2 conj(b).
TC_DEVICE fft_complex pow2_real_butterfly_at_middle(fft_complex mirror, float gain) {
    fft_complex out = {2 * gain * mirror.re, -2 * gain * mirror.im};
    return out;
}

TC_DEVICE pow2_pair pow2_unpack_pair(uint32_t bf16, uint32_t own, uint32_t mirror) {
    pow2_pair pair = {pow2_unpack_as(bf16, own), pow2_unpack_as(bf16, mirror)};
    return pair;
}

// The sums and differences of two pairs. One product with a matrix of ones does the work of eight
// conversions and eight additions. It would spread a NaN over four neighbouring lanes, so those
// must hold one transform.
TC_DEVICE void pow2_sums_by_product(uint32_t bf16, pow2_pair_sums sums[2], const uint32_t own[2],
                                    const uint32_t mirror[2]) {
    uint32_t lane = tc_thread() % 32;
    uint32_t one = lane / 8 != lane % 4 ? 0 : (bf16 ? 0x3f80U : 0x3c00U) << (lane & 4) * 4;
    uint32_t ones[4] = {one, one ^ 0x80000000U, one, one ^ 0x8000U};
    uint32_t words[4] = {own[0], own[1], mirror[0], mirror[1]};
    float d[8] = {0, 0, 0, 0, 0, 0, 0, 0};
    pow2_mma_as(bf16, d, words, ones);
    TC_UNROLL
    for (int i = 0; i < 4; i += 2) {
        pow2_pair_sums found = {{d[i], d[i + 1]}, {d[i + 4], d[i + 5]}};
        sums[i / 2] = found;
    }
}

// All but the words are constants.
TC_DEVICE void pow2_sums_of_words(uint32_t bf16, pow2_pair_sums *sums, const uint32_t *own,
                                  const uint32_t *mirror, int count, bool by_product) {
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        if (!by_product)
            sums[i] = pow2_sums_of(pow2_unpack_pair(bf16, own[i], mirror[i]));
        else if (i % 2 == 0)
            pow2_sums_by_product(bf16, &sums[i], &own[i], &mirror[i]);
    }
}

// As pow2_real_butterfly, in fewer operations, where twice a sum cannot overflow. `root` carries
// the gain too.
TC_DEVICE pow2_pair pow2_real_sums(pow2_pair_sums in, fft_complex root, float gain) {
    fft_complex sum = fft_scaled(in.sum, gain);
    fft_complex own = {sum.re + in.difference.re * root.re - in.difference.im * root.im,
                       sum.im + in.difference.re * root.im + in.difference.im * root.re};
    pow2_pair out = {own, {2 * sum.re - own.re, own.im - 2 * sum.im}};
    return out;
}

// Where a point's row and the mirror row start.
typedef struct {
    int64_t own, mirror;
    uint32_t k;
    bool is_own_mirror, is_first_of_two;
} pow2_rows;

TC_DEVICE pow2_rows pow2_rows_at(const pow2_spectrum *spectrum, uint32_t index) {
    uint32_t y_mask = (1U << spectrum->bits[1]) - 1;
    uint32_t z_mask = (1U << spectrum->bits[2]) - 1;
    uint32_t row = index >> spectrum->bits[0];
    uint32_t y = row & y_mask;
    uint32_t z = row >> spectrum->bits[1];
    uint32_t mirror_row = (-y & y_mask) | (-z & z_mask) << spectrum->bits[1];
    pow2_rows rows = {y * spectrum->stride[1] + z * spectrum->stride[2],
                      (-y & y_mask) * spectrum->stride[1] + (-z & z_mask) * spectrum->stride[2],
                      index - (row << spectrum->bits[0]), row == mirror_row, row <= mirror_row};
    return rows;
}

TC_DEVICE int64_t pow2_own_offset(const pow2_spectrum *spectrum, const pow2_rows *rows) {
    return rows->own + rows->k * spectrum->stride[0];
}

TC_DEVICE int64_t pow2_mirror_offset(const pow2_spectrum *spectrum, const pow2_rows *rows) {
    return rows->mirror + ((1U << spectrum->bits[0]) - rows->k) * spectrum->stride[0];
}

// (a + conj(b)) / 2 times the gain: the part of DC or Nyquist that a real signal's spectrum can
// have.
TC_DEVICE fft_complex pow2_hermitian_part(const pow2_arguments *pass, uint32_t word,
                                          uint32_t mirror_word, bool is_own_mirror) {
    pow2_pair in = pow2_unpack_pair(pass->bf16, word, mirror_word);
    float gain = 0.5F * pass->spectrum.gain;
    fft_complex part = {gain * in.own.re + gain * in.mirror.re,
                        is_own_mirror ? 0 : gain * in.own.im - gain * in.mirror.im};
    return part;
}

// The pre-processed point at k = 0 of a row of the spectrum `from`.
TC_DEVICE fft_complex pow2_load_preprocessed_dc(const pow2_arguments *pass, const uint16_t *from,
                                                const pow2_rows *rows) {
    int64_t nyquist = pass->spectrum.stride[0] << pass->spectrum.bits[0];
    uint32_t words[4] = {tc_global_load(from + rows->own), tc_global_load(from + rows->mirror),
                         tc_global_load(from + rows->mirror + nyquist),
                         tc_global_load(from + rows->own + nyquist)};
    pow2_pair in = {pow2_hermitian_part(pass, words[0], words[1], rows->is_own_mirror),
                    pow2_hermitian_part(pass, words[2], words[3], rows->is_own_mirror)};
    return pow2_real_butterfly_at_dc(in, 1).own;
}

#endif

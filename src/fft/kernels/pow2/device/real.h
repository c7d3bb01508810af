// Folding and unfolding. Both turn the points at (row, k) and at its mirror (-row, M - k) into two
// others, by the same sums.
#ifndef FFT_KERNELS_POW2_DEVICE_REAL_H
#define FFT_KERNELS_POW2_DEVICE_REAL_H

#include "fft/kernels/pow2/device/mirror.h"
#include "fft/kernels/pow2/device/range.h"
#include "fft/kernels/pow2/device/tiles.h"

typedef struct {
    fft_complex own, mirror;
} fft_pair;

// i times the root of frequency k, or -i times for the forward sign.
TC_DEVICE fft_complex fft_fold_root(uint32_t k, uint32_t bits, float sign) {
    return fft_root((k << (31 - bits)) + (1U << 30), sign);
}

// The two sums that a pair's results are made of.
typedef struct {
    fft_complex sum, difference;
} fft_pair_sums;

TC_DEVICE fft_pair_sums fft_sums_of(fft_pair in) {
    fft_pair_sums sums = {{in.own.re + in.mirror.re, in.own.im - in.mirror.im},
                          {in.own.re - in.mirror.re, in.own.im + in.mirror.im}};
    return sums;
}

// `turned` is the difference times the root.
TC_DEVICE fft_pair fft_fold_turned(fft_complex sum, fft_complex turned) {
    fft_pair out = {{sum.re + turned.re, sum.im + turned.im},
                    {sum.re - turned.re, turned.im - sum.im}};
    return out;
}

TC_DEVICE fft_pair fft_fold(fft_pair in, fft_complex root) {
    fft_pair_sums sums = fft_sums_of(in);
    return fft_fold_turned(sums.sum, fft_product(sums.difference, root));
}

// At k = 0 the root is exact, so a real DC and Nyquist stay real.
TC_DEVICE fft_pair fft_fold_ends(fft_pair in, float sign) {
    fft_pair_sums sums = fft_sums_of(in);
    fft_complex turned = {-sign * sums.difference.im, sign * sums.difference.re};
    return fft_fold_turned(sums.sum, turned);
}

// At k = M/2 the two only trade places.
TC_DEVICE fft_complex fft_fold_middle(fft_complex mirror, float gain) {
    fft_complex folded = {2 * gain * mirror.re, -2 * gain * mirror.im};
    return folded;
}

TC_DEVICE fft_pair fft_unpack_pair(uint32_t bf16, uint32_t own, uint32_t mirror) {
    fft_pair pair = {fft_unpack_as(bf16, own), fft_unpack_as(bf16, mirror)};
    return pair;
}

// Where a point's row and the mirror row start.
typedef struct {
    int64_t own, mirror;
    uint32_t k;
    bool is_own_mirror, is_first_of_two;
} fft_rows;

TC_DEVICE fft_rows fft_rows_at(const fft_spectrum *spectrum, uint32_t index) {
    uint32_t y_mask = (1U << spectrum->bits[1]) - 1;
    uint32_t z_mask = (1U << spectrum->bits[2]) - 1;
    uint32_t row = index >> spectrum->bits[0];
    uint32_t y = row & y_mask;
    uint32_t z = row >> spectrum->bits[1];
    uint32_t mirror_row = (-y & y_mask) | (-z & z_mask) << spectrum->bits[1];
    fft_rows rows = {y * spectrum->stride[1] + z * spectrum->stride[2],
                     (-y & y_mask) * spectrum->stride[1] + (-z & z_mask) * spectrum->stride[2],
                     index - (row << spectrum->bits[0]), row == mirror_row, row <= mirror_row};
    return rows;
}

TC_DEVICE int64_t fft_own_offset(const fft_spectrum *spectrum, const fft_rows *rows) {
    return rows->own + rows->k * spectrum->stride[0];
}

TC_DEVICE int64_t fft_mirror_offset(const fft_spectrum *spectrum, const fft_rows *rows) {
    return rows->mirror + ((1U << spectrum->bits[0]) - rows->k) * spectrum->stride[0];
}

// Of DC and Nyquist only the part counts that a real signal's spectrum would have.
TC_DEVICE fft_complex fft_hermitian_part(const fft_pass *pass, uint32_t word, uint32_t mirror_word,
                                         bool is_own_mirror) {
    fft_pair in = fft_unpack_pair(pass->bf16, word, mirror_word);
    float gain = 0.5F * pass->spectrum.gain;
    fft_complex part = {gain * in.own.re + gain * in.mirror.re,
                        is_own_mirror ? 0 : gain * in.own.im - gain * in.mirror.im};
    return part;
}

// The folded point at k = 0 of a row of the spectrum `from`.
TC_DEVICE fft_complex fft_load_folded_end(const fft_pass *pass, const uint16_t *from,
                                          const fft_rows *rows) {
    int64_t nyquist = pass->spectrum.stride[0] << pass->spectrum.bits[0];
    uint32_t words[4] = {tc_global_load(from + rows->own), tc_global_load(from + rows->mirror),
                         tc_global_load(from + rows->mirror + nyquist),
                         tc_global_load(from + rows->own + nyquist)};
    fft_pair in = {fft_hermitian_part(pass, words[0], words[1], rows->is_own_mirror),
                   fft_hermitian_part(pass, words[2], words[3], rows->is_own_mirror)};
    return fft_fold_ends(in, 1).own;
}

#endif

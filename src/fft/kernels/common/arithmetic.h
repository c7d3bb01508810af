// Butterflies and twiddles for the kernels. One word holds one complex half. W_n stands for
// exp(sign 2 pi i / n), with sign = -1 forward.
//
// Indices and counts are constants once the loops are unrolled, so arrays live in registers.
#ifndef FFT_KERNELS_COMMON_ARITHMETIC_H
#define FFT_KERNELS_COMMON_ARITHMETIC_H

#include "device/primitives.h"
#include "fft/kernels/common/divider.h"

TC_DEVICE uint32_t fft_divide(uint32_t number, const fft_divider *by) {
    return (uint32_t)((uint64_t)number * by->multiplier >> 31) >> by->shift;
}

// Divides the number by the radix, and returns the remainder.
TC_DEVICE uint32_t fft_take_digit(uint32_t *number, const fft_divider *radix) {
    const uint32_t rest = fft_divide(*number, radix);
    const uint32_t digit = *number - rest * radix->divisor;
    *number = rest;
    return digit;
}

typedef struct {
    float re, im;
} fft_complex;

TC_DEVICE uint32_t fft_pack(fft_complex value) {
    return tc_pack(value.re, value.im);
}

TC_DEVICE fft_complex fft_unpack(uint32_t word) {
    fft_complex value;
    tc_unpack(word, &value.re, &value.im);
    return value;
}

TC_DEVICE fft_complex fft_scaled(fft_complex value, float scale) {
    fft_complex scaled = {value.re * scale, value.im * scale};
    return scaled;
}

TC_DEVICE fft_complex fft_product(fft_complex a, fft_complex b) {
    fft_complex product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

// sign 2 pi phase / 2^32. A phase wraps exactly, so the angle is in [-pi, pi] at any transform
// length.
TC_DEVICE float fft_angle_of(uint32_t phase, float sign) {
    return (float)(int32_t)phase * (sign * 1.46291807926716e-9F);
}

TC_DEVICE fft_complex fft_root(uint32_t phase, float sign) {
    fft_complex root;
    tc_sincos(fft_angle_of(phase, sign), &root.im, &root.re);
    return root;
}

// `value` times the factors that the bits of `chosen` pick. Multiplying them from the last down
// lets neighbouring calls share their partial products.
TC_DEVICE fft_complex fft_twiddle(fft_complex value, const fft_complex *factors, int count,
                                  uint32_t chosen) {
    fft_complex twiddle = {1, 0};
    TC_UNROLL
    for (int i = count - 1; i >= 0; i--)
        if (chosen >> i & 1)
            twiddle = chosen >> i == 1 ? factors[i] : fft_product(twiddle, factors[i]);
    return chosen ? fft_product(value, twiddle) : value;
}

// This lane's share of a DFT matrix, from a table of [direction][block][lane][4] words.
TC_DEVICE void fft_load_matrix(uint32_t *matrix, const uint32_t *table, uint32_t blocks,
                               uint32_t inverse) {
    const uint32_t first = (inverse * blocks * 32 + tc_thread() % 32) * 4;
    const uint32_t *lane = &table[first];
    TC_UNROLL
    for (uint32_t word = 0; word < 4 * blocks; word += 4)
        tc_table_load(&matrix[word], &lane[word << 5]);
}

// Eight frequencies of sixteen columns across the warp: four values a lane. Radix 8 takes one
// product; radix 16 sums two, over the inputs `half` words apart, for each half of its frequencies.
// In `x`, a lane's two rows are `row` words apart and its two columns `column` words.
TC_DEVICE void fft_butterfly(fft_complex y[4], const uint32_t *matrix, const uint32_t *x,
                             uint32_t row, uint32_t column, uint32_t half) {
    float sums[8] = {0, 0, 0, 0, 0, 0, 0, 0};
    TC_UNROLL
    for (int part = 0; part < (half ? 2 : 1); part++) {
        const uint32_t *from = part ? x + half : x;
        uint32_t operand[4] = {from[0], from[row], from[column], from[row + column]};
        tc_mma(sums, part ? matrix + 4 : matrix, operand);
    }
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        y[i].re = sums[i % 2 + i / 2 * 4];
        y[i].im = sums[i % 2 + i / 2 * 4 + 2];
    }
}

// Radix 2 in FP32 between the values whose indices differ in the bit `stride`.
TC_DEVICE void fft_radix2(fft_complex *y, uint32_t count, uint32_t stride) {
    TC_UNROLL
    for (uint32_t i = 0; i < count; i++) {
        if (i & stride)
            continue;
        fft_complex a = y[i];
        fft_complex b = y[i + stride];
        y[i].re = a.re + b.re;
        y[i].im = a.im + b.im;
        y[i + stride].re = a.re - b.re;
        y[i + stride].im = a.im - b.im;
    }
}

// Radix 4 in FP32. The index bit `high`, worth 2 in time, comes out worth 1 in frequency.
TC_DEVICE void fft_radix4(fft_complex *y, uint32_t count, uint32_t high, uint32_t low, float sign) {
    fft_radix2(y, count, high);
    TC_UNROLL
    for (uint32_t i = 0; i < count; i++) {
        if ((i & high) && (i & low)) {
            fft_complex rotated = {-sign * y[i].im, sign * y[i].re};
            y[i] = rotated;
        }
    }
    fft_radix2(y, count, low);
}

#endif

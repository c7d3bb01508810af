// The second and third stages, on a square in one warp's registers. With g = lane / 4 and
// t = lane % 4, a lane's point i is in row g + 8 (i / 2 % 2) and column 2 t + i % 2 + 8 (i / 4). A
// spectrum has k2 for its rows, and k3 for its columns.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_SQUARE_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_SQUARE_H

#include "fft/kernels/right_angle/device/row.h"

enum { RA_POINTS = 8 }; // of a square, in a lane

// In two planes, each as tc_mma's `a`.
typedef struct {
    uint32_t re[4], im[4];
} ra_square;

// A symmetric complex matrix, as one of tc_mma's operands.
typedef struct {
    uint32_t re[4], im[4], negated_im[4];
} ra_matrix;

// What the transform of one k1 multiplies by, besides the third matrix.
typedef struct {
    ra_matrix second;
    fft_complex twiddles[RA_POINTS];
} ra_factors;

#define RA_FOR_EACH_SQUARE(k1, pass, shape)                                     \
    TC_ROLLED                                                                   \
    for (uint32_t k1 = (shape).warps > 1 ? tc_warp() : 0; k1 < (pass)->squares; \
         k1 += (uint32_t)(shape).warps)

TC_DEVICE uint32_t ra_row_of(int i) {
    return ra_lane() / 4 + (uint32_t)(i / 2 % 2 * 8);
}

TC_DEVICE uint32_t ra_column_of(int i) {
    return tc_thread() % 4 * 2 + (uint32_t)(i % 2 + i / 4 * 8);
}

TC_DEVICE ra_matrix ra_read_matrix(const uint8_t *table, uint32_t index) {
    const uint8_t *planes = table + (index * RA_SQUARE_BYTES + ra_lane() * 16);
    ra_matrix matrix;
    tc_global_read(matrix.re, planes, 16);
    tc_global_read(matrix.im, planes + RA_VECTOR_BYTES, 16);
    TC_UNROLL
    for (int i = 0; i < 4; i++)
        matrix.negated_im[i] = matrix.im[i] ^ 0x80008000U;
    return matrix;
}

// The f of arguments.h.
TC_DEVICE float ra_fraction(const ra_arguments *pass, uint32_t k1) {
    return ((float)k1 + pass->offset) * pass->reciprocal;
}

// Of W_256.
#define RA_TWIDDLE_ANGLE (-6.283185307F / RA_SQUARE_POINTS)

TC_DEVICE ra_factors ra_factors_of(const ra_arguments *pass, uint32_t k1) {
    ra_factors factors;
    factors.second = ra_read_matrix(pass->second, k1);
    const float f = ra_fraction(pass, k1);
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i++)
        tc_sincos(((float)ra_row_of(i) + f) * RA_TWIDDLE_ANGLE * ((float)ra_column_of(i) + f),
                  &factors.twiddles[i].im, &factors.twiddles[i].re);
    return factors;
}

TC_DEVICE fft_complex ra_conjugate(fft_complex value) {
    value.im = -value.im;
    return value;
}

TC_DEVICE ra_square ra_rounded(const fft_complex y[RA_POINTS]) {
    ra_square x;
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i += 2) {
        x.re[i / 2] = tc_pack(y[i].re, y[i + 1].re);
        x.im[i / 2] = tc_pack(y[i].im, y[i + 1].im);
    }
    return x;
}

// Multiplies each row of x by the matrix, or for the `inverse` by its conjugate. If that is on the
// left, the result is transposed.
TC_DEVICE void ra_stage(const ra_matrix *matrix, ra_side side, bool inverse, const ra_square *x,
                        fft_complex y[RA_POINTS]) {
    float sums[2][8] = {{0}, {0}};
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        const int from = i / 2;
        const int to = i % 2;
        const uint32_t *data = from ? x->im : x->re;
        const uint32_t *plane = from == to      ? matrix->re
                                : to == inverse ? matrix->negated_im
                                                : matrix->im;
        const uint32_t transposed[4] = {data[0], data[2], data[1], data[3]};
        tc_mma(sums[to], side == RA_LEFT ? plane : data, side == RA_LEFT ? transposed : plane);
    }
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i++) {
        y[i].re = sums[0][i];
        y[i].im = sums[1][i];
    }
}

// The tile has planes of [t2][t3], in which bit 2 of t2 exchanges the halves of a row. The square
// has t3 for its rows.
TC_DEVICE ra_square ra_read_square(uint32_t tile, uint32_t k1) {
    const uint32_t t2 = ra_lane() % 16;
    const uint32_t place = tile + k1 * RA_PITCH + 32 * t2 + 16 * (ra_lane() / 16 ^ t2 / 4 % 2);
    uint32_t re[4], im[4];
    tc_shared_load_b(re, place);
    tc_shared_load_b(im, place + RA_VECTOR_BYTES);
    const ra_square x = {{re[0], re[2], re[1], re[3]}, {im[0], im[2], im[1], im[3]}};
    return x;
}

// With t2 for its rows. The tile has a word for each point, at [t2][t3's bits 1, 2, 3, 0]. Other
// lanes have read there.
TC_DEVICE void ra_write_square(uint32_t k1, const fft_complex y[RA_POINTS]) {
    tc_warp_sync();
    const uint32_t place =
        k1 * RA_PITCH + ra_lane() / 4 * 64 + tc_thread() % 2 * 32 + tc_thread() / 2 % 2 * 16;
    TC_UNROLL
    for (int i = 0; i < 4; i += 2) {
        const uint32_t words[4] = {fft_pack(y[i]), fft_pack(y[i + 1]), fft_pack(y[i + 4]),
                                   fft_pack(y[i + 5])};
        tc_shared_store(place + (uint32_t)(i / 2 * RA_VECTOR_BYTES), words, 4);
    }
}

// To a skewed spectrum, with the third matrix for the right.
TC_DEVICE void ra_square_forward(const ra_factors *factors, const ra_matrix *third, ra_square x,
                                 fft_complex y[RA_POINTS]) {
    ra_stage(&factors->second, RA_LEFT, false, &x, y);
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i++)
        y[i] = fft_product(y[i], factors->twiddles[i]);
    x = ra_rounded(y);
    ra_stage(third, RA_RIGHT, false, &x, y);
}

// And back, with that for the left.
TC_DEVICE void ra_square_inverse(const ra_factors *factors, const ra_matrix *third,
                                 fft_complex y[RA_POINTS]) {
    ra_square x = ra_rounded(y);
    ra_stage(third, RA_LEFT, true, &x, y);
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i++)
        y[i] = fft_product(y[i], ra_conjugate(factors->twiddles[i]));
    x = ra_rounded(y);
    ra_stage(&factors->second, RA_LEFT, true, &x, y);
}

// What takes the skewed spectrum of the taps to that of the filter; or after that, for a
// correlation, to its conjugate. See ra_arguments.delay.
TC_DEVICE fft_complex ra_tap_factor(const ra_arguments *pass, uint32_t k1, int i) {
    const uint32_t k = k1 + pass->squares * (ra_row_of(i) + 16 * ra_column_of(i));
    const float f = ra_fraction(pass, k1);
    const float skew = 17 * RA_TWIDDLE_ANGLE * f * ((float)ra_row_of(i) + f);
    const float delay = fft_angle_of(pass->delay.first + k * pass->delay.step, -pass->conjugation);
    fft_complex root;
    tc_sincos(delay - skew, &root.im, &root.re);
    return fft_scaled(root, fft_root(pass->cosine.first + k * pass->cosine.step, 1).re);
}

#endif

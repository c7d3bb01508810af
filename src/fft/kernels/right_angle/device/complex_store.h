// The outer stage from a tile to a complex row. A product gives both parts of eight t1.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_COMPLEX_STORE_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_COMPLEX_STORE_H

#include "fft/kernels/right_angle/device/outer_stage.h"

// Stores a fragment of an octet of t1, which starts at `to`. `in_vectors` is a constant.
TC_DEVICE void ra_store_complex_sums(ra_shape shape, float sums[2][8], int fragment, ra_gain gain,
                                     uint8_t *to, int32_t left, fft_format format,
                                     bool in_vectors) {
    TC_UNROLL
    for (int quad = 0; quad < (shape.squares > 4 ? 2 : 1); quad++) {
        const int32_t step = ra_time_step(fragment, quad);
        uint32_t points[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            fft_complex y = {ra_column_result(sums, i, 2 * quad) * gain.factor,
                             ra_column_result(sums, i, 2 * quad + 1) * gain.factor};
            y = in_vectors ? y : fft_scaled(y, gain.rest);
            points[i] = format == FFT_FP16 ? fft_pack(y) : tc_pack_bf16(y.re, y.im);
            if (!in_vectors && step + i < left)
                tc_global_store(to + 4 * (step + i), &points[i], 1);
        }
        if (in_vectors)
            tc_global_store_if(step < left, to + 4 * step, points, 4);
    }
}

// That octet is the sum of what the even and the odd k1 give, and the one R / 2 later their
// difference. A warp has one fragment.
TC_DEVICE void ra_store_halved_octets(const ra_arguments *pass, ra_shape shape, uint32_t words[][4],
                                      uint32_t octet, ra_gain gain, uint8_t *to, int32_t left,
                                      fft_format format, bool in_vectors) {
    const int32_t half = shape.squares / 2 * RA_SQUARE_POINTS;
    float sums[2][2][8] = {{{0}}};
    TC_UNROLL
    for (int i = 0; i < RA_OCTETS(shape); i++) {
        uint32_t matrix[1][4];
        ra_read_outer_matrices(pass->outer_inverse,
                               octet * (uint32_t)RA_OCTETS(shape) + (uint32_t)i, 1, matrix);
        ra_multiply_columns(sums[i % 2], words[2 * i], words[2 * i + 1], true, matrix[0]);
    }
    TC_UNROLL
    for (int i = 0; i < 16; i++) {
        const float even = sums[0][i / 8][i % 8], odd = sums[1][i / 8][i % 8];
        sums[0][i / 8][i % 8] = even + odd;
        sums[1][i / 8][i % 8] = even - odd;
    }
    ra_store_complex_sums(shape, sums[0], 0, gain, to, left, format, in_vectors);
    ra_store_complex_sums(shape, sums[1], 0, gain, to + 4 * half, left - half, format, in_vectors);
}

TC_DEVICE void ra_store_complex(const ra_arguments *pass, ra_shape shape, uint8_t *row,
                                ra_gain gain, fft_format format, bool in_vectors) {
    const uint32_t count = pass->rows[FFT_OUTPUT].count;
    const uint32_t points = 8 * RA_SQUARE_POINTS;
    uint32_t words[RA_MOST_FOURS][4];
    ra_read_columns(shape, words);
    uint8_t *to = row + 4 * ra_first_time(shape);
    int32_t left = (int32_t)(count - ra_first_time(shape));
    uint32_t octet = 0;
    if (RA_MAY_HALVE(shape) && pass->is_halved) {
        TC_ROLLED
        for (; octet < (uint32_t)RA_OCTETS(shape) / 2; octet++)
            ra_store_halved_octets(pass, shape, words, octet, gain, to + 4 * points * octet,
                                   left - (int32_t)(points * octet), format, in_vectors);
        return;
    }
    TC_ROLLED
    do {
        uint32_t matrices[RA_MOST_MATRICES][4];
        ra_read_outer_matrices(pass->outer_inverse, octet * (uint32_t)RA_OCTETS(shape),
                               RA_OCTETS(shape), matrices);
        TC_UNROLL
        for (int own = 0; own < ra_fragments(shape); own++) {
            float sums[2][8];
            ra_multiply_fragment(shape, words, own, matrices, sums);
            ra_store_complex_sums(shape, sums, own, gain, to, left, format, in_vectors);
        }
        to += 4 * points;
        left -= (int32_t)points;
    } while (RA_OCTETS(shape) > 1 && ++octet * points < count);
}

// As ra_tile_to_row, for FP16 or BF16.
TC_DEVICE void ra_tile_to_complex_row(const ra_arguments *pass, ra_shape shape, uint32_t row,
                                      int32_t exponent) {
    const ra_rows *rows = &pass->rows[FFT_OUTPUT];
    uint8_t *data = rows->data + ra_row_offset(pass, rows, row);
    const ra_gain gain = ra_gain_of(pass, exponent);
    if (!rows->in_vectors || gain.rest != 1)
        ra_store_complex(pass, shape, data, gain, rows->format, false);
    else if (rows->format == FFT_FP16)
        ra_store_complex(pass, shape, data, gain, FFT_FP16, true);
    else
        ra_store_complex(pass, shape, data, gain, FFT_BF16, true);
}

#endif

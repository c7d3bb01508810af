// Convolves complex rows of one or two squares, a row to a warp. Their outer stage is at most a sum
// and a difference, so a row never leaves the registers.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_SQUARES_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_SQUARES_H

#include "fft/kernels/right_angle/device/filter.h"

// With t3 for the squares' rows. Returns the row's exponent. `format` is a constant.
TC_DEVICE int32_t ra_load_squares(ra_shape shape, const uint8_t *row, uint32_t count,
                                  fft_format format, ra_square x[2]) {
    const uint32_t first = 16 * ra_column_of(0) + ra_row_of(0);
    const uint8_t *from = fft_pinned((uint8_t *)row + 4 * first);
    uint32_t words[2 * RA_POINTS];
    TC_UNROLL
    for (int i = 0; i < shape.squares * RA_POINTS; i++) {
        const int step = i / 4 * 128 + i % 2 * 16 + i / 2 % 2 * 8;
        words[i] = 0;
        if (step < (int32_t)(count - first))
            tc_global_read(&words[i], from + 4 * step, 4);
    }
    uint32_t most = 0;
    TC_UNROLL
    for (int i = 0; i < shape.squares * RA_POINTS; i++)
        most = fft_absmax_halves(most, words[i], format);
    const int32_t exponent =
        ra_exponent_for(tc_warp_max(tc_bits_of(fft_absmax(ra_decode_word(most, format), 0))));
    const float scale = fft_power_of_two(exponent);
    fft_complex y[2 * RA_POINTS];
    TC_UNROLL
    for (int i = 0; i < shape.squares * RA_POINTS; i++)
        y[i] = fft_scaled(ra_decode_word(words[i], format), scale);
    if (shape.squares > 1)
        fft_radix2(y, 2 * RA_POINTS, RA_POINTS);
    TC_UNROLL
    for (int k1 = 0; k1 < shape.squares; k1++)
        x[k1] = ra_rounded(&y[k1 * RA_POINTS]);
    return exponent;
}

// With t2 for the squares' rows. `in_vectors` is a constant.
TC_DEVICE void ra_store_squares(ra_shape shape, uint8_t *row, uint32_t count, ra_gain gain,
                                fft_format format, bool in_vectors, const fft_complex *y) {
    const uint32_t first = 16 * ra_row_of(0) + ra_column_of(0);
    const int32_t left = (int32_t)(count - first);
    TC_UNROLL
    for (int i = 0; i < shape.squares * RA_POINTS; i += 2) {
        const int step = i / RA_POINTS * RA_SQUARE_POINTS + i / 2 % 2 * 128 + i / 4 % 2 * 8;
        uint32_t words[2];
        TC_UNROLL
        for (int j = 0; j < 2; j++) {
            fft_complex point = fft_scaled(y[i + j], gain.factor);
            point = in_vectors ? point : fft_scaled(point, gain.rest);
            words[j] = format == FFT_FP16 ? fft_pack(point) : tc_pack_bf16(point.re, point.im);
            if (!in_vectors && step + j < left)
                tc_global_store(row + 4 * first + 4 * (step + j), &words[j], 1);
        }
        if (in_vectors)
            tc_global_store_if(step < left, row + 4 * first + 4 * step, words, 2);
    }
}

TC_DEVICE void ra_run_squares(const ra_arguments *pass, ra_shape shape) {
    const uint32_t row = tc_block() * (uint32_t)shape.warps + tc_warp();
    if (row >= pass->row_count)
        return;
    const ra_rows *in = &pass->rows[FFT_INPUT], *out = &pass->rows[FFT_OUTPUT];
    const uint32_t channel = fft_divide(row, &pass->channel_rows);
    int32_t exponent = ra_spectrum_exponent(pass, channel);
    const uint8_t *from = in->data + ra_row_offset(pass, in, row);
    ra_square x[2];
    exponent += in->format == FFT_FP16 ? ra_load_squares(shape, from, in->count, FFT_FP16, x)
                                       : ra_load_squares(shape, from, in->count, FFT_BF16, x);
    if (ra_lane() == 0 && row + pass->lead < pass->row_count)
        ra_prefetch_row(pass, in, row + pass->lead, true);
    const ra_matrix left = ra_read_matrix(pass->third, RA_LEFT);
    const ra_matrix right = ra_read_matrix(pass->third, RA_RIGHT);
    const uint8_t *spectrum = ra_spectrum_of(pass, channel) + ra_lane() * 16;
    fft_complex y[2 * RA_POINTS];
    TC_UNROLL
    for (uint32_t k1 = 0; k1 < (uint32_t)shape.squares; k1++)
        ra_filter_square(pass, &left, &right, spectrum, k1, x[k1], &y[k1 * RA_POINTS]);
    if (shape.squares > 1)
        fft_radix2(y, 2 * RA_POINTS, RA_POINTS);
    uint8_t *to = out->data + ra_row_offset(pass, out, row);
    const ra_gain gain = ra_gain_of(pass, 2 * RA_OUTER_EXPONENT - exponent);
    if (!out->in_vectors || gain.rest != 1)
        ra_store_squares(shape, to, out->count, gain, out->format, false, y);
    else if (out->format == FFT_FP16)
        ra_store_squares(shape, to, out->count, gain, FFT_FP16, true, y);
    else
        ra_store_squares(shape, to, out->count, gain, FFT_BF16, true, y);
}

#endif

// Convolves a row: y = IFFT(FFT(x) H). A real one may have gates before and after.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_FILTER_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_FILTER_H

#include "fft/kernels/right_angle/device/complex_load.h"
#include "fft/kernels/right_angle/device/complex_store.h"
#include "fft/kernels/right_angle/device/square.h"

TC_DEVICE const uint8_t *ra_spectrum_of(const ra_arguments *pass, uint32_t channel) {
    return pass->spectra + (uint64_t)channel * (pass->squares * RA_SQUARE_BYTES);
}

// A channel's first row also fetches its spectrum.
TC_DEVICE void ra_prefetch_later_block(const ra_arguments *pass) {
    const uint32_t row = tc_block() + pass->lead;
    if (tc_thread() || row >= tc_block_count())
        return;
    ra_prefetch_row(pass, &pass->rows[FFT_INPUT], row, true);
    ra_prefetch_row(pass, &pass->rows[FFT_OUTPUT], row, false);
    uint32_t channel = row;
    if (fft_take_digit(&channel, &pass->channel_rows) == 0)
        tc_prefetch_l2_bulk(ra_spectrum_of(pass, channel), pass->squares * RA_SQUARE_BYTES);
}

// The filter's square has a word for each point.
TC_DEVICE void ra_filter_square(const ra_factors *factors, const ra_matrix *left,
                                const ra_matrix *right, ra_square filter, ra_square x,
                                fft_complex y[RA_POINTS]) {
    ra_square_forward(factors, right, x, y);
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i++)
        y[i] = fft_product(y[i], fft_unpack(i < 4 ? filter.re[i % 4] : filter.im[i % 4]));
    ra_square_inverse(factors, left, y);
}

// The largest shapes leave L1 to their outer matrices, and read each second one a square ahead.
TC_DEVICE void ra_filter_squares(const ra_arguments *pass, ra_shape shape,
                                 const uint8_t *spectrum) {
    const bool reads_ahead = shape.squares >= 32;
    const uint32_t last = pass->squares - 1;
    const ra_matrix left = ra_read_matrix(pass->third, RA_LEFT);
    const ra_matrix right = ra_read_matrix(pass->third, RA_RIGHT);
    ra_square next = {{0}, {0}};
    if (reads_ahead)
        next = ra_read_table(pass->second, tc_thread() / 32, false);
    ra_prefetch_later_block(pass);
    ra_sync(shape);
    RA_FOR_EACH_SQUARE(k1, pass, shape) {
        const ra_square filter = ra_read_table(spectrum, k1, false);
        const ra_factors factors =
            reads_ahead ? ra_factors_with(pass, k1, next) : ra_factors_of(pass, k1);
        const uint32_t later = k1 + (uint32_t)shape.warps;
        if (reads_ahead)
            next = ra_read_table(pass->second, later < last ? later : last, false);
        fft_complex y[RA_POINTS];
        ra_filter_square(&factors, &left, &right, filter, ra_read_square(0, k1), y);
        ra_write_square(k1, y);
    }
    ra_sync(shape);
}

TC_DEVICE void ra_filter_row(const ra_arguments *pass, ra_shape shape, bool is_complex) {
    const uint32_t channel = fft_divide(tc_block(), &pass->channel_rows);
    int32_t exponent = (int32_t)fft_read(pass->exponents + channel, 4);
    exponent += is_complex ? ra_complex_row_to_tile(pass, shape, tc_block(),
                                                    pass->rows[FFT_INPUT].in_vectors)
                           : ra_row_to_tile(pass, shape, 0, &pass->rows[FFT_INPUT], tc_block());
    ra_filter_squares(pass, shape, ra_spectrum_of(pass, channel));
    if (is_complex)
        ra_tile_to_complex_row(pass, shape, tc_block(), -exponent);
    else
        ra_tile_to_row(pass, shape, tc_block(), -exponent);
}

TC_DEVICE void ra_run_filter(const ra_arguments *pass, ra_shape shape) {
    ra_filter_row(pass, shape, false);
}

TC_DEVICE void ra_run_complex(const ra_arguments *pass, ra_shape shape) {
    ra_filter_row(pass, shape, true);
}

#endif

// Convolves a row: y = IFFT(FFT(x) H). A real one may have gates before and after.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_FILTER_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_FILTER_H

#include "fft/kernels/right_angle/device/complex_load.h"
#include "fft/kernels/right_angle/device/complex_store.h"
#include "fft/kernels/right_angle/device/square.h"

TC_DEVICE const uint8_t *ra_spectrum_of(const ra_arguments *pass, uint32_t channel) {
    return pass->spectra + (uint64_t)channel * RA_SPECTRUM_BYTES(pass->squares);
}

TC_DEVICE int32_t ra_spectrum_exponent(const ra_arguments *pass, uint32_t channel) {
    return (int32_t)fft_read(ra_spectrum_of(pass, channel) + pass->squares * RA_SQUARE_BYTES, 4);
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
        tc_prefetch_l2_bulk(ra_spectrum_of(pass, channel), RA_SPECTRUM_BYTES(pass->squares));
}

// `spectrum` is at the lane's first vector.
TC_DEVICE void ra_filter_square(const ra_arguments *pass, const ra_matrix *left,
                                const ra_matrix *right, const uint8_t *spectrum, uint32_t k1,
                                ra_square x, fft_complex y[RA_POINTS]) {
    const ra_factors factors = ra_factors_of(pass, k1);
    uint32_t filter[RA_POINTS];
    tc_global_read(&filter[0], spectrum + k1 * RA_SQUARE_BYTES, 16);
    tc_global_read(&filter[4], spectrum + k1 * RA_SQUARE_BYTES + RA_VECTOR_BYTES, 16);
    ra_square_forward(&factors, right, x, y);
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i++)
        y[i] = fft_product(y[i], fft_unpack(filter[i]));
    ra_square_inverse(&factors, left, y);
}

TC_DEVICE void ra_filter_row(const ra_arguments *pass, ra_shape shape, bool is_complex) {
    const uint32_t channel = fft_divide(tc_block(), &pass->channel_rows);
    int32_t exponent = ra_spectrum_exponent(pass, channel);
    exponent += is_complex ? ra_complex_row_to_tile(pass, shape, tc_block(), pass->is_halved)
                           : ra_row_to_tile(pass, shape, 0, &pass->rows[FFT_INPUT], tc_block());
    const ra_matrix left = ra_read_matrix(pass->third, RA_LEFT);
    const ra_matrix right = ra_read_matrix(pass->third, RA_RIGHT);
    ra_prefetch_later_block(pass);
    const uint8_t *spectrum = ra_spectrum_of(pass, channel) + ra_lane() * 16;
    ra_sync(shape);
    const bool is_halved = is_complex && RA_MAY_HALVE(shape) && pass->is_halved;
    RA_FOR_EACH_SQUARE(slot, pass, shape) {
        const uint32_t k1 = is_halved ? RA_HALVED_FREQUENCY(slot) : slot;
        fft_complex y[RA_POINTS];
        ra_filter_square(pass, &left, &right, spectrum, k1, ra_read_square(0, slot), y);
        ra_write_square(slot, y);
    }
    ra_sync(shape);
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

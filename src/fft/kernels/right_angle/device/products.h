// Sums FFT(g) conj(FFT(x)) over a share of a channel's rows, in FP32 and in a fixed order. x is the
// input and g the output, each times its gate and in a tile of its own. Their skews cancel.
// The sums lie in L2, where only the lane that owns one touches it.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_PRODUCTS_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_PRODUCTS_H

#include "fft/kernels/right_angle/device/outer_stage.h"
#include "fft/kernels/right_angle/device/sums.h"

TC_DEVICE void ra_add_products(const ra_arguments *pass, ra_shape shape, int32_t exponent) {
    const ra_matrix third = ra_read_matrix(pass->third, RA_RIGHT);
    const fft_factors power = fft_split_power(exponent);
    ra_sync(shape);
    RA_FOR_EACH_SQUARE(k1, pass, shape) {
        const ra_factors factors = ra_factors_of(pass, k1);
        fft_complex sums[RA_POINTS];
        fft_complex x[RA_POINTS];
        fft_complex g[RA_POINTS];
        ra_read_sums(ra_sums_of(pass, tc_block(), k1), sums);
        ra_square_forward(&factors, &third, ra_read_square(0, k1), x);
        ra_square_forward(&factors, &third, ra_read_square((uint32_t)RA_TILE_BYTES(shape), k1), g);
        TC_UNROLL
        for (int i = 0; i < RA_POINTS; i++) {
            const fft_complex product =
                fft_scaled(fft_product(g[i], ra_conjugate(x[i])), power.first);
            sums[i].re += product.re * power.second;
            sums[i].im += product.im * power.second;
        }
        ra_write_sums(ra_sums_of(pass, tc_block(), k1), sums);
    }
    ra_sync(shape);
}

TC_DEVICE void ra_run_products(const ra_arguments *pass, ra_shape shape) {
    const fft_complex zeros[RA_POINTS] = {{0, 0}};
    RA_FOR_EACH_SQUARE(k1, pass, shape) {
        ra_write_sums(ra_sums_of(pass, tc_block(), k1), zeros);
    }
    const uint32_t shares = pass->shares.divisor;
    uint32_t channel = tc_block();
    const uint32_t share = fft_take_digit(&channel, &pass->shares);
    const uint32_t end = (channel + 1) * pass->channel_rows.divisor;
    TC_ROLLED
    for (uint32_t row = channel * pass->channel_rows.divisor + share; row < end; row += shares) {
        int32_t exponent = 0;
        TC_ROLLED
        for (int io = 0; io < FFT_IO; io++) {
            exponent += ra_row_to_tile(pass, shape, (uint32_t)(io * RA_TILE_BYTES(shape)),
                                       &pass->rows[io], row);
            if (tc_thread() == 0 && row + shares < end)
                ra_prefetch_row(pass, &pass->rows[io], row + shares, true);
        }
        ra_add_products(pass, shape, -exponent);
    }
}

#endif

// Takes a channel's sums of products back to its taps. It is the adjoint of taps.h.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_GRADIENT_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_GRADIENT_H

#include "fft/kernels/right_angle/device/outer_stage.h"
#include "fft/kernels/right_angle/device/sums.h"

// Adds the other shares to the first, and returns the amax of this lane's totals.
TC_DEVICE float ra_add_shares(const ra_arguments *pass, ra_shape shape, uint32_t first) {
    float amax = 0;
    RA_FOR_EACH_SQUARE(k1, pass, shape) {
        fft_complex totals[RA_POINTS];
        ra_read_sums(ra_sums_of(pass, first, k1), totals);
        for (uint32_t share = 1; share < pass->shares.divisor; share++) {
            fft_complex sums[RA_POINTS];
            ra_read_sums(ra_sums_of(pass, first + share, k1), sums);
            TC_UNROLL
            for (int i = 0; i < RA_POINTS; i++) {
                totals[i].re += sums[i].re;
                totals[i].im += sums[i].im;
            }
        }
        if (pass->shares.divisor > 1)
            ra_write_sums(ra_sums_of(pass, first, k1), totals);
        TC_UNROLL
        for (int i = 0; i < RA_POINTS; i++)
            amax = fmaxf(amax, fft_absmax(totals[i], 0));
    }
    return amax;
}

TC_DEVICE void ra_run_gradient(const ra_arguments *pass, ra_shape shape) {
    const uint32_t first = tc_block() * pass->shares.divisor;
    const int32_t exponent =
        ra_exponent_for(ra_block_amax(shape, 0, ra_add_shares(pass, shape, first)));
    const float scale = fft_power_of_two(exponent);
    const ra_matrix third = ra_read_matrix(pass->third, RA_LEFT);
    RA_FOR_EACH_SQUARE(k1, pass, shape) {
        const ra_factors factors = ra_factors_of(pass, k1);
        fft_complex y[RA_POINTS];
        ra_read_sums(ra_sums_of(pass, first, k1), y);
        TC_UNROLL
        for (int i = 0; i < RA_POINTS; i++) {
            const fft_complex value = {y[i].re * scale, y[i].im * (scale * pass->conjugation)};
            y[i] = fft_product(value, ra_conjugate(ra_tap_factor(pass, k1, i)));
        }
        ra_square_inverse(&factors, &third, y);
        ra_write_square(k1, y);
    }
    // The outer stage reads all of the kernel's squares.
    const fft_complex zeros[RA_POINTS] = {{0, 0}};
    for (uint32_t k1 = pass->squares + tc_warp(); k1 < (uint32_t)shape.squares;
         k1 += (uint32_t)shape.warps)
        ra_write_square(k1, zeros);
    ra_sync(shape);
    ra_tile_to_row(pass, shape, tc_block(), -exponent);
}

#endif

// A register-resident convolution of FP16, between its two outer stages. The inverse FFT is
// conj(FFT(conj(Y))) with the stages in reverse, by decimation in time. So both ways have the same
// matrices and twiddles, and no digit reversal is needed.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_FILTER_H
#define FFT_KERNELS_REGISTERS_DEVICE_FILTER_H

#include "device/primitives.h"
#include "fft/kernels/registers/device/inner_stages.h"

TC_DEVICE void reg_fragment_amax(reg_shape shape, const reg_fragment *x, uint32_t amaxes[4]) {
    TC_UNROLL
    for (int i = 0; i < 4 * reg_signal_quads(shape); i++)
        amaxes[i % 4] = tc_absmax_f16x2(amaxes[i % 4], x->quads[i / 4][i % 4]);
}

TC_DEVICE float reg_largest(const uint32_t amaxes[4]) {
    const fft_complex parts = fft_unpack(tc_absmax_f16x2(tc_absmax_f16x2(amaxes[0], amaxes[1]),
                                                         tc_absmax_f16x2(amaxes[2], amaxes[3])));
    return fmaxf(parts.re, parts.im);
}

// The exponent that brings the largest of the FFT's threads' `own` into [2^14, 2^15). The whole
// block calls it.
TC_DEVICE int32_t reg_fft_exponent(reg_shape shape, float own) {
    const uint32_t mailbox = reg_tile_start(shape) + REG_TILE_BYTES(shape);
    uint32_t amax = tc_warp_max(tc_bits_of(own));
    if (shape.warps > 1) {
        if (tc_thread() % 32 == 0)
            smooth_set_shared_word(mailbox + tc_thread() / 32 % (uint32_t)shape.warps * 4, amax);
        tc_block_sync();
        amax = tc_warp_max(smooth_shared_word(mailbox + tc_thread() % (uint32_t)shape.warps * 4));
    }
    return fft_exponent_for(amax);
}

// A long filter's spectrum does not stay in L1. While a round is in registers, its place is free.
TC_DEVICE bool reg_fetches_spectrum(reg_shape shape) {
    return reg_fft_points(shape) >= 8192;
}

TC_DEVICE void reg_fetch_spectrum(reg_shape shape, const uint8_t *spectrum, uint32_t first) {
    tc_warp_sync();
    TC_UNROLL
    for (int point = 0; point < 8; point++)
        tc_cp_async(reg_tile_start(shape) + reg_lane_order(shape, first, point),
                    spectrum + reg_lane_order(shape, first, 0) + 512 * point, 4);
}

// From the staying stage to the conjugate of the product, and back through the tail.
TC_DEVICE void reg_filter_squares(const uint8_t *inner, reg_shape shape, const uint8_t *spectrum,
                                  uint32_t first, reg_squares *x) {
    uint32_t matrix[16];
    reg_read_inner_table(inner, REG_STAYING_MATRIX, 4, matrix);
    reg_squares filtered = *x;
    TC_UNROLL
    for (int half = 0; half < 2; half++) {
        uint32_t factors[4][REG_SQUARES_AT_ONCE];
        TC_UNROLL
        for (int i = 0; i < 4 && !reg_fetches_spectrum(shape); i++)
            tc_global_read(factors[i],
                           spectrum + reg_lane_order(shape, first, 0) + 512 * (4 * half + i), 16);
        fft_complex y[4][REG_SQUARES_AT_ONCE];
        reg_half_squares(shape, matrix, x, half, y);
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            fft_complex twiddles[4];
            reg_tail_twiddles(inner, shape, 4 * half + i, twiddles);
            reg_twiddle_tail(shape, twiddles, y[i]);
            reg_transform_tail(shape, y[i]);
            if (reg_fetches_spectrum(shape) && half == 0 && i == 0)
                tc_cp_async_wait();
            if (reg_fetches_spectrum(shape))
                tc_shared_load(factors[i],
                               reg_tile_start(shape) + reg_lane_order(shape, first, 4 * half + i),
                               4);
            TC_UNROLL
            for (int square = 0; square < REG_ROUND_SQUARES(shape); square++) {
                const fft_complex a = y[i][square];
                const fft_complex b = fft_unpack(factors[i][square]);
                y[i][square].re = a.re * b.re - a.im * b.im;
                y[i][square].im = -a.re * b.im - a.im * b.re;
            }
            reg_transform_tail(shape, y[i]);
            reg_twiddle_tail(shape, twiddles, y[i]);
            TC_UNROLL
            for (int square = 0; square < REG_ROUND_SQUARES(shape); square++)
                filtered.at[square][i % 2][2 * half + i / 2] = fft_pack(y[i][square]);
        }
    }
    *x = filtered;
}

// The inverse's last inner stage, and the outer stage's twiddles W_N^(k1 u).
TC_DEVICE void reg_last_inner_stage(const uint8_t *inner, reg_shape shape, uint32_t first,
                                    reg_squares *x) {
    uint32_t matrix[16];
    reg_read_inner_table(inner, REG_STAYING_MATRIX, 4, matrix);
    TC_UNROLL
    for (int square = 0; square < REG_ROUND_SQUARES(shape); square++) {
        const float angle =
            reg_fft_angle(shape, first / reg_inner_length(shape) + (uint32_t)(square / shape.tail));
        const fft_complex step = smooth_root(angle * (float)(16 * shape.tail));
        fft_complex y[2][4];
        reg_half_square(matrix, x, square, 0, y[0]);
        reg_half_square(matrix, x, square, 1, y[1]);
        TC_UNROLL
        for (int m = 0; m < 2; m++) {
            const float time =
                (float)reg_inner_point(shape) + (float)(m * shape.tail + square % shape.tail);
            fft_complex twiddles[4];
            reg_four_twiddles(twiddles, smooth_root(angle * time), step);
            TC_UNROLL
            for (int q = 0; q < 4; q++)
                x->at[square][m][q] = fft_pack(fft_product(y[q / 2][q % 2 * 2 + m], twiddles[q]));
        }
    }
}

// In place in shared memory. The caller puts a barrier before and after.
TC_DEVICE void reg_filter_inner_ffts(const uint8_t *inner, reg_shape shape,
                                     const uint8_t *spectrum) {
    REG_FOR_EACH_ROUND(first, shape) {
        reg_squares x;
        reg_move_squares(shape, first, &x, false);
        if (reg_fetches_spectrum(shape))
            reg_fetch_spectrum(shape, spectrum, first);
        reg_crossing_stage(inner, shape, &x, true);
        reg_filter_squares(inner, shape, spectrum, first, &x);
        reg_crossing_stage(inner, shape, &x, false);
        reg_last_inner_stage(inner, shape, first, &x);
        if (reg_fetches_spectrum(shape))
            tc_warp_sync();
        reg_move_squares(shape, first, &x, true);
    }
}

#endif

// Filters a line of FP16, from one rim to the other. The way back is the way there in reverse, on
// the conjugate, so both have the same matrices and twiddles.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_FILTER_H
#define FFT_KERNELS_REGISTERS_DEVICE_FILTER_H

#include "device/gather_primitives.h"
#include "fft/kernels/registers/device/inner_stages.h"

TC_DEVICE void mix_survey_strip(mix_line line, const mix_strip *x, uint32_t largest[4]) {
    TC_UNROLL
    for (int i = 0; i < 4 * mix_signal_quads(line); i++)
        largest[i % 4] = tc_larger_halves(largest[i % 4], x->quads[i / 4][i % 4]);
}

// The exponent that brings the line's largest number into [2^14, 2^15). The whole block calls it.
TC_DEVICE int32_t mix_line_lift(mix_line line, const uint32_t largest[4]) {
    const uint32_t mailbox = 4 * mix_line_points(line);
    const fft_complex parts = fft_unpack(tc_larger_halves(
        tc_larger_halves(largest[0], largest[1]), tc_larger_halves(largest[2], largest[3])));
    uint32_t peak = tc_warp_max(tc_bits_of(fmaxf(parts.re, parts.im)));
    if (line.warps > 1) {
        if (tc_thread() % 32 == 0)
            mix_set_shared_word(mailbox + tc_thread() / 8, peak);
        tc_block_sync();
        peak = tc_warp_max(mix_shared_word(mailbox + tc_thread() % (uint32_t)line.warps * 4));
    }
    return (MIX_UNIT_PEAK >> 23) - (int32_t)(peak >> 23);
}

// A long line's spectrum does not stay in L1. While a round is in registers, its place is free.
TC_DEVICE bool mix_fetches_spectrum(mix_line line) {
    return mix_line_points(line) >= 8192;
}

TC_DEVICE void mix_fetch_spectrum(const uint8_t *spectrum, uint32_t first) {
    tc_warp_sync();
    TC_UNROLL
    for (int point = 0; point < 8; point++)
        tc_fetch(mix_lane_order(first, point), spectrum + mix_lane_order(first, 0) + 512 * point,
                 4);
}

// From the second stage to the conjugate of the product, and back through the tail.
TC_DEVICE void mix_filter_squares(const mix_pass *pass, mix_line line, const uint8_t *spectrum,
                                  uint32_t first, mix_squares *x) {
    uint32_t matrix[16];
    mix_read_core_table(pass, MIX_STAYING_MATRIX, 4, matrix);
    mix_squares filtered;
    TC_UNROLL
    for (int half = 0; half < 2; half++) {
        uint32_t factors[4][MIX_SQUARES_AT_ONCE];
        TC_UNROLL
        for (int i = 0; i < 4 && !mix_fetches_spectrum(line); i++)
            tc_global_read(factors[i], spectrum + mix_lane_order(first, 0) + 512 * (4 * half + i),
                           16);
        fft_complex y[4][MIX_SQUARES_AT_ONCE];
        mix_half_squares(matrix, x, half, y);
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            fft_complex twiddles[4];
            mix_tail_twiddles(pass, line, 4 * half + i, twiddles);
            mix_twiddle_tail(line, twiddles, y[i]);
            mix_transform_tail(line, y[i]);
            if (mix_fetches_spectrum(line) && half == 0 && i == 0)
                tc_fetch_wait();
            if (mix_fetches_spectrum(line))
                tc_shared_load(factors[i], mix_lane_order(first, 4 * half + i), 4);
            TC_UNROLL
            for (int square = 0; square < MIX_SQUARES_AT_ONCE; square++) {
                const fft_complex a = y[i][square];
                const fft_complex b = fft_unpack(factors[i][square]);
                y[i][square].re = a.re * b.re - a.im * b.im;
                y[i][square].im = -a.re * b.im - a.im * b.re;
            }
            mix_transform_tail(line, y[i]);
            mix_twiddle_tail(line, twiddles, y[i]);
            TC_UNROLL
            for (int square = 0; square < MIX_SQUARES_AT_ONCE; square++)
                filtered.at[square][i % 2][2 * half + i / 2] = fft_pack(y[i][square]);
        }
    }
    *x = filtered;
}

// The core's last stage, and the rim's twiddles.
TC_DEVICE void mix_leave_squares(const mix_pass *pass, mix_line line, uint32_t first,
                                 mix_squares *x) {
    uint32_t matrix[16];
    mix_read_core_table(pass, MIX_STAYING_MATRIX, 4, matrix);
    TC_UNROLL
    for (int square = 0; square < MIX_SQUARES_AT_ONCE; square++) {
        const float angle =
            mix_line_angle(line, first / mix_chunk_points(line) + (uint32_t)(square / line.tail));
        const fft_complex step = mix_root(angle * (float)(16 * line.tail));
        fft_complex y[2][4];
        mix_half_square(matrix, x, square, 0, y[0]);
        mix_half_square(matrix, x, square, 1, y[1]);
        TC_UNROLL
        for (int m = 0; m < 2; m++) {
            const float time =
                (float)mix_core_point(line) + (float)(m * line.tail + square % line.tail);
            fft_complex twiddles[4];
            mix_four_twiddles(twiddles, mix_root(angle * time), step);
            TC_UNROLL
            for (int q = 0; q < 4; q++)
                x->at[square][m][q] = fft_pack(fft_product(y[q / 2][q % 2 * 2 + m], twiddles[q]));
        }
    }
}

// In place in shared memory. The caller puts a barrier on each side.
TC_DEVICE void mix_filter_chunks(const mix_pass *pass, mix_line line, const uint8_t *spectrum) {
    MIX_FOR_EACH_ROUND(first, line) {
        mix_squares x;
        mix_move_squares(line, first, &x, false);
        if (mix_fetches_spectrum(line))
            mix_fetch_spectrum(spectrum, first);
        mix_cross_squares(pass, &x, true);
        mix_filter_squares(pass, line, spectrum, first, &x);
        mix_cross_squares(pass, &x, false);
        mix_leave_squares(pass, line, first, &x);
        if (mix_fetches_spectrum(line))
            tc_warp_sync();
        mix_move_squares(line, first, &x, true);
    }
}

#endif

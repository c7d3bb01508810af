// Bluestein's algorithm, for a length n with a large prime factor. With the chirp c[t] = exp(-pi i
// t^2 / n),
//
//     X[k] = c[k] sum_t (x[t] c[t]) conj(c[k - t])
//
// and the sum is a convolution, by a register-resident FFT of N >= 2n points. Such lengths are
// seldom aligned, so each warp takes its fragments between global and shared memory by words. An
// inverse transform conjugates on load and on store.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_BLUESTEIN_H
#define FFT_KERNELS_REGISTERS_DEVICE_BLUESTEIN_H

#include "fft/kernels/registers/device/filter.h"
#include "fft/kernels/registers/device/row.h"
#include "fft/kernels/smooth/device/halves.h"

// The first columns of the fragments that this warp takes.
#define REG_FOR_EACH_FRAGMENT(first, shape)                                                  \
    TC_ROLLED                                                                                \
    for (uint32_t first = tc_warp() * REG_FRAGMENT_COLUMNS; first < reg_inner_length(shape); \
         first += (uint32_t)(shape).warps * REG_FRAGMENT_COLUMNS)

TC_DEVICE uint32_t reg_lane_column(uint32_t first) {
    return first + tc_thread() % 32 / 4 * 4;
}

TC_DEVICE void reg_fetch_fragment(reg_shape shape, const reg_row *from, uint32_t first) {
    const uint32_t point = first + tc_thread() % 32;
    const uint32_t place = reg_fft_place(shape, point);
    const uint8_t *data = from->data + 4 * point;
    TC_UNROLL
    for (int row = 0; row < 4 * reg_signal_quads(shape); row++) {
        const uint32_t step = (uint32_t)row * reg_inner_length(shape);
        tc_cp_async_or_zero(reg_fft_step(shape, place, step), data + 4 * step, 1,
                            point + step < from->count);
    }
}

TC_DEVICE int32_t reg_fetched_exponent(reg_shape shape) {
    uint32_t amaxes[4] = {1, 0, 0, 0};
    tc_cp_async_wait();
    tc_warp_sync();
    REG_FOR_EACH_FRAGMENT(first, shape) {
        reg_fragment x;
        reg_read_quads(shape, reg_lane_column(first), 0, reg_signal_quads(shape), &x);
        reg_fragment_amax(shape, &x, amaxes);
    }
    return reg_fft_exponent(shape, amaxes);
}

// Past the last fragment it reads nothing.
TC_DEVICE void reg_read_chirp(const smooth_arguments *pass, reg_shape shape, uint32_t first,
                              reg_fragment *chirp) {
    const uint8_t *table = pass->tables + (pass->chirps[FFT_INPUT].table +
                                           4 * reg_outer_point(shape, reg_lane_column(first)));
    if (first >= reg_inner_length(shape))
        return;
    TC_UNROLL
    for (int quad = 0; quad < reg_signal_quads(shape); quad++)
        tc_global_read(chirp->quads[quad], table + 4 * reg_outer_step(shape, 0, quad), 16);
}

TC_DEVICE void reg_read_next_chirp(const smooth_arguments *pass, reg_shape shape, uint32_t first,
                                   reg_fragment *chirp) {
    reg_read_chirp(pass, shape, first + (uint32_t)shape.warps * REG_FRAGMENT_COLUMNS, chirp);
}

// The product is in FP16, so as much of the exponent as FP16 can hold comes before it. The filter's
// middle tap is at N/2; a factor of (-1)^k1 = (-1)^k on the spectrum shifts the results back by
// that.
TC_DEVICE void reg_chirp_then_outer_stage(const smooth_arguments *pass, reg_shape shape,
                                          const reg_outer_matrix *matrix, int32_t exponent,
                                          reg_fragment *chirp) {
    const int32_t early = fft_clamped(exponent, 15);
    const uint32_t powers = smooth_powers_of_two(early) ^ smooth_conjugating_bit(pass, FFT_INPUT);
    const float scale = pass->stages[0].scale * fft_power_of_two(exponent - early);
    REG_FOR_EACH_FRAGMENT(first, shape) {
        reg_fragment x;
        reg_read_quads(shape, reg_lane_column(first), 0, reg_signal_quads(shape), &x);
        TC_UNROLL
        for (int i = 0; i < 4 * reg_signal_quads(shape); i++) {
            uint32_t *word = &x.quads[i / 4][i % 4];
            *word =
                smooth_complex_product(tc_multiply_add_halves(*word, powers, SMOOTH_NEGATIVE_ZEROS),
                                       chirp->quads[i / 4][i % 4]);
        }
        reg_read_next_chirp(pass, shape, first, chirp);
        reg_first_outer_stage(shape, matrix, &x, reg_lane_column(first), 0,
                              tc_thread() % 2 ? -scale : scale);
    }
}

// `factors` are for the result's two parts.
TC_DEVICE void reg_outer_stage_then_chirp(reg_shape shape, const reg_outer_matrix *matrix,
                                          uint32_t first, const reg_fragment *chirp,
                                          fft_complex factors) {
    const uint32_t place = reg_fft_place(shape, reg_outer_point(shape, reg_lane_column(first)));
    reg_fragment x;
    reg_read_fragment(shape, reg_lane_column(first), 0, &x);
    fft_complex y[2][4];
    TC_UNROLL
    for (int quad = 0; quad < reg_signal_quads(shape); quad++) {
        if (quad % 2 == 0)
            reg_outer_octet(shape, matrix, &x, shape.rows / 4, 0, quad / 2, y);
        uint32_t words[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const fft_complex result = {y[quad % 2][i].re, -y[quad % 2][i].im};
            const fft_complex product = fft_product(result, fft_unpack(chirp->quads[quad][i]));
            words[i] = tc_pack(product.re * factors.re, product.im * factors.im);
        }
        tc_shared_store(reg_fft_step(shape, place, reg_outer_step(shape, 0, quad)), words, 4);
    }
}

TC_DEVICE void reg_store_fragment(reg_shape shape, const reg_row *to, uint32_t first) {
    const uint32_t point = first + tc_thread() % 32;
    const uint32_t place = reg_fft_place(shape, point);
    uint8_t *data = to->data + 4 * point;
    uint32_t words[SMOOTH_MAX_RADIX / 2];
    tc_warp_sync();
    TC_UNROLL
    for (int row = 0; row < shape.rows / 2; row++)
        words[row] =
            smooth_shared_word(reg_fft_step(shape, place, (uint32_t)row * reg_inner_length(shape)));
    TC_UNROLL
    for (int row = 0; row < shape.rows / 2; row++) {
        const uint32_t step = (uint32_t)row * reg_inner_length(shape);
        if (point + step < to->count)
            tc_global_store(data + 4 * step, &words[row], 1);
    }
}

TC_DEVICE void reg_run_bluestein(const smooth_arguments *pass, reg_shape shape) {
    const smooth_tile tile = smooth_locate(pass, FFT_INPUT, 0);
    const reg_row from = reg_row_of(&pass->access[FFT_INPUT], &tile);
    REG_FOR_EACH_FRAGMENT(first, shape)
    reg_fetch_fragment(shape, &from, first);
    reg_prefetch_row(pass);
    reg_outer_matrix matrix;
    reg_fragment chirp = {{{0}}};
    reg_load_outer_matrix(pass, shape, &matrix);
    reg_read_chirp(pass, shape, tc_warp() * REG_FRAGMENT_COLUMNS, &chirp);
    const int32_t filter_exponent = (int32_t)fft_read(tile.spectrum, 4);
    const int32_t exponent = reg_fetched_exponent(shape);
    reg_chirp_then_outer_stage(pass, shape, &matrix, exponent, &chirp);
    tc_block_sync();
    reg_filter_inner_ffts(pass, shape, tile.spectrum + SMOOTH_SPECTRUM_HEADER_BYTES);

    reg_fragment again = {{{0}}};
    reg_load_outer_matrix(pass, shape, &matrix);
    reg_read_chirp(pass, shape, tc_warp() * REG_FRAGMENT_COLUMNS, &again);
    const smooth_tile last = smooth_locate(pass, FFT_OUTPUT, 0);
    const reg_row to = reg_row_of(&pass->access[FFT_OUTPUT], &last);
    const float factor = smooth_clamped_gain(pass, filter_exponent - exponent);
    const fft_complex factors = {factor, factor * pass->access[FFT_OUTPUT].conjugation};
    tc_block_sync();
    REG_FOR_EACH_FRAGMENT(first, shape) {
        reg_outer_stage_then_chirp(shape, &matrix, first, &again, factors);
        reg_read_next_chirp(pass, shape, first, &again);
        reg_store_fragment(shape, &to, first);
    }
}

#endif

// Transforms a length with a large prime factor in one padded line: times a chirp, through a
// filter, and times the chirp again. Such lengths are seldom aligned, so each warp takes its strips
// between global and shared memory by words. An inverse transform conjugates at both ends.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_BLUESTEIN_H
#define FFT_KERNELS_REGISTERS_DEVICE_BLUESTEIN_H

#include "fft/kernels/registers/device/filter.h"
#include "fft/kernels/registers/device/row.h"
#include "fft/kernels/smooth/device/halves.h"

// The first columns of the strips that this warp takes.
#define MIX_FOR_EACH_STRIP(first, line)                                                  \
    TC_ROLLED                                                                            \
    for (uint32_t first = tc_warp() * MIX_STRIP_COLUMNS; first < mix_chunk_points(line); \
         first += (uint32_t)(line).warps * MIX_STRIP_COLUMNS)

TC_DEVICE uint32_t mix_lane_column(uint32_t first) {
    return first + tc_thread() % 32 / 4 * 4;
}

TC_DEVICE void mix_fetch_strip(mix_line line, const mix_stretch *from, uint32_t first) {
    const uint32_t point = first + tc_thread() % 32;
    const uint32_t place = mix_line_place(line, point);
    const uint8_t *data = from->data + 4 * point;
    TC_UNROLL
    for (int row = 0; row < 4 * mix_signal_quads(line); row++) {
        const uint32_t step = (uint32_t)row * mix_chunk_points(line);
        tc_fetch_or_zero(mix_line_step(line, place, step), data + 4 * step, 1,
                         point + step < from->count);
    }
}

TC_DEVICE int32_t mix_survey_fetched(mix_line line) {
    uint32_t largest[4] = {1, 0, 0, 0};
    tc_fetch_wait();
    tc_warp_sync();
    MIX_FOR_EACH_STRIP(first, line) {
        mix_strip x;
        mix_read_quads(line, mix_lane_column(first), 0, mix_signal_quads(line), &x);
        mix_survey_strip(line, &x, largest);
    }
    return mix_line_lift(line, largest);
}

// Past the last strip it reads nothing.
TC_DEVICE void mix_read_chirp(const mix_pass *pass, mix_line line, uint32_t first,
                              mix_strip *chirp) {
    const uint8_t *table = pass->tables + (pass->chirps[FFT_INPUT].table +
                                           4 * mix_rim_point(line, mix_lane_column(first)));
    if (first >= mix_chunk_points(line))
        return;
    TC_UNROLL
    for (int quad = 0; quad < mix_signal_quads(line); quad++)
        tc_global_read(chirp->quads[quad], table + 4 * mix_rim_step(line, 0, quad), 16);
}

TC_DEVICE void mix_read_next_chirp(const mix_pass *pass, mix_line line, uint32_t first,
                                   mix_strip *chirp) {
    mix_read_chirp(pass, line, first + (uint32_t)line.warps * MIX_STRIP_COLUMNS, chirp);
}

// The product is in FP16, so as much of the lift as FP16 can hold comes before it. The filter's
// middle tap is at half the line; negating the rim's odd rows turns the results back from there.
TC_DEVICE void mix_enter_chirped(const mix_pass *pass, mix_line line, const mix_rim_matrix *matrix,
                                 int32_t lift, mix_strip *chirp) {
    const int32_t early = mix_clamped(lift, 15);
    const uint32_t powers = mix_powers_of_two(early) ^ mix_conjugating_bit(pass, FFT_INPUT);
    const float scale = pass->stages[0].scale * mix_power_of_two(lift - early);
    MIX_FOR_EACH_STRIP(first, line) {
        mix_strip x;
        mix_read_quads(line, mix_lane_column(first), 0, mix_signal_quads(line), &x);
        TC_UNROLL
        for (int i = 0; i < 4 * mix_signal_quads(line); i++) {
            uint32_t *word = &x.quads[i / 4][i % 4];
            *word = mix_complex_product(tc_multiply_add_halves(*word, powers, MIX_NEGATIVE_ZEROS),
                                        chirp->quads[i / 4][i % 4]);
        }
        mix_read_next_chirp(pass, line, first, chirp);
        mix_enter_strip(line, matrix, &x, mix_lane_column(first), 0,
                        tc_thread() % 2 ? -scale : scale);
    }
}

// `factors` are for the result's two parts.
TC_DEVICE void mix_leave_chirped(mix_line line, const mix_rim_matrix *matrix, uint32_t first,
                                 const mix_strip *chirp, fft_complex factors) {
    const uint32_t place = mix_line_place(line, mix_rim_point(line, mix_lane_column(first)));
    mix_strip x;
    mix_read_strip(line, mix_lane_column(first), 0, &x);
    fft_complex y[2][4];
    TC_UNROLL
    for (int quad = 0; quad < mix_signal_quads(line); quad++) {
        if (quad % 2 == 0)
            mix_rim_octet(line, matrix, &x, line.rows / 4, 0, quad / 2, y);
        uint32_t words[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const fft_complex result = {y[quad % 2][i].re, -y[quad % 2][i].im};
            const fft_complex product = fft_product(result, fft_unpack(chirp->quads[quad][i]));
            words[i] = tc_pack(product.re * factors.re, product.im * factors.im);
        }
        tc_shared_store(mix_line_step(line, place, mix_rim_step(line, 0, quad)), words, 4);
    }
}

TC_DEVICE void mix_store_strip(mix_line line, const mix_stretch *to, uint32_t first) {
    const uint32_t point = first + tc_thread() % 32;
    const uint32_t place = mix_line_place(line, point);
    uint8_t *data = to->data + 4 * point;
    uint32_t words[MIX_MAX_RADIX / 2];
    tc_warp_sync();
    TC_UNROLL
    for (int row = 0; row < line.rows / 2; row++)
        words[row] =
            mix_shared_word(mix_line_step(line, place, (uint32_t)row * mix_chunk_points(line)));
    TC_UNROLL
    for (int row = 0; row < line.rows / 2; row++) {
        const uint32_t step = (uint32_t)row * mix_chunk_points(line);
        if (point + step < to->count)
            tc_global_store(data + 4 * step, &words[row], 1);
    }
}

TC_DEVICE void mix_run_bluestein(const mix_pass *pass, mix_line line) {
    const mix_tile tile = mix_locate(pass, FFT_INPUT, 0);
    const mix_stretch from = mix_stretch_of(&pass->ends[FFT_INPUT], &tile);
    MIX_FOR_EACH_STRIP(first, line)
    mix_fetch_strip(line, &from, first);
    mix_prefetch_line(pass);
    mix_rim_matrix matrix;
    mix_strip chirp = {{{0}}};
    mix_load_rim_matrix(pass, line, &matrix);
    mix_read_chirp(pass, line, tc_warp() * MIX_STRIP_COLUMNS, &chirp);
    const int32_t filter_exponent = (int32_t)mix_read(tile.spectrum, 4);
    const int32_t lift = mix_survey_fetched(line);
    mix_enter_chirped(pass, line, &matrix, lift, &chirp);
    tc_block_sync();
    mix_filter_chunks(pass, line, tile.spectrum + MIX_SPECTRUM_HEADER_BYTES);

    mix_strip again = {{{0}}};
    mix_load_rim_matrix(pass, line, &matrix);
    mix_read_chirp(pass, line, tc_warp() * MIX_STRIP_COLUMNS, &again);
    const mix_tile last = mix_locate(pass, FFT_OUTPUT, 0);
    const mix_stretch to = mix_stretch_of(&pass->ends[FFT_OUTPUT], &last);
    const float factor = mix_clamped_gain(pass, filter_exponent - lift);
    const fft_complex factors = {factor, factor * pass->ends[FFT_OUTPUT].conjugation};
    tc_block_sync();
    MIX_FOR_EACH_STRIP(first, line) {
        mix_leave_chirped(line, &matrix, first, &again, factors);
        mix_read_next_chirp(pass, line, first, &again);
        mix_store_strip(line, &to, first);
    }
}

#endif

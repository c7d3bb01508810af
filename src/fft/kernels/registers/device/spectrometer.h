// Sums the power of windowed frames of complex integers, a line at a time. The sums follow the
// line in shared memory, and each has one owner, so the bits are the same on every run.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_SPECTROMETER_H
#define FFT_KERNELS_REGISTERS_DEVICE_SPECTROMETER_H

#include "fft/kernels/registers/device/inner_stages.h"
#include "fft/kernels/smooth/device/direct.h"
#include "fft/kernels/smooth/device/power.h"

// Takes integers to their share of [-2^15, 2^15]. An inverse transform has the power of the
// conjugate's forward one.
typedef struct {
    fft_complex factor, bias;
} mix_leveller;

TC_DEVICE uint32_t mix_levelled(fft_complex value, mix_leveller level, float weight) {
    return tc_pack((value.re * level.factor.re + level.bias.re) * weight,
                   (value.im * level.factor.im + level.bias.im) * weight);
}

// The strips that a lane loads at once.
TC_DEVICE int mix_strip_batch(mix_line line) {
    return line.rows > 16 ? 1 : mix_strip_count(line);
}

// `format` is a constant.
TC_DEVICE void mix_load_frame_as(const mix_pass *pass, mix_line line, const uint8_t *frame,
                                 uint32_t column, mix_leveller level, fft_format format,
                                 mix_strip *x) {
    const uint32_t point = mix_rim_point(line, column);
    const uint32_t point_bytes = 2 * FFT_FORMAT_BYTES(format);
    const float *window = pass->ends[FFT_INPUT].maps[0].weights + point;
    const int strips = mix_strip_batch(line);
    TC_UNROLL
    for (int i = 0; i < strips * line.rows / 4; i++)
        tc_global_read(x[i % strips].quads[i / strips],
                       frame + point * point_bytes +
                           mix_rim_step(line, i % strips, i / strips) * point_bytes,
                       4 * (int)point_bytes);
    TC_UNROLL
    for (int i = 0; i < strips * line.rows / 4; i++) {
        uint32_t *words = x[i % strips].quads[i / strips];
        uint32_t weights[4];
        tc_global_read(weights, window + mix_rim_step(line, i % strips, i / strips), 16);
        fft_complex values[4];
        mix_decode_neighbours(values, words, format);
        TC_UNROLL
        for (int j = 0; j < 4; j++)
            words[j] = mix_levelled(values[j], level, tc_float_of(weights[j]));
    }
}

// For a frame that is not aligned, or that reaches past its signal.
TC_DEVICE void mix_stage_frame(const mix_pass *pass, mix_line line, const mix_tile *tile,
                               mix_leveller level) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    TC_ROLLED
    for (uint32_t point = tc_thread(); point < mix_line_points(line);
         point += 32 * (uint32_t)line.warps) {
        const mix_value found = mix_find(&end->maps[0], (int32_t)point, tile->at.origin);
        uint32_t word = 0;
        if (found.exists) {
            const uint8_t *from = end->data + tile->at.address + found.address;
            const fft_complex value = {mix_read_number(from, end->format),
                                       mix_read_number(from + end->imaginary, end->format)};
            word = mix_levelled(value, level, found.weight);
        }
        mix_set_shared_word(mix_line_place(line, point), word);
    }
    tc_block_sync();
}

TC_DEVICE void mix_enter_frame(const mix_pass *pass, mix_line line, const mix_tile *tile,
                               mix_leveller level) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    const uint8_t *frame = mix_direct_rows(end, tile);
    if (!frame)
        mix_stage_frame(pass, line, tile, level);
    TC_ROLLED
    for (uint32_t at = 128 * tc_thread();
         frame && tile->is_followed && at < mix_line_points(line) * (uint32_t)end->point_step;
         at += 128 * 32 * (uint32_t)line.warps)
        tc_global_foresee(frame + end->direct_step + at);
    TC_ROLLED
    for (int first = 0; first < mix_strip_count(line); first += mix_strip_batch(line)) {
        // Pinned, the twiddles are not kept from frame to frame in registers that do not exist.
        const uint32_t column =
            tc_pin_word(mix_rim_column(line) + (uint32_t)first * MIX_STRIP_COLUMNS);
        if (mix_rim_column(line) >= mix_chunk_points(line))
            return;
        mix_strip strips[MIX_MAX_STRIPS];
        if (!frame) {
            TC_UNROLL
            for (int strip = 0; strip < mix_strip_batch(line); strip++)
                mix_read_strip(line, column, strip, &strips[strip]);
        } else if (end->format == FFT_INT8) {
            mix_load_frame_as(pass, line, frame, column, level, FFT_INT8, strips);
        } else if (end->format == FFT_UINT8) {
            mix_load_frame_as(pass, line, frame, column, level, FFT_UINT8, strips);
        } else {
            mix_load_frame_as(pass, line, frame, column, level, FFT_INT16, strips);
        }
        mix_rim_matrix matrix;
        mix_load_rim_matrix(pass, line, &matrix);
        TC_UNROLL
        for (int strip = 0; strip < mix_strip_batch(line); strip++)
            mix_enter_strip(line, &matrix, &strips[strip], column, strip, pass->stages[0].scale);
    }
}

TC_DEVICE void mix_sum_squares(const mix_pass *pass, mix_line line, uint32_t first,
                               const mix_squares *x) {
    uint32_t matrix[16];
    mix_read_core_table(pass, MIX_STAYING_MATRIX, 4, matrix);
    TC_UNROLL
    for (int half = 0; half < 2; half++) {
        fft_complex y[4][MIX_SQUARES_AT_ONCE];
        mix_half_squares(matrix, x, half, y);
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const uint32_t offset = 4 * mix_line_points(line) + mix_lane_order(first, 4 * half + i);
            fft_complex twiddles[4];
            mix_tail_twiddles(pass, line, 4 * half + i, twiddles);
            mix_twiddle_tail(line, twiddles, y[i]);
            mix_transform_tail(line, y[i]);
            uint32_t sums[MIX_SQUARES_AT_ONCE];
            tc_shared_load(sums, offset, 4);
            TC_UNROLL
            for (int j = 0; j < MIX_SQUARES_AT_ONCE; j++)
                sums[j] = tc_bits_of(y[i][j].re * y[i][j].re +
                                     (y[i][j].im * y[i][j].im + tc_float_of(sums[j])));
            tc_shared_store(offset, sums, 4);
        }
    }
}

TC_DEVICE void mix_run_spectrometer(const mix_pass *pass, mix_line line) {
    const int32_t lift = (MIX_UNIT_PEAK >> 23) - (int32_t)(pass->peak >> 23);
    const mix_end *in = &pass->ends[FFT_INPUT];
    const fft_complex factor = {mix_power_of_two(lift), mix_power_of_two(lift) * in->conjugation};
    const mix_leveller level = {factor, fft_scaled(factor, -in->offset)};
    mix_clear(pass, pass->tile_bytes);
    bool is_followed = true;
    TC_ROLLED
    for (uint32_t repeat = 0; is_followed; repeat++) {
        const mix_tile tile = mix_locate(pass, FFT_INPUT, repeat);
        is_followed = tile.is_followed;
        mix_enter_frame(pass, line, &tile, level);
        tc_block_sync();
        MIX_FOR_EACH_ROUND(first, line) {
            mix_squares x;
            mix_move_squares(line, first, &x, false);
            mix_cross_squares(pass, &x, true);
            mix_sum_squares(pass, line, first, &x);
        }
        tc_block_sync();
    }
    const mix_tile tile = mix_locate(pass, FFT_OUTPUT, 0);
    mix_store_power(pass, &tile, mix_clamped_gain(pass, -lift));
}

#endif

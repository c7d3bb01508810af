// Sums the power of windowed frames of complex integers, by a register-resident FFT of each. The
// sums follow the frame in shared memory, and each has one owner, so the bits are the same on every
// run.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_SPECTROMETER_H
#define FFT_KERNELS_REGISTERS_DEVICE_SPECTROMETER_H

#include "fft/kernels/registers/device/inner_stages.h"
#include "fft/kernels/smooth/device/direct.h"
#include "fft/kernels/smooth/device/power.h"

// Takes integers to their share of [-2^15, 2^15]. An inverse transform has the power of the
// conjugate's forward one.
typedef struct {
    fft_complex factor, bias;
} reg_scaler;

TC_DEVICE uint32_t reg_scaled_word(fft_complex value, reg_scaler scaler, float weight) {
    return tc_pack((value.re * scaler.factor.re + scaler.bias.re) * weight,
                   (value.im * scaler.factor.im + scaler.bias.im) * weight);
}

// The fragments that a lane loads at once.
TC_DEVICE int reg_fragment_burst(reg_shape shape) {
    return shape.rows > 16 ? 1 : reg_fragment_count(shape);
}

// `format` is a constant.
TC_DEVICE void reg_load_frame_as(const smooth_arguments *pass, reg_shape shape,
                                 const uint8_t *frame, uint32_t column, reg_scaler scaler,
                                 fft_format format, reg_fragment *x) {
    const uint32_t point = reg_outer_point(shape, column);
    const uint32_t point_bytes = 2 * FFT_FORMAT_BYTES(format);
    const float *window = pass->access[FFT_INPUT].maps[0].weights + point;
    const int fragments = reg_fragment_burst(shape);
    TC_UNROLL
    for (int i = 0; i < fragments * shape.rows / 4; i++)
        tc_global_read(x[i % fragments].quads[i / fragments],
                       frame + point * point_bytes +
                           reg_outer_step(shape, i % fragments, i / fragments) * point_bytes,
                       4 * (int)point_bytes);
    TC_UNROLL
    for (int i = 0; i < fragments * shape.rows / 4; i++) {
        uint32_t *words = x[i % fragments].quads[i / fragments];
        uint32_t weights[4];
        tc_global_read(weights, window + reg_outer_step(shape, i % fragments, i / fragments), 16);
        fft_complex values[4];
        fft_decode_vector(values, words, format);
        TC_UNROLL
        for (int j = 0; j < 4; j++)
            words[j] = reg_scaled_word(values[j], scaler, tc_float_of(weights[j]));
    }
}

// For a frame that is not aligned, or that reaches past its signal.
TC_DEVICE void reg_frame_to_shared(const smooth_arguments *pass, reg_shape shape,
                                   const smooth_tile *tile, reg_scaler scaler) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    TC_ROLLED
    for (uint32_t point = tc_thread(); point < reg_fft_points(shape);
         point += 32 * (uint32_t)shape.warps) {
        const fft_element found = fft_find(&access->maps[0], (int32_t)point, tile->at.origin);
        uint32_t word = 0;
        if (found.exists) {
            const uint8_t *from = access->data + tile->at.address + found.address;
            const fft_complex value = {fft_read_number(from, access->format),
                                       fft_read_number(from + access->imaginary, access->format)};
            word = reg_scaled_word(value, scaler, found.weight);
        }
        smooth_set_shared_word(reg_fft_place(shape, point), word);
    }
    tc_block_sync();
}

TC_DEVICE void reg_outer_stage_of_frame(const smooth_arguments *pass, reg_shape shape,
                                        const smooth_tile *tile, reg_scaler scaler) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    const uint8_t *frame = smooth_direct_rows(access, tile);
    if (!frame)
        reg_frame_to_shared(pass, shape, tile, scaler);
    TC_ROLLED
    for (uint32_t at = 128 * tc_thread();
         frame && tile->is_followed && at < reg_fft_points(shape) * (uint32_t)access->point_step;
         at += 128 * 32 * (uint32_t)shape.warps)
        tc_prefetch_l2(frame + access->direct_step + at);
    TC_ROLLED
    for (int first = 0; first < reg_fragment_count(shape); first += reg_fragment_burst(shape)) {
        // Pinned, the twiddles are not kept from frame to frame in registers that do not exist.
        const uint32_t column =
            tc_pin_word(reg_outer_column(shape) + (uint32_t)first * REG_FRAGMENT_COLUMNS);
        if (reg_outer_column(shape) >= reg_inner_length(shape))
            return;
        reg_fragment fragments[REG_MAX_FRAGMENTS];
        if (!frame) {
            TC_UNROLL
            for (int fragment = 0; fragment < reg_fragment_burst(shape); fragment++)
                reg_read_fragment(shape, column, fragment, &fragments[fragment]);
        } else if (access->format == FFT_INT8) {
            reg_load_frame_as(pass, shape, frame, column, scaler, FFT_INT8, fragments);
        } else if (access->format == FFT_UINT8) {
            reg_load_frame_as(pass, shape, frame, column, scaler, FFT_UINT8, fragments);
        } else {
            reg_load_frame_as(pass, shape, frame, column, scaler, FFT_INT16, fragments);
        }
        reg_outer_matrix matrix;
        reg_load_outer_matrix(pass->tables, pass->stages[0].matrix, shape, &matrix);
        TC_UNROLL
        for (int fragment = 0; fragment < reg_fragment_burst(shape); fragment++)
            reg_first_outer_stage(shape, &matrix, &fragments[fragment], column, fragment,
                                  pass->stages[0].scale);
    }
}

TC_DEVICE void reg_sum_power(const uint8_t *inner, reg_shape shape, uint32_t first,
                             const reg_squares *x) {
    uint32_t matrix[16];
    reg_read_inner_table(inner, REG_STAYING_MATRIX, 4, matrix);
    TC_UNROLL
    for (int half = 0; half < 2; half++) {
        fft_complex y[4][REG_SQUARES_AT_ONCE];
        reg_half_squares(shape, matrix, x, half, y);
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const uint32_t offset =
                4 * reg_fft_points(shape) + reg_lane_order(shape, first, 4 * half + i);
            fft_complex twiddles[4];
            reg_tail_twiddles(inner, shape, 4 * half + i, twiddles);
            reg_twiddle_tail(shape, twiddles, y[i]);
            reg_transform_tail(shape, y[i]);
            uint32_t sums[REG_SQUARES_AT_ONCE];
            tc_shared_load(sums, offset, 4);
            TC_UNROLL
            for (int j = 0; j < REG_SQUARES_AT_ONCE; j++)
                sums[j] = tc_bits_of(y[i][j].re * y[i][j].re +
                                     (y[i][j].im * y[i][j].im + tc_float_of(sums[j])));
            tc_shared_store(offset, sums, 4);
        }
    }
}

TC_DEVICE void reg_run_spectrometer(const smooth_arguments *pass, reg_shape shape) {
    const int32_t exponent = (FFT_UNIT_AMAX >> 23) - (int32_t)(pass->amax >> 23);
    const smooth_access *in = &pass->access[FFT_INPUT];
    const fft_complex factor = {fft_power_of_two(exponent),
                                fft_power_of_two(exponent) * in->conjugation};
    const reg_scaler scaler = {factor, fft_scaled(factor, -in->offset)};
    smooth_clear(pass, pass->tile_bytes);
    bool is_followed = true;
    TC_ROLLED
    for (uint32_t repeat = 0; is_followed; repeat++) {
        const smooth_tile tile = smooth_locate(pass, FFT_INPUT, repeat);
        is_followed = tile.is_followed;
        reg_outer_stage_of_frame(pass, shape, &tile, scaler);
        tc_block_sync();
        REG_FOR_EACH_ROUND(first, shape) {
            reg_squares x;
            reg_move_squares(shape, first, &x, false);
            const uint8_t *inner = reg_inner_table_of(pass->tables, pass->inner);
            reg_crossing_stage(inner, shape, &x, true);
            reg_sum_power(inner, shape, first, &x);
        }
        tc_block_sync();
    }
    const smooth_tile tile = smooth_locate(pass, FFT_OUTPUT, 0);
    smooth_store_power(pass, &tile, smooth_clamped_gain(pass, -exponent));
}

#endif

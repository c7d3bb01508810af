// Convolves one row of complex FP16 with a filter, by a register-resident FFT and its inverse.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_CONVOLVER_H
#define FFT_KERNELS_REGISTERS_DEVICE_CONVOLVER_H

#include "fft/kernels/registers/device/filter.h"
#include "fft/kernels/registers/device/row.h"

TC_DEVICE void reg_row_to_shared(reg_shape shape, const reg_row *from) {
    TC_ROLLED
    for (uint32_t point = tc_thread(); point < reg_fft_points(shape);
         point += 32 * (uint32_t)shape.warps) {
        const uint32_t place = reg_fft_place(shape, point);
        if (reg_row_has(from, point))
            tc_cp_async(place, from->data + 4 * point, 1);
        else
            smooth_set_shared_word(place, 0);
    }
    tc_cp_async_wait();
    tc_block_sync();
}

TC_DEVICE void reg_load_row(reg_shape shape, const reg_row *from, reg_fragment *x) {
    if (!from->in_vectors) {
        reg_row_to_shared(shape, from);
        TC_UNROLL
        for (int fragment = 0; fragment < reg_fragment_count(shape); fragment++)
            reg_read_fragment(shape, reg_outer_column(shape), fragment, &x[fragment]);
        return;
    }
    const uint32_t point = reg_outer_point(shape, reg_outer_column(shape));
    TC_UNROLL
    for (int i = 0; i < reg_fragment_count(shape) * shape.rows / 4; i++) {
        const int fragment = i % reg_fragment_count(shape);
        const int quad = i / reg_fragment_count(shape);
        const uint32_t step = reg_outer_step(shape, fragment, quad);
        tc_global_stream_if(reg_row_has(from, point + step), x[fragment].quads[quad],
                            from->data + 4 * point + 4 * step);
    }
}

TC_DEVICE int32_t reg_fragments_exponent(reg_shape shape, const reg_fragment *x) {
    uint32_t amaxes[4] = {1, 0, 0, 0};
    TC_UNROLL
    for (int fragment = 0; fragment < reg_fragment_count(shape); fragment++)
        reg_fragment_amax(shape, &x[fragment], amaxes);
    return reg_fft_exponent(shape, reg_largest(amaxes));
}

// A result that cannot go by vectors stays in shared memory.
TC_DEVICE void reg_last_outer_stage(reg_shape shape, const reg_outer_matrix *matrix, int fragment,
                                    float factor, const reg_row *to) {
    const uint32_t point = reg_outer_point(shape, reg_outer_column(shape));
    reg_fragment x;
    reg_read_fragment(shape, reg_outer_column(shape), fragment, &x);
    fft_complex y[2][4];
    TC_UNROLL
    for (int quad = 0; quad < shape.rows / 4; quad++) {
        if (quad % 2 == 0)
            reg_outer_octet(shape, matrix, &x, shape.rows / 4, 0, quad / 2, y);
        uint32_t words[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = tc_pack(y[quad % 2][i].re * factor, y[quad % 2][i].im * -factor);
        const uint32_t step = reg_outer_step(shape, fragment, quad);
        if (!to->in_vectors)
            tc_shared_store(reg_fft_step(shape, reg_fft_place(shape, point), step), words, 4);
        else if (reg_row_has(to, point + step))
            tc_global_store(to->data + 4 * point + 4 * step, words, 4);
    }
}

TC_DEVICE void reg_row_from_shared(reg_shape shape, const reg_row *to) {
    tc_block_sync();
    for (uint32_t point = to->first + tc_thread(); point < to->first + to->count;
         point += 32 * (uint32_t)shape.warps) {
        const uint32_t word = smooth_shared_word(reg_fft_place(shape, point));
        tc_global_store(to->data + 4 * point, &word, 1);
    }
}

TC_DEVICE void reg_run_convolver(const smooth_arguments *pass, reg_shape shape) {
    const smooth_tile tile = smooth_locate(pass, FFT_INPUT, 0);
    const reg_row from = reg_row_of(&pass->access[FFT_INPUT], &tile);
    reg_fragment fragments[REG_MAX_FRAGMENTS];
    reg_load_row(shape, &from, fragments);
    reg_prefetch_row(pass);
    reg_outer_matrix matrix;
    reg_load_outer_matrix(pass->tables, pass->stages[0].matrix, shape, &matrix);
    const int32_t filter_exponent = (int32_t)fft_read(tile.spectrum, 4);
    const int32_t exponent = reg_fragments_exponent(shape, fragments);
    // The test is always true. Without its branches the compiler starts every fragment at once, and
    // a shape with a tail has no registers for that.
    TC_UNROLL
    for (int fragment = 0; fragment < reg_fragment_count(shape); fragment++)
        if (shape.tail == 1 || (uint32_t)fragment < pass->threads)
            reg_first_outer_stage(shape, &matrix, &fragments[fragment], reg_outer_column(shape),
                                  fragment, pass->stages[0].scale * fft_power_of_two(exponent));
    tc_block_sync();
    reg_filter_inner_ffts(reg_inner_table_of(pass->tables, pass->inner), shape,
                          tile.spectrum + SMOOTH_SPECTRUM_HEADER_BYTES);

    reg_load_outer_matrix(pass->tables, pass->stages[0].matrix, shape, &matrix);
    const smooth_tile last = smooth_locate(pass, FFT_OUTPUT, 0);
    const reg_row to = reg_row_of(&pass->access[FFT_OUTPUT], &last);
    const float factor = smooth_clamped_gain(pass, filter_exponent - exponent);
    tc_block_sync();
    TC_UNROLL
    for (int fragment = 0; fragment < reg_fragment_count(shape); fragment++)
        reg_last_outer_stage(shape, &matrix, fragment, factor, &to);
    if (!to.in_vectors)
        reg_row_from_shared(shape, &to);
}

#endif

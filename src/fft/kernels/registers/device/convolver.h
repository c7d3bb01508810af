// Convolves one line of complex FP16 with a filter.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_CONVOLVER_H
#define FFT_KERNELS_REGISTERS_DEVICE_CONVOLVER_H

#include "fft/kernels/registers/device/filter.h"
#include "fft/kernels/registers/device/row.h"

TC_DEVICE void mix_stage_stretch(mix_line line, const mix_stretch *from) {
    TC_ROLLED
    for (uint32_t point = tc_thread(); point < mix_line_points(line);
         point += 32 * (uint32_t)line.warps) {
        const uint32_t place = mix_line_place(line, point);
        if (mix_stretch_has(from, point))
            tc_fetch(place, from->data + 4 * point, 1);
        else
            mix_set_shared_word(place, 0);
    }
    tc_fetch_wait();
    tc_block_sync();
}

TC_DEVICE void mix_load_line(mix_line line, const mix_stretch *from, mix_strip *x) {
    if (!from->in_vectors) {
        mix_stage_stretch(line, from);
        TC_UNROLL
        for (int strip = 0; strip < mix_strip_count(line); strip++)
            mix_read_strip(line, mix_rim_column(line), strip, &x[strip]);
        return;
    }
    const uint32_t point = mix_rim_point(line, mix_rim_column(line));
    TC_UNROLL
    for (int i = 0; i < mix_strip_count(line) * line.rows / 4; i++) {
        const int strip = i % mix_strip_count(line);
        const int quad = i / mix_strip_count(line);
        const uint32_t step = mix_rim_step(line, strip, quad);
        tc_global_stream_if(mix_stretch_has(from, point + step), x[strip].quads[quad],
                            from->data + 4 * point + 4 * step);
    }
}

TC_DEVICE int32_t mix_survey_line(mix_line line, const mix_strip *x) {
    uint32_t largest[4] = {1, 0, 0, 0};
    TC_UNROLL
    for (int strip = 0; strip < mix_strip_count(line); strip++)
        mix_survey_strip(line, &x[strip], largest);
    return mix_line_lift(line, largest);
}

// A result that cannot go by vectors stays in shared memory.
TC_DEVICE void mix_leave_strip(mix_line line, const mix_rim_matrix *matrix, int strip, float factor,
                               const mix_stretch *to) {
    const uint32_t point = mix_rim_point(line, mix_rim_column(line));
    mix_strip x;
    mix_read_strip(line, mix_rim_column(line), strip, &x);
    fft_complex y[2][4];
    TC_UNROLL
    for (int quad = 0; quad < line.rows / 4; quad++) {
        if (quad % 2 == 0)
            mix_rim_octet(line, matrix, &x, line.rows / 4, 0, quad / 2, y);
        uint32_t words[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = tc_pack(y[quad % 2][i].re * factor, y[quad % 2][i].im * -factor);
        const uint32_t step = mix_rim_step(line, strip, quad);
        if (!to->in_vectors)
            tc_shared_store(mix_line_step(line, mix_line_place(line, point), step), words, 4);
        else if (mix_stretch_has(to, point + step))
            tc_global_store(to->data + 4 * point + 4 * step, words, 4);
    }
}

TC_DEVICE void mix_store_staged(mix_line line, const mix_stretch *to) {
    tc_block_sync();
    for (uint32_t point = to->first + tc_thread(); point < to->first + to->count;
         point += 32 * (uint32_t)line.warps) {
        const uint32_t word = mix_shared_word(mix_line_place(line, point));
        tc_global_store(to->data + 4 * point, &word, 1);
    }
}

TC_DEVICE void mix_run_convolver(const mix_pass *pass, mix_line line) {
    const mix_tile tile = mix_locate(pass, FFT_INPUT, 0);
    const mix_stretch from = mix_stretch_of(&pass->ends[FFT_INPUT], &tile);
    mix_strip strips[MIX_MAX_STRIPS];
    mix_load_line(line, &from, strips);
    mix_prefetch_line(pass);
    mix_rim_matrix matrix;
    mix_load_rim_matrix(pass, line, &matrix);
    const int32_t filter_exponent = (int32_t)mix_read(tile.spectrum, 4);
    const int32_t lift = mix_survey_line(line, strips);
    // The test is always true. Without its branches the compiler starts every strip at once, and
    // a line with a tail has no registers for that.
    TC_UNROLL
    for (int strip = 0; strip < mix_strip_count(line); strip++)
        if (line.tail == 1 || (uint32_t)strip < pass->threads)
            mix_enter_strip(line, &matrix, &strips[strip], mix_rim_column(line), strip,
                            pass->stages[0].scale * mix_power_of_two(lift));
    tc_block_sync();
    mix_filter_chunks(pass, line, tile.spectrum + MIX_SPECTRUM_HEADER_BYTES);

    mix_load_rim_matrix(pass, line, &matrix);
    const mix_tile last = mix_locate(pass, FFT_OUTPUT, 0);
    const mix_stretch to = mix_stretch_of(&pass->ends[FFT_OUTPUT], &last);
    const float factor = mix_clamped_gain(pass, filter_exponent - lift);
    tc_block_sync();
    TC_UNROLL
    for (int strip = 0; strip < mix_strip_count(line); strip++)
        mix_leave_strip(line, &matrix, strip, factor, &to);
    if (!to.in_vectors)
        mix_store_staged(line, &to);
}

#endif

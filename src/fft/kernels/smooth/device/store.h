// Stores a tile to any format and layout: scale, phase, window and power, then rounding.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_STORE_H
#define FFT_KERNELS_SMOOTH_DEVICE_STORE_H

#include "fft/kernels/smooth/device/rows.h"

// The factors come last, since a part that is not stored may overflow.
TC_DEVICE fft_complex smooth_result(const smooth_arguments *pass, const smooth_row *row,
                                    int32_t point, uint32_t offset) {
    const smooth_access *access = &pass->access[FFT_OUTPUT];
    const fft_factors factors =
        smooth_output_factors(pass, access->transform_points ? row->transform : (uint32_t)point);
    fft_complex value = fft_unpack(smooth_shared_word(offset));
    value.im *= access->conjugation;
    value = smooth_with_phase(access, row, point, value);
    return fft_scaled(fft_scaled(value, factors.first), factors.second * row->weight);
}

// `format` is a constant.
TC_DEVICE void smooth_write_burst(const smooth_access *access,
                                  const fft_complex values[SMOOTH_ROW_BURST],
                                  const smooth_segment *segment, const smooth_burst *burst,
                                  fft_format format) {
    TC_UNROLL
    for (int i = 0; i < SMOOTH_ROW_BURST; i++) {
        uint8_t *to = segment->data + smooth_burst_point(burst, i) * access->point_step;
        if (burst->wanted[i] && access->joined)
            fft_write_point(to, values[i], format);
        if (burst->wanted[i] && !access->joined)
            fft_write_number(to, values[i].re, format);
        if (burst->wanted[i] && !access->joined && access->packing != FFT_REAL)
            fft_write_number(to + access->imaginary, values[i].im, format);
    }
}

TC_DEVICE void smooth_store_span(const smooth_arguments *pass, const smooth_row *row,
                                 const smooth_segment *segment) {
    const smooth_access *access = &pass->access[FFT_OUTPUT];
    TC_ROLLED
    for (smooth_burst burst = smooth_first_burst(access, segment);
         smooth_open_burst(&burst, segment); burst.first += SMOOTH_ROW_BURST * burst.spread) {
        uint32_t offsets[SMOOTH_ROW_BURST];
        fft_complex values[SMOOTH_ROW_BURST];
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST; i++)
            offsets[i] = smooth_place(pass, row->places, (uint32_t)smooth_burst_point(&burst, i));
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST; i++)
            values[i] = smooth_result(pass, row, smooth_burst_point(&burst, i), offsets[i]);
        smooth_window_burst(access, segment, &burst, values);
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST && pass->power; i++)
            values[i].re = fft_power(values[i]);
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST && pass->overflow_flag; i++) {
            fft_flag_overflow(pass->overflow_flag, values[i].re, access->format);
            fft_flag_overflow(pass->overflow_flag, access->packing == FFT_REAL ? 0 : values[i].im,
                              access->format);
        }
        if (access->format == FFT_FP32)
            smooth_write_burst(access, values, segment, &burst, FFT_FP32);
        else if (access->format == FFT_FP16)
            smooth_write_burst(access, values, segment, &burst, FFT_FP16);
        else
            smooth_write_burst(access, values, segment, &burst, FFT_BF16);
    }
}

TC_DEVICE void smooth_store_edge(const smooth_arguments *pass, const smooth_row *row,
                                 int32_t point) {
    const smooth_access *access = &pass->access[FFT_OUTPUT];
    const bool pairs = access->packing == FFT_PAIRS;
    TC_ROLLED
    for (int32_t part = 0; part < (access->packing == FFT_REAL ? 1 : 2); part++) {
        fft_element found = fft_find(
            &access->maps[0], row->x + point * access->run_step + (pairs ? part : 0), row->origin);
        if (!found.exists)
            continue;
        fft_complex value =
            smooth_result(pass, row, point, smooth_place(pass, row->places, (uint32_t)point));
        value = fft_scaled(value, found.weight);
        float number = pass->power ? fft_power(value) : part ? value.im : value.re;
        if (pass->overflow_flag)
            fft_flag_overflow(pass->overflow_flag, number, access->format);
        fft_write_number(row->data + found.address + (part && !pairs ? access->imaginary : 0),
                         number, access->format);
    }
}

TC_DEVICE void smooth_store(const smooth_arguments *pass, const smooth_tile *tile) {
    const smooth_access *access = &pass->access[FFT_OUTPUT];
    const int32_t lanes = 1 << access->lane_bits;
    TC_ROLLED
    for (uint32_t number = tc_thread() >> access->lane_bits; number < access->rows;
         number += pass->threads >> access->lane_bits) {
        smooth_row row = smooth_open_row(access, tile, number);
        TC_ROLLED
        for (int wrapped = 0; wrapped <= (access->maps[0].shift != 0); wrapped++) {
            smooth_segment segment = smooth_open_segment(access, &row, wrapped);
            smooth_store_span(pass, &row, &segment);
            TC_ROLLED
            for (int32_t count = (int32_t)tc_thread() & (lanes - 1);
                 smooth_edge_point(&segment, count) < segment.end; count += lanes)
                smooth_store_edge(pass, &row, smooth_edge_point(&segment, count));
        }
    }
}

#endif

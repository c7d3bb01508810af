// Stores a tile to any format and layout: scale, phase, window and power, then rounding.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_STORE_H
#define FFT_KERNELS_SMOOTH_DEVICE_STORE_H

#include "fft/kernels/io/formats.h"
#include "fft/kernels/smooth/device/rows.h"

// The factors come last, since a part that is not stored may overflow.
TC_DEVICE fft_complex mix_result(const mix_pass *pass, const mix_row *row, int32_t point,
                                 uint32_t offset) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    const mix_factors factors =
        mix_output_factors(pass, end->side_points ? row->side : (uint32_t)point);
    fft_complex value = fft_unpack(mix_shared_word(offset));
    value.im *= end->conjugation;
    value = mix_turned(end, row, point, value);
    return fft_scaled(fft_scaled(value, factors.first), factors.second * row->weight);
}

// `format` is a constant.
TC_DEVICE void mix_write_batch(const mix_end *end, const fft_complex values[MIX_ROW_BATCH],
                               const mix_piece *piece, const mix_batch *batch, fft_format format) {
    TC_UNROLL
    for (int i = 0; i < MIX_ROW_BATCH; i++) {
        uint8_t *to = piece->data + mix_batch_point(batch, i) * end->point_step;
        if (batch->wanted[i] && end->joined)
            mix_write_point(to, values[i], format);
        if (batch->wanted[i] && !end->joined)
            mix_write_number(to, values[i].re, format);
        if (batch->wanted[i] && !end->joined && end->packing != MIX_REAL)
            mix_write_number(to + end->imaginary, values[i].im, format);
    }
}

TC_DEVICE void mix_store_span(const mix_pass *pass, const mix_row *row, const mix_piece *piece) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    TC_ROLLED
    for (mix_batch batch = mix_first_batch(end, piece); mix_open_batch(&batch, piece);
         batch.first += MIX_ROW_BATCH * batch.spread) {
        uint32_t offsets[MIX_ROW_BATCH];
        fft_complex values[MIX_ROW_BATCH];
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH; i++)
            offsets[i] = mix_place(pass, row->places, (uint32_t)mix_batch_point(&batch, i));
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH; i++)
            values[i] = mix_result(pass, row, mix_batch_point(&batch, i), offsets[i]);
        mix_window_batch(end, piece, &batch, values);
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH && pass->power; i++)
            values[i].re = mix_squared(values[i]);
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH && pass->overflow_flag; i++) {
            mix_watch(pass->overflow_flag, values[i].re, end->format);
            mix_watch(pass->overflow_flag, end->packing == MIX_REAL ? 0 : values[i].im,
                      end->format);
        }
        if (end->format == FFT_FP32)
            mix_write_batch(end, values, piece, &batch, FFT_FP32);
        else if (end->format == FFT_FP16)
            mix_write_batch(end, values, piece, &batch, FFT_FP16);
        else
            mix_write_batch(end, values, piece, &batch, FFT_BF16);
    }
}

TC_DEVICE void mix_store_stray(const mix_pass *pass, const mix_row *row, int32_t point) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    const bool pairs = end->packing == MIX_PAIRS;
    TC_ROLLED
    for (int32_t part = 0; part < (end->packing == MIX_REAL ? 1 : 2); part++) {
        mix_value found = mix_find(
            &end->maps[0], row->x + point * end->run_step + (pairs ? part : 0), row->origin);
        if (!found.exists)
            continue;
        fft_complex value =
            mix_result(pass, row, point, mix_place(pass, row->places, (uint32_t)point));
        value = fft_scaled(value, found.weight);
        float number = pass->power ? mix_squared(value) : part ? value.im : value.re;
        if (pass->overflow_flag)
            mix_watch(pass->overflow_flag, number, end->format);
        mix_write_number(row->data + found.address + (part && !pairs ? end->imaginary : 0), number,
                         end->format);
    }
}

TC_DEVICE void mix_store(const mix_pass *pass, const mix_tile *tile) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    const int32_t lanes = 1 << end->lane_bits;
    TC_ROLLED
    for (uint32_t number = tc_thread() >> end->lane_bits; number < end->rows;
         number += pass->threads >> end->lane_bits) {
        mix_row row = mix_open_row(end, tile, number);
        TC_ROLLED
        for (int wrapped = 0; wrapped <= (end->maps[0].shift != 0); wrapped++) {
            mix_piece piece = mix_open_piece(end, &row, wrapped);
            mix_store_span(pass, &row, &piece);
            TC_ROLLED
            for (int32_t count = (int32_t)tc_thread() & (lanes - 1);
                 mix_stray_point(&piece, count) < piece.end; count += lanes)
                mix_store_stray(pass, &row, mix_stray_point(&piece, count));
        }
    }
}

#endif

// Loads a tile from any format and layout: offset, window, scale and phase, then FP16.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_LOAD_H
#define FFT_KERNELS_SMOOTH_DEVICE_LOAD_H

#include "fft/kernels/io/formats.h"
#include "fft/kernels/smooth/device/rows.h"

// `bytes`, of a number, is a constant.
TC_DEVICE void mix_read_words(uint32_t words[MIX_ROW_BATCH][2], const mix_end *end,
                              const mix_piece *piece, const mix_batch *batch, int bytes) {
    TC_UNROLL
    for (int i = 0; i < MIX_ROW_BATCH; i++) {
        const uint8_t *from = piece->data + mix_batch_point(batch, i) * end->point_step;
        words[i][1] = 0;
        if (end->joined)
            tc_global_read(words[i], from, 2 * bytes);
        else
            words[i][0] = mix_read(from, bytes);
        if (!end->joined && end->packing != MIX_REAL)
            words[i][1] = mix_read(from + end->imaginary, bytes);
    }
    TC_UNROLL
    for (int i = 0; i < MIX_ROW_BATCH && bytes < 4; i++)
        words[i][0] |= words[i][1] << 8 * (bytes % 4);
}

// `surveys` is a constant.
TC_DEVICE void mix_read_batch(fft_complex values[MIX_ROW_BATCH], const mix_end *end,
                              const mix_piece *piece, const mix_batch *batch, bool surveys) {
    uint32_t words[MIX_ROW_BATCH][2];
    if (end->format == FFT_FP32)
        mix_read_words(words, end, piece, batch, 4);
    else if (surveys || FFT_FORMAT_BYTES(end->format) == 2)
        mix_read_words(words, end, piece, batch, 2);
    else
        mix_read_words(words, end, piece, batch, 1);
    TC_UNROLL
    for (int format = FFT_FP16; format <= FFT_INT16; format++) {
        if (format != (int)end->format || (surveys && !mix_may_be_surveyed(format)))
            continue;
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH; i++)
            values[i] = mix_decode(words[i], (fft_format)format);
    }
}

TC_DEVICE void mix_survey_batch(const mix_pass *pass, const mix_batch *batch,
                                const fft_complex values[MIX_ROW_BATCH], float *peak) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    TC_UNROLL
    for (int i = 0; i < MIX_ROW_BATCH; i++) {
        const fft_complex value = {values[i].re,
                                   end->packing == MIX_REAL ? values[i].re : values[i].im};
        const float larger = mix_larger_part(value, end->offset);
        if (end->side_points)
            *peak = fmaxf(*peak, larger);
        else
            mix_raise_peak(pass, (uint32_t)mix_batch_point(batch, i), MIX_PEAK,
                           mix_windowed_peak(pass, larger));
    }
}

// What a side's numbers go through: (number * first + bias) * second.
typedef struct {
    float first, bias;
    fft_complex second;
} mix_scaler;

TC_DEVICE mix_scaler mix_scaler_of(const mix_pass *pass, const mix_row *row, uint32_t side) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    mix_factors factors = mix_input_factors(pass, side);
    const float second = factors.second * row->weight;
    mix_scaler scaler = {factors.first,
                         -end->offset * factors.first,
                         {second, end->packing == MIX_REAL ? 0 : second * end->conjugation}};
    return scaler;
}

TC_DEVICE fft_complex mix_scale_input(fft_complex value, const mix_scaler *scaler) {
    fft_complex scaled = {(value.re * scaler->first + scaler->bias) * scaler->second.re,
                          (value.im * scaler->first + scaler->bias) * scaler->second.im};
    return scaled;
}

// `surveys` is a constant.
TC_DEVICE void mix_load_span(const mix_pass *pass, const mix_row *row, const mix_piece *piece,
                             bool surveys, float *peak) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    mix_scaler scaler = {1, 0, {1, 1}};
    if (!surveys)
        scaler = mix_scaler_of(pass, row, row->side);
    TC_ROLLED
    for (mix_batch batch = mix_first_batch(end, piece); mix_open_batch(&batch, piece);
         batch.first += MIX_ROW_BATCH * batch.spread) {
        uint32_t offsets[MIX_ROW_BATCH];
        fft_complex values[MIX_ROW_BATCH] = {{0, 0}};
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH && !surveys; i++)
            offsets[i] = mix_place(pass, row->places, (uint32_t)mix_batch_point(&batch, i));
        mix_read_batch(values, end, piece, &batch, surveys);
        if (surveys) {
            mix_survey_batch(pass, &batch, values, peak);
            continue;
        }
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH; i++) {
            if (!end->side_points)
                scaler = mix_scaler_of(pass, row, (uint32_t)mix_batch_point(&batch, i));
            values[i] = mix_scale_input(values[i], &scaler);
        }
        mix_window_batch(end, piece, &batch, values);
        TC_UNROLL
        for (int i = 0; i < MIX_ROW_BATCH; i++)
            tc_shared_store_if(
                batch.wanted[i], offsets[i],
                fft_pack(mix_turned(end, row, mix_batch_point(&batch, i), values[i])));
    }
}

// A point outside the span, at `x` on the first map, times its weights and the factors.
TC_DEVICE fft_complex mix_read_stray(const mix_pass *pass, const mix_row *row, int32_t x,
                                     mix_factors factors) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    fft_complex value = {0, 0};
    TC_ROLLED
    for (int32_t part = 0; part < (end->packing == MIX_REAL ? 1 : 2); part++) {
        const bool pairs = end->packing == MIX_PAIRS;
        mix_value found = mix_find(&end->maps[0], x + (pairs ? part : 0), row->origin);
        bool ignored = part && found.is_edge && row->is_edge;
        if (!found.exists || ignored)
            continue;
        const uint8_t *from = row->data + found.address + (part && !pairs ? end->imaginary : 0);
        float number = (mix_read_number(from, end->format) - end->offset) * factors.first;
        number = number * (found.weight * row->weight) * factors.second;
        value.re = part ? value.re : number;
        value.im = part ? number : value.im;
    }
    return value;
}

// What is not Hermitian on a half spectrum's edge would cancel only after it had cost digits, or
// overflowed. So a point there is the mean of itself and its mirror image's conjugate.
TC_DEVICE fft_complex mix_read_hermitian(const mix_pass *pass, const mix_tile *tile,
                                         const mix_row *row, uint32_t number, int32_t point,
                                         mix_factors factors) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    const mix_map *map = &end->maps[0];
    const int32_t x = row->x + point * end->run_step;
    if (!row->is_on_edge && !(map->halved && (x == 0 || 2 * x == map->real_length)))
        return mix_read_stray(pass, row, x, factors);
    // The parts that cancel may be far larger than the peak, so they meet before any lift. Only
    // where there is no lift could their sum overflow.
    const mix_factors early = {1, factors.first > 1 ? 1 : 0.5F};
    fft_complex sum = {0, 0};
    TC_ROLLED
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        const mix_row image = mix_open_image(end, tile, number, mirrored);
        const int32_t at = mirrored ? mix_mirrored(map, x) : x;
        // The padding is not loaded, so a point whose image lies there stands for both.
        if (!image.points || !mix_find(map, at, image.origin).exists) {
            sum = fft_scaled(sum, 2);
            break;
        }
        const fft_complex value = mix_read_stray(pass, &image, at, early);
        sum.re += value.re;
        sum.im += mirrored ? -value.im : value.im;
    }
    return fft_scaled(fft_scaled(sum, factors.first),
                      factors.second * end->edge_weight * (factors.first > 1 ? 0.5F : 1));
}

TC_DEVICE void mix_load_strays(const mix_pass *pass, const mix_tile *tile, const mix_row *row,
                               uint32_t number, const mix_piece *piece, bool surveys) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    const int32_t lanes = 1 << end->lane_bits;
    TC_ROLLED
    for (int32_t count = (int32_t)tc_thread() & (lanes - 1);; count += lanes) {
        int32_t point = mix_stray_point(piece, count);
        if (point >= piece->end)
            return;
        const uint32_t side = end->side_points ? row->side : (uint32_t)point;
        mix_factors factors = {1, 1};
        if (!surveys)
            factors = mix_input_factors(pass, side);
        fft_complex value = mix_read_hermitian(pass, tile, row, number, point, factors);
        value.im *= end->conjugation;
        if (surveys)
            mix_raise_peak(pass, side, MIX_PEAK, mix_larger_part(value, 0));
        else
            mix_set_shared_word(mix_place(pass, row->places, (uint32_t)point),
                                fft_pack(mix_turned(end, row, point, value)));
    }
}

// Loads the tile, or if the constant `surveys` is set, only raises its sides' peaks.
TC_DEVICE void mix_load(const mix_pass *pass, const mix_tile *tile, bool surveys) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    TC_ROLLED
    for (uint32_t number = tc_thread() >> end->lane_bits; number < end->rows;
         number += pass->threads >> end->lane_bits) {
        mix_row row = mix_open_row(end, tile, number);
        float peak = 0;
        TC_ROLLED
        for (int wrapped = 0; wrapped <= (end->maps[0].shift != 0); wrapped++) {
            mix_piece piece = mix_open_piece(end, &row, wrapped);
            mix_load_span(pass, &row, &piece, surveys, &peak);
            mix_load_strays(pass, tile, &row, number, &piece, surveys);
        }
        if (surveys && end->side_points)
            mix_raise_peak(pass, row.side, MIX_PEAK, mix_windowed_peak(pass, peak));
    }
}

#endif

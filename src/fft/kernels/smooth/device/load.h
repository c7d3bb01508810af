// Loads a tile from any format and layout: offset, window, scale and phase, then FP16.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_LOAD_H
#define FFT_KERNELS_SMOOTH_DEVICE_LOAD_H

#include "fft/kernels/smooth/device/rows.h"

// `bytes`, of a number, is a constant.
TC_DEVICE void smooth_read_words(uint32_t words[SMOOTH_ROW_BURST][2], const smooth_access *access,
                                 const smooth_segment *segment, const smooth_burst *burst,
                                 int bytes) {
    TC_UNROLL
    for (int i = 0; i < SMOOTH_ROW_BURST; i++) {
        const uint8_t *from = segment->data + smooth_burst_point(burst, i) * access->point_step;
        words[i][1] = 0;
        if (access->joined)
            tc_global_read(words[i], from, 2 * bytes);
        else
            words[i][0] = fft_read(from, bytes);
        if (!access->joined && access->packing != FFT_REAL)
            words[i][1] = fft_read(from + access->imaginary, bytes);
    }
    TC_UNROLL
    for (int i = 0; i < SMOOTH_ROW_BURST && bytes < 4; i++)
        words[i][0] |= words[i][1] << 8 * (bytes % 4);
}

// `finds_amax` is a constant.
TC_DEVICE void smooth_read_burst(fft_complex values[SMOOTH_ROW_BURST], const smooth_access *access,
                                 const smooth_segment *segment, const smooth_burst *burst,
                                 bool finds_amax) {
    uint32_t words[SMOOTH_ROW_BURST][2];
    if (access->format == FFT_FP32)
        smooth_read_words(words, access, segment, burst, 4);
    else if (finds_amax || FFT_FORMAT_BYTES(access->format) == 2)
        smooth_read_words(words, access, segment, burst, 2);
    else
        smooth_read_words(words, access, segment, burst, 1);
    TC_UNROLL
    for (int format = FFT_FP16; format < FFT_FORMATS; format++) {
        if (format != (int)access->format || (finds_amax && !fft_may_need_amax(format)))
            continue;
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST; i++)
            values[i] = fft_decode(words[i], (fft_format)format);
    }
}

TC_DEVICE void smooth_burst_amax(const smooth_arguments *pass, const smooth_burst *burst,
                                 const fft_complex values[SMOOTH_ROW_BURST], float *amax) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    TC_UNROLL
    for (int i = 0; i < SMOOTH_ROW_BURST; i++) {
        const fft_complex value = {values[i].re,
                                   access->packing == FFT_REAL ? values[i].re : values[i].im};
        const float larger = fft_absmax(value, access->offset);
        if (access->transform_points)
            *amax = fmaxf(*amax, larger);
        else
            smooth_raise_amax(pass, (uint32_t)smooth_burst_point(burst, i), SMOOTH_AMAX,
                              smooth_windowed_amax(pass, larger));
    }
}

// What a transform's numbers go through: (number * first + bias) * second.
typedef struct {
    float first, bias;
    fft_complex second;
} smooth_scaler;

TC_DEVICE smooth_scaler smooth_scaler_of(const smooth_arguments *pass, const smooth_row *row,
                                         uint32_t transform) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    fft_factors factors = smooth_input_factors(pass, transform);
    const float second = factors.second * row->weight;
    smooth_scaler scaler = {
        factors.first,
        -access->offset * factors.first,
        {second, access->packing == FFT_REAL ? 0 : second * access->conjugation}};
    return scaler;
}

TC_DEVICE fft_complex smooth_scale_input(fft_complex value, const smooth_scaler *scaler) {
    fft_complex scaled = {(value.re * scaler->first + scaler->bias) * scaler->second.re,
                          (value.im * scaler->first + scaler->bias) * scaler->second.im};
    return scaled;
}

// `finds_amax` is a constant.
TC_DEVICE void smooth_load_span(const smooth_arguments *pass, const smooth_row *row,
                                const smooth_segment *segment, bool finds_amax, float *amax) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    smooth_scaler scaler = {1, 0, {1, 1}};
    if (!finds_amax)
        scaler = smooth_scaler_of(pass, row, row->transform);
    TC_ROLLED
    for (smooth_burst burst = smooth_first_burst(access, segment);
         smooth_open_burst(&burst, segment); burst.first += SMOOTH_ROW_BURST * burst.spread) {
        uint32_t offsets[SMOOTH_ROW_BURST];
        fft_complex values[SMOOTH_ROW_BURST] = {{0, 0}};
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST && !finds_amax; i++)
            offsets[i] = smooth_place(pass, row->places, (uint32_t)smooth_burst_point(&burst, i));
        smooth_read_burst(values, access, segment, &burst, finds_amax);
        if (finds_amax) {
            smooth_burst_amax(pass, &burst, values, amax);
            continue;
        }
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST; i++) {
            if (!access->transform_points)
                scaler = smooth_scaler_of(pass, row, (uint32_t)smooth_burst_point(&burst, i));
            values[i] = smooth_scale_input(values[i], &scaler);
        }
        smooth_window_burst(access, segment, &burst, values);
        TC_UNROLL
        for (int i = 0; i < SMOOTH_ROW_BURST; i++)
            tc_shared_store_if(
                burst.wanted[i], offsets[i],
                fft_pack(smooth_with_phase(access, row, smooth_burst_point(&burst, i), values[i])));
    }
}

// An edge element, a point outside the span, at `x` on the first map, times its weights and the
// factors.
TC_DEVICE fft_complex smooth_read_edge(const smooth_arguments *pass, const smooth_row *row,
                                       int32_t x, fft_factors factors) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    fft_complex value = {0, 0};
    TC_ROLLED
    for (int32_t part = 0; part < (access->packing == FFT_REAL ? 1 : 2); part++) {
        const bool pairs = access->packing == FFT_PAIRS;
        fft_element found = fft_find(&access->maps[0], x + (pairs ? part : 0), row->origin);
        bool ignored = part && found.is_edge && row->is_edge;
        if (!found.exists || ignored)
            continue;
        const uint8_t *from = row->data + found.address + (part && !pairs ? access->imaginary : 0);
        float number = (fft_read_number(from, access->format) - access->offset) * factors.first;
        number = number * (found.weight * row->weight) * factors.second;
        value.re = part ? value.re : number;
        value.im = part ? number : value.im;
    }
    return value;
}

// What is not Hermitian on a half spectrum's edge would cancel only after it had cost precision, or
// overflowed. So a point there is the mean of itself and its mirror image's conjugate.
TC_DEVICE fft_complex smooth_read_hermitian(const smooth_arguments *pass, const smooth_tile *tile,
                                            const smooth_row *row, uint32_t number, int32_t point,
                                            fft_factors factors) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    const fft_map *map = &access->maps[0];
    const int32_t x = row->x + point * access->run_step;
    if (!row->is_on_edge && !(map->halved && (x == 0 || 2 * x == map->real_length)))
        return smooth_read_edge(pass, row, x, factors);
    // The parts that cancel may be far larger than the amax, so they are added before any scaling
    // up. Only where there is none could their sum overflow.
    const fft_factors early = {1, factors.first > 1 ? 1 : 0.5F};
    fft_complex sum = {0, 0};
    TC_ROLLED
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        const smooth_row image = smooth_open_image(access, tile, number, mirrored);
        const int32_t at = mirrored ? fft_mirrored(map, x) : x;
        // The padding is not loaded, so a point whose image lies there stands for both.
        if (!image.points || !fft_find(map, at, image.origin).exists) {
            sum = fft_scaled(sum, 2);
            break;
        }
        const fft_complex value = smooth_read_edge(pass, &image, at, early);
        sum.re += value.re;
        sum.im += mirrored ? -value.im : value.im;
    }
    return fft_scaled(fft_scaled(sum, factors.first),
                      factors.second * access->edge_weight * (factors.first > 1 ? 0.5F : 1));
}

TC_DEVICE void smooth_load_edges(const smooth_arguments *pass, const smooth_tile *tile,
                                 const smooth_row *row, uint32_t number,
                                 const smooth_segment *segment, bool finds_amax) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    const int32_t lanes = 1 << access->lane_bits;
    TC_ROLLED
    for (int32_t count = (int32_t)tc_thread() & (lanes - 1);; count += lanes) {
        int32_t point = smooth_edge_point(segment, count);
        if (point >= segment->end)
            return;
        const uint32_t transform = access->transform_points ? row->transform : (uint32_t)point;
        fft_factors factors = {1, 1};
        if (!finds_amax)
            factors = smooth_input_factors(pass, transform);
        fft_complex value = smooth_read_hermitian(pass, tile, row, number, point, factors);
        value.im *= access->conjugation;
        if (finds_amax)
            smooth_raise_amax(pass, transform, SMOOTH_AMAX, fft_absmax(value, 0));
        else
            smooth_set_shared_word(smooth_place(pass, row->places, (uint32_t)point),
                                   fft_pack(smooth_with_phase(access, row, point, value)));
    }
}

// Loads the tile, or if the constant `finds_amax` is set, only raises its transforms' amax.
TC_DEVICE void smooth_load(const smooth_arguments *pass, const smooth_tile *tile, bool finds_amax) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    TC_ROLLED
    for (uint32_t number = tc_thread() >> access->lane_bits; number < access->rows;
         number += pass->threads >> access->lane_bits) {
        smooth_row row = smooth_open_row(access, tile, number);
        float amax = 0;
        TC_ROLLED
        for (int wrapped = 0; wrapped <= (access->maps[0].shift != 0); wrapped++) {
            smooth_segment segment = smooth_open_segment(access, &row, wrapped);
            smooth_load_span(pass, &row, &segment, finds_amax, &amax);
            smooth_load_edges(pass, tile, &row, number, &segment, finds_amax);
        }
        if (finds_amax && access->transform_points)
            smooth_raise_amax(pass, row.transform, SMOOTH_AMAX, smooth_windowed_amax(pass, amax));
    }
}

#endif

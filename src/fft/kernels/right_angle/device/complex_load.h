// The outer stage from a complex row to a tile. A word is a point, so the first half of a lane's
// quads takes the place of a real row's first part, and the rest that of its second.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_COMPLEX_LOAD_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_COMPLEX_LOAD_H

#include "fft/kernels/right_angle/device/outer_stage.h"

TC_DEVICE fft_complex ra_decode_word(uint32_t word, fft_format format) {
    const uint32_t words[2] = {word, 0};
    return fft_decode(words, format);
}

// Of a row that is loaded as FP16 words, [fragment][quad][column]: its exponent, and what of that
// the words have yet to be multiplied by.
typedef struct {
    int32_t exponent;
    float scale;
} ra_scaling;

TC_DEVICE ra_scaling ra_load_complex_vectors(ra_shape shape, const uint8_t *row, uint32_t count,
                                             fft_format format, uint32_t words[][4]) {
    const uint8_t *from = row + 4 * ra_first_time(shape);
    const int32_t left = (int32_t)(count - ra_first_time(shape));
    TC_UNROLL
    for (int i = 0; i < ra_fours(shape); i++)
        tc_global_stream_if(ra_four_step(shape, i) < left, words[i],
                            from + 4 * ra_four_step(shape, i));
    uint32_t amaxes[2] = {0, 0};
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fours(shape); i++)
        amaxes[i % 2] = fft_absmax_halves(amaxes[i % 2], words[i / 4][i % 4], format);
    const float amax = fmaxf(fft_absmax(ra_decode_word(amaxes[0], format), 0),
                             fft_absmax(ra_decode_word(amaxes[1], format), 0));
    const int32_t exponent = ra_exponent_for(ra_block_amax(shape, 0, amax));
    ra_scaling scaling = {exponent, fft_power_of_two(exponent)};
    if (format == FFT_FP16 && exponent >= -8 && exponent <= 15)
        return scaling;
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fours(shape); i++)
        words[i / 4][i % 4] =
            fft_pack(fft_scaled(ra_decode_word(words[i / 4][i % 4], format), scaling.scale));
    scaling.scale = 1;
    return scaling;
}

// Points a block apart, and zeros from `count` on.
TC_DEVICE void ra_read_points(ra_shape shape, const uint8_t *row, uint32_t first, uint32_t count,
                              fft_format format, fft_complex points[RA_BURST]) {
    const int bytes = 2 * FFT_FORMAT_BYTES(format);
    const uint8_t *from = row + first * (uint32_t)bytes;
    uint32_t words[RA_BURST][2] = {{0}};
    TC_UNROLL
    for (int i = 0; i < RA_BURST; i++)
        if (32 * shape.warps * i < (int32_t)(count - first))
            tc_global_read(words[i], from + 32 * shape.warps * i * bytes, bytes);
    TC_UNROLL
    for (int i = 0; i < RA_BURST; i++)
        points[i] = fft_decode(words[i], format);
}

// Puts the row in the tile, and returns its exponent. It reads twice, first for the amax.
TC_DEVICE int32_t ra_stage_points(ra_shape shape, const uint8_t *row, uint32_t count,
                                  fft_format format) {
    const uint32_t threads = 32 * (uint32_t)shape.warps;
    fft_complex points[RA_BURST];
    float amax = 0;
    TC_ROLLED
    for (uint32_t time = tc_thread(); time < count; time += RA_BURST * threads) {
        ra_read_points(shape, row, time, count, format, points);
        TC_UNROLL
        for (int i = 0; i < RA_BURST; i++)
            amax = fmaxf(amax, fft_absmax(points[i], 0));
    }
    const int32_t exponent = ra_exponent_for(ra_block_amax(shape, 0, amax));
    TC_ROLLED
    for (uint32_t time = tc_thread(); time < (uint32_t)shape.squares * RA_SQUARE_POINTS;
         time += RA_BURST * threads) {
        ra_read_points(shape, row, time, count, format, points);
        TC_UNROLL
        for (int i = 0; i < RA_BURST; i++) {
            const uint32_t word = fft_pack(fft_scaled(points[i], fft_power_of_two(exponent)));
            tc_shared_store(ra_place(time) + ra_place((uint32_t)i * threads), &word, 1);
        }
    }
    return exponent;
}

TC_DEVICE ra_scaling ra_load_complex_singly(ra_shape shape, const uint8_t *row, uint32_t count,
                                            fft_format format, uint32_t words[][4]) {
    const ra_scaling scaling = {format == FFT_FP16   ? ra_stage_points(shape, row, count, FFT_FP16)
                                : format == FFT_BF16 ? ra_stage_points(shape, row, count, FFT_BF16)
                                                     : ra_stage_points(shape, row, count, FFT_FP32),
                                1};
    ra_sync(shape);
    const uint32_t place = ra_place(ra_first_time(shape));
    TC_UNROLL
    for (int i = 0; i < ra_fours(shape); i++)
        tc_shared_load(words[i], place + ra_place((uint32_t)ra_four_step(shape, i)), 4);
    ra_sync(shape);
    return scaling;
}

// The even k1 come from the parts' sum, and the odd ones from their difference.
TC_DEVICE void ra_halved_forward(const ra_arguments *pass, ra_shape shape, ra_part parts[2]) {
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fragments(shape) * RA_OCTETS(shape); i++) {
        const uint32_t early = parts[0].words[i / 4][i % 4], late = parts[1].words[i / 4][i % 4];
        parts[0].words[i / 4][i % 4] = tc_multiply_add_halves(late, tc_pack(1, 1), early);
        parts[1].words[i / 4][i % 4] = tc_multiply_add_halves(late, tc_pack(-1, -1), early);
    }
    TC_ROLLED
    for (uint32_t octet = 0; octet < (uint32_t)RA_OCTETS(shape); octet += 2) {
        ra_outer_octet(pass, shape, 0, &parts[0], 1, octet);
        ra_outer_octet(pass, shape, 0, &parts[1], 1, octet + 1);
    }
}

// As ra_row_to_tile, for the input.
TC_DEVICE int32_t ra_complex_row_to_tile(const ra_arguments *pass, ra_shape shape, uint32_t row,
                                         bool is_halved) {
    const ra_rows *rows = &pass->rows[FFT_INPUT];
    const uint8_t *data = rows->data + ra_row_offset(pass, rows, row);
    uint32_t words[RA_MOST_FOURS][4];
    const ra_scaling scaling =
        !rows->in_vectors ? ra_load_complex_singly(shape, data, rows->count, rows->format, words)
        : rows->format == FFT_FP16
            ? ra_load_complex_vectors(shape, data, rows->count, FFT_FP16, words)
            : ra_load_complex_vectors(shape, data, rows->count, FFT_BF16, words);
    const uint32_t factor = tc_pack(scaling.scale, scaling.scale);
    ra_part parts[2];
    const int octets = RA_OCTETS(shape);
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fours(shape); i++) {
        const int fragment = i / 4 / ra_quads(shape);
        const int quad = i / 4 % ra_quads(shape);
        parts[quad / octets].words[fragment * octets + quad % octets][i % 4] =
            tc_multiply_add_halves(words[i / 4][i % 4], factor, 0);
    }
    if (RA_MAY_HALVE(shape) && is_halved)
        ra_halved_forward(pass, shape, parts);
    else
        ra_outer_forward(pass, shape, 0, parts, ra_quads(shape) / octets);
    return scaling.exponent;
}

#endif

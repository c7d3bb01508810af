// Loads a part of a row, times its gate, as FP16.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_LOAD_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_LOAD_H

#include "fft/kernels/right_angle/device/row.h"

enum { RA_MOST_FOURS = 16 }; // that a lane has of a part: [fragment][quad]

// Until the row's amax is known, each lane goes by its own.
typedef struct {
    uint32_t words[RA_MOST_FOURS / 2][4]; // [fragment][pair of quads][column]
    float amax;
} ra_part;

TC_DEVICE int ra_quads(ra_shape shape) {
    return shape.squares / 4;
}

TC_DEVICE int ra_fours(ra_shape shape) {
    return ra_fragments(shape) * ra_quads(shape);
}

TC_DEVICE int32_t ra_four_step(ra_shape shape, int four) {
    return ra_time_step(four / ra_quads(shape), four % ra_quads(shape));
}

TC_DEVICE void ra_read_fours(ra_shape shape, const uint8_t *from, int32_t left,
                             uint32_t words[][2]) {
    TC_UNROLL
    for (int i = 0; i < ra_fours(shape); i++)
        ra_read_four_if(ra_four_step(shape, i) < left, words[i], from + 2 * ra_four_step(shape, i));
}

TC_DEVICE void ra_load_vectors(ra_shape shape, const ra_rows *rows, ra_cursor from,
                               fft_format format, float values[][4]) {
    uint32_t data[RA_MOST_FOURS][2];
    ra_read_fours(shape, rows->data + from.at, from.left, data);
    if (!rows->gate) {
        TC_UNROLL
        for (int i = 0; i < 4 * ra_fours(shape); i++)
            values[i / 4][i % 4] = ra_one_of_four(data[i / 4], i % 4, format);
        return;
    }
    uint32_t gate[RA_MOST_FOURS][2];
    ra_read_fours(shape, rows->gate + from.at, from.left, gate);
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fours(shape); i++)
        values[i / 4][i % 4] =
            ra_one_of_four(data[i / 4], i % 4, format) * ra_one_of_four(gate[i / 4], i % 4, format);
}

// A warp uses only its own columns of the tile.
TC_DEVICE void ra_load_bursts(ra_shape shape, uint32_t tile, const ra_rows *rows, ra_cursor from,
                              fft_format format) {
    const uint32_t squares = (uint32_t)(RA_BURST / ra_fragments(shape));
    TC_ROLLED
    for (uint32_t t1 = 0; t1 < (uint32_t)shape.squares; t1 += squares) {
        float values[RA_BURST] = {0};
        if (from.left > 0) {
            ra_read_burst(shape, rows->data + from.at, from.left, format, values);
            if (rows->gate)
                ra_gate_burst(shape, rows->gate + from.at, from.left, format, values);
        }
        from = ra_advanced(from, squares * RA_SQUARE_POINTS, FFT_FORMAT_BYTES(format));
        const uint32_t place = tile + t1 * RA_PITCH + 4 * ra_burst_time(shape);
        TC_UNROLL
        for (int i = 0; i < RA_BURST; i++) {
            const uint32_t bits = tc_bits_of(values[i]);
            tc_shared_store(place + ra_place((uint32_t)ra_burst_step(shape, i)), &bits, 1);
        }
    }
}

TC_DEVICE void ra_load_singly(ra_shape shape, uint32_t tile, const ra_rows *rows, ra_cursor from,
                              float values[][4]) {
    tc_warp_sync();
    if (rows->format == FFT_FP16)
        ra_load_bursts(shape, tile, rows, from, FFT_FP16);
    else if (rows->format == FFT_BF16)
        ra_load_bursts(shape, tile, rows, from, FFT_BF16);
    else
        ra_load_bursts(shape, tile, rows, from, FFT_FP32);
    tc_warp_sync();
    const uint32_t place = tile + ra_place(ra_first_time(shape));
    TC_UNROLL
    for (int i = 0; i < ra_fours(shape); i++) {
        uint32_t words[4];
        tc_shared_load(words, place + ra_place((uint32_t)ra_four_step(shape, i)), 4);
        TC_UNROLL
        for (int column = 0; column < 4; column++)
            values[i][column] = tc_float_of(words[column]);
    }
}

TC_DEVICE void ra_load_part(ra_shape shape, uint32_t tile, const ra_rows *rows, ra_cursor from,
                            ra_part *part) {
    float values[RA_MOST_FOURS][4];
    if (!rows->in_vectors)
        ra_load_singly(shape, tile, rows, from, values);
    else if (rows->format == FFT_FP16)
        ra_load_vectors(shape, rows, from, FFT_FP16, values);
    else
        ra_load_vectors(shape, rows, from, FFT_BF16, values);

    float amaxes[4] = {0, 0, 0, 0};
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fours(shape); i++)
        amaxes[i % 4] = fmaxf(amaxes[i % 4], fabsf(values[i / 4][i % 4]));
    part->amax = fmaxf(fmaxf(amaxes[0], amaxes[1]), fmaxf(amaxes[2], amaxes[3]));
    const float scale = fft_power_of_two(ra_exponent_for(tc_bits_of(part->amax)));
    const int paired = ra_quads(shape) > 1 ? 2 : 1;
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fours(shape) / paired; i++) {
        const int four = i / 4 * paired;
        part->words[i / 4][i % 4] =
            tc_pack(values[four][i % 4] * scale, paired > 1 ? values[four + 1][i % 4] * scale : 0);
    }
}

// From the lane's exponent to the row's.
TC_DEVICE void ra_rescale_part(ra_shape shape, int32_t exponent, ra_part *part) {
    const uint32_t factor = ra_halves_of_power(exponent - ra_exponent_for(tc_bits_of(part->amax)));
    TC_UNROLL
    for (int i = 0; i < 4 * ra_fragments(shape) * RA_OCTETS(shape); i++)
        part->words[i / 4][i % 4] = tc_multiply_add_halves(part->words[i / 4][i % 4], factor, 0);
}

#endif

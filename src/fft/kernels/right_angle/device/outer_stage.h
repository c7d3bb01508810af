// The outer stage, from a row in memory to the squares of a tile, and back. The data is the left
// operand, so a lane keeps its columns: each product has two of its four.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_OUTER_STAGE_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_OUTER_STAGE_H

#include "fft/kernels/right_angle/device/load.h"
#include "fft/kernels/right_angle/device/store.h"

enum { RA_MOST_MATRICES = 8, RA_MOST_EXPONENT = 120 };

TC_DEVICE void ra_read_outer_matrices(const uint8_t *table, uint32_t first, int count,
                                      uint32_t matrices[][4]) {
    const uint8_t *own = table + (first * RA_VECTOR_BYTES + ra_lane() * 16);
    TC_UNROLL
    for (int i = 0; i < count; i++)
        tc_global_read(matrices[i], own + i * RA_VECTOR_BYTES, 16);
}

// Adds the product of one or two words of each column, `low` and `high`, with a matrix.
TC_DEVICE void ra_multiply_columns(float sums[2][8], const uint32_t low[4], const uint32_t high[4],
                                   bool has_high, const uint32_t matrix[4]) {
    TC_UNROLL
    for (int i = 0; i < 4; i += 2) {
        const uint32_t data[4] = {low[i], low[i + 1], high[i], high[i + 1]};
        const uint32_t narrow[2] = {matrix[0], matrix[2]};
        if (has_high)
            tc_mma(sums[i / 2], data, matrix);
        else
            tc_mma_narrow(sums[i / 2], data, narrow);
    }
}

// One of the four results that a lane then has for a column.
TC_DEVICE float ra_column_result(float sums[2][8], int column, int i) {
    return sums[column / 2][i / 2 * 4 + column % 2 * 2 + i % 2];
}

// It leaves an octet of squares as ra_read_square takes them. `count`, of the parts, is a constant.
TC_DEVICE void ra_outer_octet(const ra_arguments *pass, ra_shape shape, uint32_t tile,
                              const ra_part *parts, int count, uint32_t octet) {
    const int bands = RA_BANDS(shape);
    const bool is_wide = RA_BAND(shape) > 8;
    uint32_t matrices[RA_MOST_MATRICES][4];
    ra_read_outer_matrices(pass->outer_forward, 2 * (uint32_t)bands * octet, count * bands,
                           matrices);
    TC_UNROLL
    for (int own = 0; own < ra_fragments(shape); own++) {
        float sums[2][8] = {{0}, {0}};
        TC_UNROLL
        for (int i = 0; i < count * bands; i++) {
            const uint32_t(*words)[4] =
                &parts[i / bands].words[own * RA_OCTETS(shape) + i % bands * 2];
            ra_multiply_columns(sums, words[0], words[is_wide], is_wide, matrices[i]);
        }
        const uint32_t fragment = ra_first_fragment(shape) + (uint32_t)own;
        const uint32_t place = tile + tc_thread() % 4 * RA_PITCH + 64 * fragment +
                               (ra_lane() / 4 * 8 ^ fragment / 2 % 2 * 16) + 8 * octet * RA_PITCH;
        TC_UNROLL
        for (int i = 0; i < (shape.squares > 4 ? 4 : 2); i++) {
            const uint32_t words[2] = {
                tc_pack(ra_column_result(sums, 0, i), ra_column_result(sums, 1, i)),
                tc_pack(ra_column_result(sums, 2, i), ra_column_result(sums, 3, i))};
            tc_shared_store(place + (uint32_t)(i / 2 * 4 * RA_PITCH + i % 2 * RA_VECTOR_BYTES),
                            words, 2);
        }
    }
}

// Unrolled, the largest shape would read more matrices ahead than it has registers for.
TC_DEVICE void ra_outer_forward(const ra_arguments *pass, ra_shape shape, uint32_t tile,
                                const ra_part *parts, int count) {
    const uint32_t at_once = RA_OCTETS(shape) < RA_MOST_MATRICES ? (uint32_t)RA_OCTETS(shape) : 1;
    TC_ROLLED
    for (uint32_t first = 0; first < (uint32_t)RA_OCTETS(shape); first += at_once) {
        TC_UNROLL
        for (uint32_t i = 0; i < at_once; i++)
            ra_outer_octet(pass, shape, tile, parts, count, first + i);
    }
}

TC_DEVICE int32_t ra_parts_to_tile(const ra_arguments *pass, ra_shape shape, uint32_t tile,
                                   ra_part *parts, int count) {
    const int32_t exponent =
        ra_exponent_for(ra_block_amax(shape, tile, fmaxf(parts[0].amax, parts[count - 1].amax)));
    TC_UNROLL
    for (int i = 0; i < count; i++)
        ra_rescale_part(shape, exponent, &parts[i]);
    ra_outer_forward(pass, shape, tile, parts, count);
    return exponent;
}

// Returns the exponent that the row was given. A barrier must follow.
TC_DEVICE int32_t ra_row_to_tile(const ra_arguments *pass, ra_shape shape, uint32_t tile,
                                 const ra_rows *rows, uint32_t row) {
    const ra_cursor from = ra_cursor_of(pass, shape, rows, row, rows->in_vectors);
    const uint32_t part_points = (uint32_t)shape.squares * RA_SQUARE_POINTS;
    ra_part parts[2];
    ra_load_part(shape, tile, rows, from, &parts[0]);
    if (rows->count <= part_points)
        return ra_parts_to_tile(pass, shape, tile, parts, 1);
    ra_load_part(shape, tile, rows, ra_advanced(from, part_points, ra_value_bytes(rows)),
                 &parts[1]);
    return ra_parts_to_tile(pass, shape, tile, parts, 2);
}

// From the squares as ra_write_square leaves them, to [fragment][quad of k1][column].
TC_DEVICE void ra_read_columns(ra_shape shape, uint32_t words[][4]) {
    const uint32_t g = ra_lane() / 4;
    const uint32_t place = tc_thread() % 4 * RA_PITCH + 128 * ra_first_fragment(shape) +
                           g / 4 * 64 + g % 2 * 16 + g / 2 % 2 * 8;
    TC_UNROLL
    for (int i = 0; i < 2 * ra_fours(shape); i++)
        tc_shared_load(&words[i / 2][i % 2 * 2],
                       place + ra_place((uint32_t)ra_four_step(shape, i / 2)) + i % 2 * 32U, 2);
}

// Those of one fragment, times a matrix for each octet of k1.
TC_DEVICE void ra_multiply_fragment(ra_shape shape, uint32_t words[][4], int fragment,
                                    uint32_t matrices[][4], float sums[2][8]) {
    const bool is_wide = shape.squares > 4;
    TC_UNROLL
    for (int i = 0; i < 16; i++)
        sums[i / 8][i % 8] = 0;
    TC_UNROLL
    for (int octet = 0; octet < RA_OCTETS(shape); octet++) {
        const int four = fragment * ra_quads(shape) + 2 * octet;
        ra_multiply_columns(sums, words[four], words[four + is_wide], is_wide, matrices[octet]);
    }
}

// A factor outside FP32's range has a `rest` other than 1, and its row is then stored singly.
typedef struct {
    float factor, rest;
} ra_gain;

TC_DEVICE ra_gain ra_gain_of(const ra_arguments *pass, int32_t exponent) {
    const int32_t total = fft_clamped(pass->exponent + exponent, 2 * RA_MOST_EXPONENT);
    const int32_t early = fft_clamped(total, RA_MOST_EXPONENT);
    const ra_gain gain = {pass->gain * fft_power_of_two(early), fft_power_of_two(total - early)};
    return gain;
}

// The result is multiplied by the gain and by 2^exponent. A barrier must come before.
TC_DEVICE void ra_tile_to_row(const ra_arguments *pass, ra_shape shape, uint32_t row,
                              int32_t exponent) {
    const ra_rows *rows = &pass->rows[FFT_OUTPUT];
    const ra_gain gain = ra_gain_of(pass, exponent);
    const bool in_vectors = rows->in_vectors && gain.rest == 1;
    ra_cursor to = ra_cursor_of(pass, shape, rows, row, in_vectors);
    const int quads = RA_BAND(shape) / 4;
    uint32_t words[RA_MOST_FOURS][4];
    ra_read_columns(shape, words);

    const uint32_t band_points = (uint32_t)RA_BAND(shape) * RA_SQUARE_POINTS;
    uint32_t band = 0;
    TC_ROLLED
    do {
        uint32_t matrices[RA_MOST_MATRICES][4];
        ra_read_outer_matrices(pass->outer_inverse, band * (uint32_t)RA_OCTETS(shape),
                               RA_OCTETS(shape), matrices);
        float values[RA_MOST_BAND_FOURS][4];
        TC_UNROLL
        for (int own = 0; own < ra_fragments(shape); own++) {
            float sums[2][8];
            ra_multiply_fragment(shape, words, own, matrices, sums);
            TC_UNROLL
            for (int i = 0; i < 4 * quads; i++)
                values[own * quads + i / 4][i % 4] =
                    ra_column_result(sums, i % 4, i / 4) * gain.factor;
        }
        if (!in_vectors)
            ra_store_singly(shape, pass, to, gain.rest, values);
        else if (rows->format == FFT_FP16)
            ra_store_vectors(shape, rows, to, FFT_FP16, values);
        else
            ra_store_vectors(shape, rows, to, FFT_BF16, values);
        to = ra_advanced(to, band_points, ra_value_bytes(rows));
    } while (++band * band_points < rows->count);
}

#endif

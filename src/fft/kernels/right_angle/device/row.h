// Where a block's row lies, in memory and among its lanes.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_ROW_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_ROW_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/common/extremes.h"
#include "fft/kernels/io/formats.h"
#include "fft/kernels/right_angle/arguments.h"

// What goes value by value goes through the tile as FP32, with a lane to a column, in bursts.
enum { RA_FRAGMENT_COLUMNS = RA_SQUARE_POINTS / RA_FRAGMENTS, RA_BURST = 8 };

TC_DEVICE uint32_t ra_lane(void) {
    return tc_thread() % 32;
}

// Those of one warp, which are neighbours.
TC_DEVICE int ra_fragments(ra_shape shape) {
    return RA_FRAGMENTS / shape.warps;
}

TC_DEVICE uint32_t ra_first_fragment(ra_shape shape) {
    return shape.warps > 1 ? tc_thread() / 32 * (uint32_t)ra_fragments(shape) : 0;
}

// A lane holds four neighbouring columns of each fragment, for one t1 of each quad. This is its
// first t.
TC_DEVICE uint32_t ra_first_time(ra_shape shape) {
    return tc_thread() % 4 * RA_SQUARE_POINTS + ra_first_fragment(shape) * RA_FRAGMENT_COLUMNS +
           ra_lane() / 4 * 4;
}

// From there to another four.
TC_DEVICE int32_t ra_time_step(int fragment, int quad) {
    return 4 * quad * RA_SQUARE_POINTS + fragment * RA_FRAGMENT_COLUMNS;
}

// The same two for a burst, which goes through the warp's fragments and then on to the next t1.
TC_DEVICE uint32_t ra_burst_time(ra_shape shape) {
    return ra_first_fragment(shape) * RA_FRAGMENT_COLUMNS + ra_lane();
}

TC_DEVICE int32_t ra_burst_step(ra_shape shape, int i) {
    return i / ra_fragments(shape) * RA_SQUARE_POINTS +
           i % ra_fragments(shape) * RA_FRAGMENT_COLUMNS;
}

// In a tile of four bytes a point.
TC_DEVICE uint32_t ra_place(uint32_t time) {
    return time / RA_SQUARE_POINTS * RA_PITCH + time % RA_SQUARE_POINTS * 4;
}

// Of a row, from its array's start.
TC_DEVICE int64_t ra_row_offset(const ra_arguments *pass, const ra_rows *rows, uint32_t row) {
    int64_t offset = fft_take_digit(&row, &pass->digits[0]) * rows->steps[0];
    offset += fft_take_digit(&row, &pass->digits[1]) * rows->steps[1];
    return offset + row * rows->steps[2];
}

TC_DEVICE int ra_value_bytes(const ra_rows *rows) {
    return rows->format == FFT_FP32 ? 4 : 2;
}

// A lane's first value in a part or a band.
typedef struct {
    int64_t at;   // bytes into the data, and into the gate
    int32_t left; // values that the row has from there on
} ra_cursor;

TC_DEVICE ra_cursor ra_advanced(ra_cursor cursor, uint32_t values, int value_bytes) {
    cursor.at += values * (uint32_t)value_bytes;
    cursor.left -= (int32_t)values;
    return cursor;
}

TC_DEVICE ra_cursor ra_cursor_of(const ra_arguments *pass, ra_shape shape, const ra_rows *rows,
                                 uint32_t row, bool in_vectors) {
    const ra_cursor start = {ra_row_offset(pass, rows, row), (int32_t)rows->count};
    return ra_advanced(start, in_vectors ? ra_first_time(shape) : ra_burst_time(shape),
                       ra_value_bytes(rows));
}

// The whole vectors among these bytes.
TC_DEVICE void ra_prefetch(const uint8_t *from, uint32_t bytes) {
    const uint32_t skipped = (0U - (uint32_t)(uintptr_t)from) % 16;
    if (bytes >= skipped + 16)
        tc_prefetch_l2_bulk(from + skipped, (bytes - skipped) / 16 * 16);
}

// Has L2 fetch what will be read of a row: its gate, and with `loads` its data.
TC_DEVICE void ra_prefetch_row(const ra_arguments *pass, const ra_rows *rows, uint32_t row,
                               bool loads) {
    if (!loads && !rows->gate)
        return;
    const int64_t offset = ra_row_offset(pass, rows, row);
    const uint32_t bytes = rows->bytes;
    if (loads)
        ra_prefetch(rows->data + offset, bytes);
    if (rows->gate)
        ra_prefetch(rows->gate + offset, bytes);
}

// Four 16-bit values, or zeros.
TC_DEVICE void ra_read_four_if(bool wanted, uint32_t words[2], const uint8_t *from) {
    words[0] = words[1] = 0;
    if (wanted)
        tc_read_once(words, from, 8);
}

// Here and below, `format` is a constant.
TC_DEVICE float ra_one_of_four(const uint32_t words[2], int i, fft_format format) {
    const uint32_t word[2] = {words[i / 2], 0};
    const fft_complex pair = fft_decode(word, format);
    return i % 2 ? pair.im : pair.re;
}

// Zeros from `left` values on.
TC_DEVICE void ra_read_burst(ra_shape shape, const uint8_t *from, int32_t left, fft_format format,
                             float values[RA_BURST]) {
    uint32_t words[RA_BURST][2] = {{0}};
    TC_UNROLL
    for (int i = 0; i < RA_BURST; i++)
        if (ra_burst_step(shape, i) < left)
            tc_global_read(words[i], from + ra_burst_step(shape, i) * FFT_FORMAT_BYTES(format),
                           FFT_FORMAT_BYTES(format));
    TC_UNROLL
    for (int i = 0; i < RA_BURST; i++)
        values[i] = fft_decode(words[i], format).re;
}

TC_DEVICE void ra_gate_burst(ra_shape shape, const uint8_t *gate, int32_t left, fft_format format,
                             float values[RA_BURST]) {
    float factors[RA_BURST];
    ra_read_burst(shape, gate, left, format, factors);
    TC_UNROLL
    for (int i = 0; i < RA_BURST; i++)
        values[i] *= factors[i];
}

TC_DEVICE void ra_sync(ra_shape shape) {
    if (shape.warps > 1)
        tc_block_sync();
    else
        tc_warp_sync();
}

// The largest of the block's magnitudes, as bits. It is a barrier, and another must come before the
// next call on that tile: warps meet in the gap after its first square.
TC_DEVICE uint32_t ra_block_amax(ra_shape shape, uint32_t tile, float own) {
    const uint32_t amax = tc_warp_max(tc_bits_of(own));
    if (shape.warps > 1)
        return fft_block_max(amax, tile + RA_SQUARE_BYTES, (uint32_t)shape.warps);
    tc_warp_sync();
    return amax;
}

// It brings an amax into [2^7, 2^8), so that the L2 norm of 2^15 values fits FP16.
TC_DEVICE int32_t ra_exponent_for(uint32_t amax) {
    const int32_t exponent = fft_exponent_for(amax) - 7;
    return exponent < 127 ? exponent : 127;
}

// 2^exponent in both halves of a word, for an exponent of at most 0.
TC_DEVICE uint32_t ra_halves_of_power(int32_t exponent) {
    const float power = fft_power_of_two(exponent > -30 ? exponent : -30);
    return tc_pack(power, power);
}

#endif

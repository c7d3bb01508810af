// What the two ways of the outer stage share: a warp's place, its product, and its twiddles.
#ifndef FFT_KERNELS_COLUMNS_STRIP_H
#define FFT_KERNELS_COLUMNS_STRIP_H

#include "fft/kernels/columns/arguments.h"
#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/formats.h"

typedef struct {
    uint8_t *real, *stage; // where its tile would start
    int32_t first_row;     // the position of the tile's
    uint32_t column;
    uint32_t matrix;     // the first of its group
    uint32_t amax, norm; // as the lane has read them
} columns_strip;

// For each matrix of the group, two of tc_mma's results. Column n of their block j of 8 is the j-th
// of the four neighbours that the lanes with g = n load.
typedef struct {
    float at[COLUMNS_GROUP][2][8];
} columns_sums;

TC_DEVICE columns_strip columns_locate(const columns_arguments *pass, uint32_t warp) {
    columns_strip strip = {pass->real, pass->stage, 0, 0, 0, 0, 0};
    strip.matrix = COLUMNS_GROUP * fft_take_digit(&warp, &pass->groups);
    strip.column = COLUMNS_STRIP * fft_take_digit(&warp, &pass->strips);
    const uint32_t frame = fft_take_digit(&warp, &pass->batch[3]);
    strip.first_row = pass->rows.first + (int32_t)frame * pass->hop;
    strip.real += strip.first_row * pass->rows.stride + pass->columns.first * pass->columns.stride;
    strip.stage += frame * pass->stage_steps[3];
    uint32_t amax = tc_thread() & ((1U << pass->segment_bits) - 1), norm = tc_thread() % 32;
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        const uint32_t digit = fft_take_digit(&warp, &pass->batch[axis]);
        strip.real += digit * pass->real_steps[axis];
        strip.stage += digit * pass->stage_steps[axis];
        amax += digit * pass->amax_steps[axis];
        norm += digit * pass->norm_steps[axis];
    }
    if (pass->amax)
        strip.amax = fft_read(pass->amax + amax, 4);
    if (pass->norms)
        strip.norm = fft_read(pass->norms + norm, 4);
    return strip;
}

// Of the data, the taps or both. With the taps', the sum of their magnitudes is below 2^15.
TC_DEVICE int32_t columns_exponent(const columns_arguments *pass, const columns_strip *strip) {
    enum { SEGMENT_BITS = 5 };
    int32_t exponent = pass->amax ? fft_exponent_for(tc_warp_max(strip->amax)) : 0;
    if (pass->norms)
        exponent += (FFT_UNIT_AMAX >> 23) - SEGMENT_BITS - (int32_t)tc_warp_max(strip->norm);
    return exponent;
}

// The rows t of a tile's column that the array has.
typedef struct {
    uint8_t *top; // where row 0 would be
    uint32_t first, count;
} columns_run;

TC_DEVICE columns_run columns_open(const columns_arguments *pass, const columns_strip *strip,
                                   uint32_t u) {
    const int32_t column = pass->columns.first + (int32_t)u;
    int32_t first = -strip->first_row;
    int32_t end = (uint32_t)column < (uint32_t)pass->columns.extent ? pass->rows.extent + first : 0;
    if (pass->wrap_bits) {
        first = -(column >> pass->wrap_bits);
        end = -((column - pass->columns.extent) >> pass->wrap_bits);
    }
    first = first < 0 ? 0 : first;
    end = end < (int32_t)pass->real_rows ? end : (int32_t)pass->real_rows;
    const columns_run run = {strip->real + u * pass->columns.stride, (uint32_t)first,
                             end > first ? (uint32_t)(end - first) : 0};
    return run;
}

TC_DEVICE bool columns_has(const columns_run *run, uint32_t t) {
    return t - run->first < run->count;
}

// `data` is tc_mma's second operand for 16 rows of the strip, twice.
TC_DEVICE void columns_multiply(const columns_arguments *pass, const columns_strip *strip,
                                uint32_t step, const uint32_t data[8], columns_sums *sums) {
    const uint32_t first = 512 * (strip->matrix * pass->steps + step) + 16 * (tc_thread() % 32);
    TC_UNROLL
    for (uint32_t i = 0; i < COLUMNS_GROUP; i++) {
        uint32_t matrix[4];
        tc_global_read(matrix, pass->matrix + (first + 512 * i * pass->steps), 16);
        tc_mma(sums->at[i][0], matrix, &data[0]);
        tc_mma(sums->at[i][1], matrix, &data[4]);
    }
}

// The result for block j, the lane's column e of that, and the upper or the `lower` eight rows.
TC_DEVICE float columns_sum(const columns_sums *sums, int matrix, int j, int e, int lower) {
    return sums->at[matrix][j / 2][j % 2 * 4 + 2 * lower + e];
}

// Multiplies four neighbours from column u on by their twiddles, or with a `sign` of 1 by the
// conjugates.
TC_DEVICE void columns_twiddle(const columns_arguments *pass, uint32_t k, uint32_t u, float sign,
                               fft_complex y[4]) {
    const uint64_t step = (2 * k + 1) * pass->turns;
    const uint32_t first = (uint32_t)(step * u >> 32);
    TC_UNROLL
    for (uint32_t j = 0; j < 4; j++)
        y[j] = fft_product(y[j], fft_root(first + j * (uint32_t)(step >> 32), sign));
}

#endif

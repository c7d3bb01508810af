// Filters a thread's row in FP32; see arguments.h. A warp loads all its rows before it stores any,
// so may run in place. Everywhere, `segments` is a constant.
#ifndef FFT_KERNELS_SHORT_ROWS_TINY_ROWS_H
#define FFT_KERNELS_SHORT_ROWS_TINY_ROWS_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/short_rows/tiny_copy.h"

typedef struct {
    uint32_t place; // of its numbers in shared memory
    const uint8_t *table;
    fft_complex pairs[TINY_MANY][2];
    fft_factors scale; // of its sums
} tiny_row;

// Leaves the row's addresses for tiny_copy.h, and zeros in its last segment. Returns whether it
// exists.
TC_DEVICE bool tiny_locate(const tiny_arguments *pass, tiny_row *row) {
    const short_arguments *filter = &pass->filter;
    uint32_t rest = tc_block() * SHORT_THREADS + tc_thread();
    const uint32_t beside = fft_take_digit(&rest, &pass->abreast);
    uint32_t number = fft_take_digit(&rest, &filter->groups);
    const uint32_t channel = rest * pass->abreast.divisor + beside;
    const uint32_t low = fft_take_digit(&number, &filter->digits[0]);
    const uint32_t middle = fft_take_digit(&number, &filter->digits[1]);
    const bool exists = channel < pass->channels;
    uint8_t *data[FFT_IO] = {NULL, NULL};
    TC_UNROLL
    for (int io = 0; io < FFT_IO && exists; io++) {
        const short_side *side = &filter->sides[io];
        data[io] = side->data + channel * side->channel_step + low * side->steps[0] +
                   middle * side->steps[1] + number * side->steps[2];
    }
    uint32_t words[4];
    const uint32_t zeros[2] = {0, 0};
    memcpy(words, (const void *)data, sizeof words);
    row->place = tc_thread() * pass->pitch + 16;
    tc_shared_store(row->place - 16, words, 4);
    if (filter->sides->numbers % TINY_NUMBERS)
        tc_shared_store(row->place + filter->sides->numbers / TINY_NUMBERS * 8, zeros, 2);
    row->table = filter->tables + (size_t)16 * channel;
    return exists;
}

// `format` is a constant. Returns the exponent that the row was given, which need only keep BF16's
// products away from the ends of FP32's range.
TC_DEVICE int32_t tiny_decode(const short_arguments *filter, int segments, fft_format format,
                              tiny_row *row) {
    float amax = 0;
    TC_UNROLL
    for (int i = 0; i < segments; i++) {
        uint32_t words[3] = {0, 0, 0};
        if ((uint32_t)(TINY_NUMBERS * i) < filter->sides->numbers)
            tc_shared_load(words, row->place + 8 * (uint32_t)i, 2);
        TC_UNROLL
        for (int j = 0; j < 2; j++) {
            row->pairs[i][j] = fft_decode(&words[j], format);
            amax = fmaxf(amax, fft_absmax(row->pairs[i][j], 0));
        }
    }
    if (format == FFT_FP16)
        return 0;
    const int32_t exponent = fft_clamped(fft_exponent_for(tc_bits_of(amax)), 100);
    TC_UNROLL
    for (int i = 0; i < 2 * segments; i++)
        row->pairs[i / 2][i % 2] = fft_scaled(row->pairs[i / 2][i % 2], fft_power_of_two(exponent));
    return exponent;
}

// y[a] += c[a - b] x[b], where `c` has the segment before c[0] too. `is_complex` is a constant.
TC_DEVICE void tiny_multiply(float y[TINY_NUMBERS], const uint32_t c[2 * TINY_NUMBERS],
                             const fft_complex x[2], bool is_complex) {
    TC_UNROLL
    for (int i = 0; i < 2 * TINY_NUMBERS; i++) {
        const int a = i % TINY_NUMBERS, b = i / TINY_NUMBERS * 2;
        const float own = tc_float_of(c[TINY_NUMBERS + a - b]);
        const float other =
            tc_float_of(c[TINY_NUMBERS + a - b + (is_complex && a % 2 == 0 ? 1 : -1)]);
        y[a] += own * x[b / 2].re;
        y[a] += (is_complex && a % 2 == 0 ? -other : other) * x[b / 2].im;
    }
}

// The results of one `segment`.
TC_DEVICE void tiny_sum(const tiny_arguments *pass, const tiny_row *row, int segments,
                        bool is_complex, uint32_t segment, float y[TINY_NUMBERS]) {
    const short_arguments *filter = &pass->filter;
    const int32_t diagonal = -filter->first_diagonal - (int32_t)segment; // of the input's first
    const int32_t inputs = (int32_t)(filter->sides->numbers - 1) / TINY_NUMBERS + 1;
    const int32_t left = (int32_t)filter->diagonals - diagonal, end = left < inputs ? left : inputs;
    if (end <= 0)
        return;
    const uint8_t *table = row->table + (diagonal > 0 ? 1 + diagonal : 1) * pass->plane_bytes;
    uint32_t c[2 * TINY_NUMBERS];
    tc_global_read(c, table, 16);
    TC_UNROLL
    for (int i = 0; i < segments && i < end; i++) {
        if (diagonal + i < 0)
            continue;
        TC_UNROLL
        for (int j = 0; j < TINY_NUMBERS; j++)
            c[TINY_NUMBERS + j] = c[j];
        table += pass->plane_bytes;
        tc_global_read(c, table, 16);
        tiny_multiply(y, c, row->pairs[i], is_complex);
    }
}

// Scales and rounds a segment of results, and leaves it in shared memory.
TC_DEVICE void tiny_leave(const short_arguments *filter, const tiny_row *row, uint32_t segment,
                          float y[TINY_NUMBERS]) {
    const short_side *out = &filter->sides[FFT_OUTPUT];
    uint32_t words[TINY_NUMBERS];
    TC_UNROLL
    for (int i = 0; i < TINY_NUMBERS; i++)
        words[i] = tc_bits_of(y[i] = y[i] * row->scale.first * row->scale.second);
    if (filter->overflow_flag) {
        TC_UNROLL
        for (uint32_t i = 0; i < TINY_NUMBERS; i++)
            if (TINY_NUMBERS * segment + i < out->numbers)
                fft_flag_overflow(filter->overflow_flag, y[i], out->format);
    }
    if (out->format == FFT_FP32) {
        tc_shared_store(row->place + 16 * segment, words, 4);
        return;
    }
    words[0] = out->format == FFT_FP16 ? tc_pack(y[0], y[1]) : tc_pack_bf16(y[0], y[1]);
    words[1] = out->format == FFT_FP16 ? tc_pack(y[2], y[3]) : tc_pack_bf16(y[2], y[3]);
    tc_shared_store(row->place + 8 * segment, words, 2);
}

TC_DEVICE void tiny_filter_row(const tiny_arguments *pass, int segments, int32_t taps_exponent,
                               tiny_row *row) {
    const short_arguments *filter = &pass->filter;
    const int32_t own = filter->sides->format == FFT_FP16
                            ? tiny_decode(filter, segments, FFT_FP16, row)
                            : tiny_decode(filter, segments, FFT_BF16, row);
    row->scale = fft_split_power(filter->exponent - taps_exponent - own);
    row->scale.first *= filter->gain;
    TC_ROLLED
    for (uint32_t segment = 0; TINY_NUMBERS * segment < filter->sides[FFT_OUTPUT].numbers;
         segment++) {
        float y[TINY_NUMBERS] = {0};
        if (filter->is_complex)
            tiny_sum(pass, row, segments, true, segment, y);
        else
            tiny_sum(pass, row, segments, false, segment, y);
        tiny_leave(filter, row, segment, y);
    }
}

TC_DEVICE void tiny_filter_rows(const tiny_arguments *pass, int segments) {
    tiny_row row;
    const bool exists = tiny_locate(pass, &row);
    const int32_t taps_exponent = exists ? (int32_t)fft_read(row.table, 4) : 0;
    // The table then comes while the rows do.
    TC_ROLLED
    for (uint32_t j = 0; exists && pass->channels > 1 && j <= pass->filter.diagonals; j++)
        tc_prefetch_l2(row.table + (1 + j) * pass->plane_bytes);
    tc_warp_sync();
    tiny_fetch(pass);
    tc_warp_sync();
    if (exists)
        tiny_filter_row(pass, segments, taps_exponent, &row);
    tc_warp_sync();
    tiny_store(pass);
}

#endif

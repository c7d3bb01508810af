// Filters a warp's rows; see arguments.h. It loads all before it stores any, so may run in place.
#ifndef FFT_KERNELS_SHORT_ROWS_ROWS_H
#define FFT_KERNELS_SHORT_ROWS_ROWS_H

#include <stddef.h>
#include <string.h>

#include "fft/kernels/common/narrow.h"
#include "fft/kernels/io/integers.h"
#include "fft/kernels/short_rows/arguments.h"
#include "fft/kernels/short_rows/banded_product.h"

// One of a lane's two rows, from its first number on.
typedef struct {
    uint8_t *data[FFT_IO];
    int32_t left[FFT_IO]; // numbers
    uint32_t words[SHORT_MOST][4];
    fft_factors scale; // of its sums
} short_row;

TC_DEVICE void short_locate(const short_arguments *pass, uint32_t channel, uint32_t number,
                            short_row *row) {
    const bool exists = number < pass->rows;
    const uint32_t first = tc_thread() % 4 * 8;
    const uint32_t low = fft_take_digit(&number, &pass->digits[0]);
    const uint32_t middle = fft_take_digit(&number, &pass->digits[1]);
    TC_UNROLL
    for (int io = 0; io < FFT_IO; io++) {
        const short_side *side = &pass->sides[io];
        row->data[io] = side->data + channel * side->channel_step + low * side->steps[0] +
                        middle * side->steps[1] + number * side->steps[2] +
                        (size_t)first * (side->format == FFT_FP32 ? 4 : 2);
        row->left[io] = exists ? (int32_t)(side->numbers - first) : 0;
    }
}

// Here and below, `segments` is a constant.
TC_DEVICE void short_load_vectors(short_row *row, int segments) {
    TC_UNROLL
    for (int i = 0; i < segments; i++)
        tc_global_stream_if(SHORT_NUMBERS * i < row->left[FFT_INPUT], row->words[i],
                            row->data[FFT_INPUT] + (ptrdiff_t)BANDED_BYTES * i);
}

TC_DEVICE void short_load_singly(short_row *row, int segments) {
    TC_UNROLL
    for (int i = 0; i < 4 * segments; i++) {
        uint32_t halves[2] = {0, 0};
        TC_UNROLL
        for (int half = 0; half < 2; half++) {
            const int number = i / 4 * SHORT_NUMBERS + i % 4 * 2 + half;
            if (number < row->left[FFT_INPUT])
                halves[half] = tc_global_load_half(row->data[FFT_INPUT] + (ptrdiff_t)2 * number);
        }
        row->words[i / 4][i % 4] = tc_join_halves(halves[0], halves[1], 0);
    }
}

// Has L2 fetch a later warp's row. A lane takes a line.
TC_DEVICE void short_prefetch(const short_arguments *pass, const short_row *row) {
    const uint32_t skipped = tc_thread() % 4 * (128 - 16);
    if ((int32_t)skipped < 2 * row->left[FFT_INPUT])
        tc_prefetch_l2(row->data[FFT_INPUT] + pass->rows_lead + skipped);
}

// From BF16 to FP16. Returns the exponent that the row was given.
TC_DEVICE int32_t short_narrow(const short_arguments *pass, short_row *row, int segments) {
    uint32_t pair[2] = {0, 0};
    TC_UNROLL
    for (int i = 0; i < 4 * segments; i++)
        pair[0] = tc_absmax_bf16x2(pair[0], row->words[i / 4][i % 4]);
    pair[0] = tc_absmax_bf16x2(pair[0], tc_shuffle(pair[0], 1));
    pair[0] = tc_absmax_bf16x2(pair[0], tc_shuffle(pair[0], 2));
    const int32_t exponent =
        fft_exponent_for(tc_bits_of(fft_absmax(fft_decode(pair, FFT_BF16), 0)));
    const fft_narrowing by = fft_narrowing_by(exponent);
    TC_UNROLL
    for (int i = 0; i < segments; i++) {
        if ((uint32_t)(SHORT_NUMBERS * i) >= pass->sides[FFT_INPUT].numbers)
            break;
        TC_UNROLL
        for (int j = 0; j < 4; j++)
            row->words[i][j] = fft_narrow(row->words[i][j], by);
    }
    return exponent;
}

// Locates and loads `count` of a lane's rows, which is a constant, and sets their scales.
TC_DEVICE void short_load(const short_arguments *pass, int segments, uint32_t channel,
                          uint32_t first, uint32_t taps_exponent, short_row rows[2], int count) {
    const short_side *in = &pass->sides[FFT_INPUT];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        short_locate(pass, channel, first + 8 * (uint32_t)i + tc_thread() % 32 / 4, &rows[i]);
        short_prefetch(pass, &rows[i]);
    }
    if (in->in_vectors) {
        TC_UNROLL
        for (int i = 0; i < count; i++)
            short_load_vectors(&rows[i], segments);
        // Products take the rows' words in turn. Without an operation here, the assembler would
        // move each vector into place as it came, and so wait for it before the next loads.
        TC_UNROLL
        for (int i = 0; i < 4 * count * segments; i++)
            rows[i / 4 / segments].words[i / 4 % segments][i % 4] &= 0U - in->in_vectors;
    } else {
        TC_UNROLL
        for (int i = 0; i < count; i++)
            short_load_singly(&rows[i], segments);
    }
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        const int32_t own = in->format == FFT_BF16 ? short_narrow(pass, &rows[i], segments) : 0;
        rows[i].scale = fft_split_power(pass->exponent - (int32_t)taps_exponent - own);
        rows[i].scale.first *= pass->gain;
    }
}

// `format` is a constant, unless there is a flag. A lane has a column of the warp's results, so
// that its stores are neighbours whatever their alignment.
TC_DEVICE void short_store_column(const short_arguments *pass, uint32_t place, uint32_t rows,
                                  uint32_t number, fft_format format, uint32_t *flag) {
    enum { BURST = 4 };
    const uint32_t lane = tc_thread() % 32;
    const bool exists = number + lane < pass->sides[FFT_OUTPUT].numbers;
    TC_ROLLED
    for (uint32_t first = 0; first < rows; first += BURST) {
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++) {
            uint32_t bits, words[2];
            uint8_t *to;
            tc_shared_load(&bits, place + (first + i) * SHORT_STAGED_PITCH + 4 * lane, 1);
            tc_shared_load(words, place + (first + i) * SHORT_STAGED_PITCH + 4 * SHORT_NUMBERS, 2);
            memcpy((void *)&to, words, sizeof words);
            if (exists && first + i < rows)
                fft_store_flagged(to + (size_t)(number + lane) * (format == FFT_FP32 ? 4 : 2),
                                  tc_float_of(bits), format, flag);
        }
    }
}

// A segment from `number` on, of the warp's rows from the `first` on. To go singly, each row is
// staged with its address.
TC_DEVICE void short_store(const short_arguments *pass, const short_row rows[2], uint32_t first,
                           uint32_t number, const banded_sums *sums) {
    const short_side *out = &pass->sides[FFT_OUTPUT];
    const uint32_t place = tc_thread() / 32 * SHORT_ROWS * SHORT_STAGED_PITCH, t = tc_thread() % 4;
    TC_UNROLL
    for (int lower = 0; lower < 2; lower++) {
        if (lower && first + 8 >= pass->rows)
            break;
        const short_row *row = &rows[lower];
        uint32_t words[8];
        fft_complex y[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            y[i] = fft_scaled(fft_scaled(banded_result(sums, lower, i), row->scale.first),
                              row->scale.second);
        if (out->in_vectors) {
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                words[i] =
                    out->format == FFT_FP16 ? fft_pack(y[i]) : tc_pack_bf16(y[i].re, y[i].im);
            tc_global_store_if(row->left[FFT_OUTPUT] > (int32_t)number,
                               row->data[FFT_OUTPUT] + (size_t)2 * number, words, 4);
            continue;
        }
        const uint32_t own =
            place + (tc_thread() % 32 / 4 + 8 * (uint32_t)lower) * SHORT_STAGED_PITCH;
        TC_UNROLL
        for (int i = 0; i < 8; i++)
            words[i] = tc_bits_of(i % 2 ? y[i / 2].im : y[i / 2].re);
        tc_shared_store(own + 32 * t, &words[0], 4);
        tc_shared_store(own + 32 * t + 16, &words[4], 4);
        memcpy(words, (const void *)&row->data[FFT_OUTPUT], sizeof(uint8_t *));
        if (t == 0)
            tc_shared_store(own + 4 * SHORT_NUMBERS, words, 2);
    }
    if (out->in_vectors)
        return;
    const uint32_t count = pass->rows - first < SHORT_ROWS ? pass->rows - first : SHORT_ROWS;
    tc_warp_sync();
    if (out->format == FFT_FP16 && !pass->overflow_flag)
        short_store_column(pass, place, count, number, FFT_FP16, NULL);
    else if (out->format == FFT_BF16 && !pass->overflow_flag)
        short_store_column(pass, place, count, number, FFT_BF16, NULL);
    else
        short_store_column(pass, place, count, number, out->format, pass->overflow_flag);
    tc_warp_sync();
}

// For `together` segments of results from the `first` on, which share the blocks of each diagonal.
TC_DEVICE void short_multiply(const short_arguments *pass, const short_row rows[2], int segments,
                              const uint8_t *table, uint32_t first, int together,
                              banded_sums *sums) {
    const int32_t diagonal = -pass->first_diagonal - (int32_t)first; // of the input's first segment
    const int32_t numbers = (int32_t)pass->sides[FFT_INPUT].numbers;
    table += (int64_t)BANDED_BYTES * diagonal;
    TC_UNROLL
    for (int i = 1 - together; i < segments; i++) {
        if (SHORT_NUMBERS * i >= numbers)
            break;
        if ((uint32_t)(diagonal + i) >= pass->diagonals)
            continue;
        const banded_block block = banded_read(table + (ptrdiff_t)BANDED_BYTES * i);
        TC_UNROLL
        for (int j = 0; j < together; j++)
            if (i + j >= 0 && i + j < segments)
                banded_multiply(&sums[j], rows[0].words[i + j], rows[1].words[i + j], &block);
    }
}

TC_DEVICE void short_filter_rows(const short_arguments *pass, int segments) {
    const int together = segments > SHORT_SOME ? 2 : 1;
    uint32_t channel = tc_block() * SHORT_WARPS + tc_warp();
    if (channel >= pass->warps)
        return;
    const uint32_t first = SHORT_ROWS * fft_take_digit(&channel, &pass->groups);
    const uint8_t *table = pass->tables + (uint64_t)channel * SHORT_TABLE_BYTES(pass->diagonals);
    const uint32_t taps_exponent = fft_read(table, 4);
    const uint32_t line = tc_thread() % 32 * 128;
    if (pass->tables_lead && line < SHORT_TABLE_BYTES(pass->diagonals))
        tc_prefetch_l2(table + pass->tables_lead + line);
    short_row rows[2] = {0};
    if (first + 8 < pass->rows)
        short_load(pass, segments, channel, first, taps_exponent, rows, 2);
    else
        short_load(pass, segments, channel, first, taps_exponent, rows, 1);
    table += 16 + banded_lane_offset(pass->diagonals);
    TC_ROLLED
    for (uint32_t done = 0; done < pass->sides[FFT_OUTPUT].numbers;
         done += SHORT_NUMBERS * (uint32_t)together) {
        banded_sums sums[2] = {{{{0}}}, {{{0}}}};
        short_multiply(pass, rows, segments, table, done / SHORT_NUMBERS, together, sums);
        TC_UNROLL
        for (int i = 0; i < together; i++) {
            const uint32_t number = done + SHORT_NUMBERS * (uint32_t)i;
            if (i && number >= pass->sides[FFT_OUTPUT].numbers)
                break;
            short_store(pass, rows, first, number, &sums[i]);
        }
    }
}

#endif

// Moves a block's tile of an image. Shared memory gets it as FP16, or as BF16 if it is that.
#ifndef FFT_KERNELS_TOEPLITZ_TILE_H
#define FFT_KERNELS_TOEPLITZ_TILE_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/common/extremes.h"
#include "fft/kernels/common/pinned.h"
#include "fft/kernels/io/integers.h"
#include "fft/kernels/toeplitz/arguments.h"

typedef struct {
    uint8_t *images[FFT_IO];
    const uint8_t *table;
    int32_t row, column;    // of its first result
    uint32_t rows, columns; // of results that the image has
} toeplitz_tile;

TC_DEVICE toeplitz_tile toeplitz_locate(const toeplitz_arguments *pass, uint32_t number) {
    const fft_map *out = pass->sides[FFT_OUTPUT].maps;
    toeplitz_tile tile = {
        {pass->sides[FFT_INPUT].data, pass->sides[FFT_OUTPUT].data}, pass->table, 0, 0, 0, 0};
    tile.column = (int32_t)(pass->results[1] * fft_take_digit(&number, &pass->tiles[1]));
    tile.row = (int32_t)(pass->results[0] * fft_take_digit(&number, &pass->tiles[0]));
    tile.rows = fft_smaller(pass->results[0], (uint32_t)(out[1].count - tile.row));
    tile.columns = fft_smaller(pass->results[1], (uint32_t)(out[2].count - tile.column));
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        const uint32_t digit = fft_take_digit(&number, &pass->batch[axis]);
        tile.images[FFT_INPUT] += digit * pass->sides[FFT_INPUT].batch[axis];
        tile.images[FFT_OUTPUT] += digit * pass->sides[FFT_OUTPUT].batch[axis];
        tile.table += digit * pass->table_steps[axis];
    }
    return tile;
}

TC_DEVICE uint32_t toeplitz_row_place(const toeplitz_arguments *pass, uint32_t row) {
    return row % TOEPLITZ_PHASES * pass->plane + row / TOEPLITZ_PHASES * pass->pitch;
}

// Where the input has coordinate x of an axis, or -1 if that is a zero.
TC_DEVICE int32_t toeplitz_position(const fft_map *map, int32_t x) {
    const int32_t extent = (int32_t)map->extent;
    x += (int32_t)map->origin;
    if (map->edges == FFT_WRAP)
        x += x < 0 ? extent : x >= extent ? -extent : 0;
    return (uint32_t)x < (uint32_t)extent ? x : -1;
}

// Rows that reach no result are zeros, as is all outside the image.
TC_DEVICE int32_t toeplitz_input_row(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                                     uint32_t y) {
    return y + 1 < tile->rows + pass->tap_rows
               ? toeplitz_position(&pass->sides[FFT_INPUT].maps[1], tile->row + (int32_t)y)
               : -1;
}

TC_DEVICE int32_t toeplitz_input_column(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                                        uint32_t x) {
    return x < tile->columns + 16 * (pass->steps - 1)
               ? toeplitz_position(&pass->sides[FFT_INPUT].maps[2], tile->column + (int32_t)x)
               : -1;
}

// Here and below, `warps` is a constant.
TC_DEVICE void toeplitz_load_vectors(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                                     uint32_t warps) {
    enum { BURST = 8 };
    const uint32_t x = tc_thread() % 32 * 8;
    const int32_t column = toeplitz_input_column(pass, tile, x);
    uint8_t *image = tile->images[FFT_INPUT] + 2 * (int64_t)(column < 0 ? 0 : column);
    uint32_t place = toeplitz_row_place(pass, tc_thread() / 32) + 2 * x;
    TC_ROLLED
    for (uint32_t first = tc_warp(); first < pass->loaded[0]; first += BURST * warps) {
        const int32_t rows = toeplitz_input_row(pass, tile, first + tc_thread() % BURST * warps);
        const uint32_t left = x < pass->loaded[1] ? pass->loaded[0] - first : 0;
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++, place += warps / TOEPLITZ_PHASES * pass->pitch) {
            const int32_t row = (int32_t)tc_value_of_lane((uint32_t)rows, i);
            const uint8_t *from =
                fft_pinned(image + (int64_t)(row < 0 ? 0 : row) * pass->row_bytes);
            if (i * warps < left)
                tc_cp_async_or_zero(place, from, 4, (row | column) >= 0);
        }
    }
    tc_cp_async_wait();
}

// A lane takes pairs of neighbours from a burst of rows. `bytes`, of a value, is a constant.
TC_DEVICE void toeplitz_load_singly(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                                    uint32_t warps, int bytes) {
    enum { BURST = 16 };
    const fft_operand *in = &pass->sides[FFT_INPUT];
    const uint32_t strips = TOEPLITZ_MOST_COLUMNS / 64;
    const uint32_t x = tc_thread() % (32 * strips) * 2;
    const int32_t columns[2] = {toeplitz_input_column(pass, tile, x),
                                toeplitz_input_column(pass, tile, x + 1)};
    uint8_t *tops[2] = {fft_pinned(tile->images[FFT_INPUT] + columns[0] * in->maps[2].stride),
                        fft_pinned(tile->images[FFT_INPUT] + columns[1] * in->maps[2].stride)};
    if (tc_warp() % strips * 64 >= pass->loaded[1])
        return;
    TC_ROLLED
    for (uint32_t first = tc_warp() / strips * BURST; first < pass->loaded[0];
         first += warps / strips * BURST) {
        const int32_t rows = toeplitz_input_row(pass, tile, first + tc_thread() % BURST);
        uint32_t numbers[BURST][2];
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++) {
            const int32_t row = (int32_t)tc_value_of_lane((uint32_t)rows, i);
            TC_UNROLL
            for (int j = 0; j < 2; j++) {
                const uint8_t *from = fft_pinned(tops[j] + (int64_t)row * pass->row_bytes);
                numbers[i][j] = bytes == 1 ? ~0U : 0;
                if ((row | columns[j]) >= 0)
                    tc_global_read(&numbers[i][j], from, bytes);
            }
        }
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++) {
            uint32_t word = tc_join_halves(numbers[i][0], numbers[i][1], 0);
            if (bytes == 1) {
                const uint32_t sign = in->format == FFT_INT8 ? 128 : 0;
                const float offset = in->offset + (float)sign;
                word = tc_pack(numbers[i][0] == ~0U ? 0 : (float)(numbers[i][0] ^ sign) - offset,
                               numbers[i][1] == ~0U ? 0 : (float)(numbers[i][1] ^ sign) - offset);
            }
            tc_shared_store_if(
                first + i < pass->loaded[0] && x < pass->loaded[1],
                toeplitz_row_place(pass, i) + first / TOEPLITZ_PHASES * pass->pitch + 2 * x, word);
        }
    }
}

// A thread has L2 fetch a row of a later block's tile, if its values are neighbours.
TC_DEVICE void toeplitz_prefetch(const toeplitz_arguments *pass) {
    const fft_map *maps = pass->sides[FFT_INPUT].maps;
    if (tc_block() + pass->lead >= tc_block_count() || tc_thread() >= pass->loaded[0] ||
        maps[2].stride > 2)
        return;
    const toeplitz_tile tile = toeplitz_locate(pass, tc_block() + pass->lead);
    const int32_t row = toeplitz_input_row(pass, &tile, tc_thread());
    const int32_t first = tile.column + (int32_t)maps[2].origin;
    const int32_t end =
        (int32_t)fft_smaller((uint32_t)first + pass->loaded[1], (uint32_t)maps[2].extent);
    const uint8_t *line = tile.images[FFT_INPUT] + row * maps[1].stride;
    for (int32_t x = first < 0 ? 0 : first; x < end && row >= 0; x += 64)
        tc_prefetch_l2(line + x * maps[2].stride);
}

// It ends with a barrier.
TC_DEVICE void toeplitz_load(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                             uint32_t warps) {
    toeplitz_prefetch(pass);
    if (pass->in_vectors[FFT_INPUT])
        toeplitz_load_vectors(pass, tile, warps);
    else if (FFT_FORMAT_BYTES(pass->sides[FFT_INPUT].format) == 2)
        toeplitz_load_singly(pass, tile, warps, 2);
    else
        toeplitz_load_singly(pass, tile, warps, 1);
    tc_block_sync();
}

// Rows of results that a warp has left in shared memory as FP32.
typedef struct {
    uint32_t place, pitch;
    uint32_t first, step; // among the tile's rows
    uint32_t column;      // of the tile's, where they start
} toeplitz_staged;

// `format` is a constant, unless there is a flag.
TC_DEVICE void toeplitz_store_rows(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                                   const toeplitz_staged *rows, fft_format format, uint32_t *flag,
                                   uint32_t burst) {
    const fft_map *maps = pass->sides[FFT_OUTPUT].maps;
    const uint32_t column = rows->column + tc_thread() % 32;
    uint8_t *to = tile->images[FFT_OUTPUT] + (tile->row + (int32_t)rows->first) * maps[1].stride +
                  (tile->column + (int32_t)column) * maps[2].stride;
    const int32_t left = column < tile->columns ? (int32_t)(tile->rows - rows->first) : 0;
    TC_ROLLED
    for (uint32_t first = 0; first < TOEPLITZ_STAGED_ROWS; first += burst) {
        uint32_t bits[TOEPLITZ_STAGED_ROWS];
        TC_UNROLL
        for (uint32_t i = 0; i < burst; i++)
            tc_shared_load(&bits[i], rows->place + (first + i) * rows->pitch + tc_thread() % 32 * 4,
                           1);
        TC_UNROLL
        for (uint32_t i = 0; i < burst; i++, to += rows->step * maps[1].stride)
            if ((int32_t)((first + i) * rows->step) < left)
                fft_store_flagged(to, tc_float_of(bits[i]), format, flag);
    }
}

// A lane takes a column, so that a warp's stores are neighbours whatever their alignment.
TC_DEVICE void toeplitz_store_singly(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                                     const toeplitz_staged *rows) {
    const fft_format format = pass->sides[FFT_OUTPUT].format;
    tc_warp_sync();
    if (format == FFT_FP16 && !pass->overflow_flag)
        toeplitz_store_rows(pass, tile, rows, FFT_FP16, NULL, TOEPLITZ_STAGED_ROWS);
    else
        toeplitz_store_rows(pass, tile, rows, format, pass->overflow_flag, 2);
    tc_warp_sync();
}

#endif

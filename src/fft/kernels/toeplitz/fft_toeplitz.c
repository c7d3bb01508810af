// Filters a tile of an image; see arguments.h. A warp has all rows of some columns. Its phase f is
// the rows 4 m + f, so the operand that one phase takes for a row of taps serves the phase before
// it for the next row.
#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/elements.h"
#include "fft/kernels/io/integers.h"
#include "fft/kernels/toeplitz/arguments.h"

enum { WARPS = TOEPLITZ_THREADS / 32, HALVES = TOEPLITZ_WARP_COLUMNS / 16 };

typedef struct {
    uint8_t *images[FFT_IO];
    const uint8_t *table;
    int32_t row, column; // of its first result
} toeplitz_tile;

typedef struct {
    float at[TOEPLITZ_PHASES][HALVES][8];
} toeplitz_sums;

TC_DEVICE toeplitz_tile locate(const toeplitz_arguments *pass) {
    uint32_t number = tc_block();
    toeplitz_tile tile = {
        {pass->sides[FFT_INPUT].data, pass->sides[FFT_OUTPUT].data}, pass->table, 0, 0};
    tile.column = TOEPLITZ_COLUMNS * (int32_t)fft_take_digit(&number, &pass->tiles[1]);
    tile.row = TOEPLITZ_ROWS * (int32_t)fft_take_digit(&number, &pass->tiles[0]);
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        const uint32_t digit = fft_take_digit(&number, &pass->batch[axis]);
        tile.images[FFT_INPUT] += digit * pass->sides[FFT_INPUT].batch[axis];
        tile.images[FFT_OUTPUT] += digit * pass->sides[FFT_OUTPUT].batch[axis];
        tile.table += digit * pass->table_steps[axis];
    }
    return tile;
}

TC_DEVICE uint32_t row_place(const toeplitz_arguments *pass, uint32_t row) {
    return row % TOEPLITZ_PHASES * pass->plane + row / TOEPLITZ_PHASES * pass->pitch;
}

TC_DEVICE float read_pixel(const fft_operand *in, const uint8_t *image, fft_element row,
                           fft_element column) {
    return row.exists && column.exists
               ? fft_read_number(image + row.address + column.address, in->format) - in->offset
               : 0;
}

// A lane keeps to its columns: `width` of them, which is a constant, 8 or 2.
TC_DEVICE void load_tile(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                         uint32_t width) {
    const fft_operand *in = &pass->sides[FFT_INPUT];
    const uint8_t *image = tile->images[FFT_INPUT];
    const uint32_t columns = TOEPLITZ_COLUMNS + 16 * (pass->steps - 1);
    TC_ROLLED
    for (uint32_t x = tc_thread() % 32 * width; x < columns; x += 32 * width) {
        const fft_element column = fft_find(&in->maps[2], tile->column + (int32_t)x, 0);
        const fft_element next = fft_find(&in->maps[2], tile->column + (int32_t)x + 1, 0);
        for (uint32_t y = tc_thread() / 32; y < TOEPLITZ_ROWS + pass->tap_rows - 1; y += WARPS) {
            const fft_element row = fft_find(&in->maps[1], tile->row + (int32_t)y, 0);
            const uint32_t place = row_place(pass, y) + 2 * x;
            if (width == 8) {
                tc_cp_async_or_zero(place, image + row.address + column.address, 4,
                                    row.exists && column.exists);
            } else {
                const uint32_t word =
                    tc_pack(read_pixel(in, image, row, column), read_pixel(in, image, row, next));
                tc_shared_store(place, &word, 1);
            }
        }
    }
    tc_cp_async_wait();
}

TC_DEVICE void load_rows(const toeplitz_arguments *pass, uint32_t lane_place, uint32_t first,
                         uint32_t rows[HALVES][4]) {
    TC_UNROLL
    for (int half = 0; half < HALVES; half++)
        tc_shared_load_a(rows[half], lane_place + row_place(pass, first) + 32 * (uint32_t)half);
}

TC_DEVICE void add_step(const toeplitz_arguments *pass, const uint8_t *table, uint32_t step,
                        toeplitz_sums *sums) {
    const uint32_t lane = tc_thread() % 32;
    const uint32_t place = lane % 16 * pass->pitch + lane / 16 * 16 + 32 * step +
                           2 * TOEPLITZ_WARP_COLUMNS * (tc_thread() / 32);
    const uint32_t row_bytes = 16 * TOEPLITZ_ROW_VECTORS(pass->steps);
    table += 16 + 16 * (16 * step + lane % 4 * 2 + TOEPLITZ_CENTRE - lane / 8 * 4 - lane / 4 % 2);
    uint32_t rows[TOEPLITZ_PHASES][HALVES][4];
    uint32_t taps[2][4];
    tc_global_read(taps[0], table, 16);
    TC_UNROLL
    for (uint32_t i = 0; i + 1 < TOEPLITZ_PHASES; i++)
        load_rows(pass, place, i, rows[i]);
    TC_ROLLED
    for (uint32_t group = 0;; group++) {
        TC_UNROLL
        for (uint32_t i = 0; i < TOEPLITZ_PHASES; i++) {
            const bool is_last = group * TOEPLITZ_PHASES + i + 1 == pass->tap_rows;
            table += is_last ? 0 : row_bytes;
            tc_global_read(taps[(i + 1) % 2], table, 16);
            load_rows(pass, place + group * pass->pitch, i + TOEPLITZ_PHASES - 1,
                      rows[(i + TOEPLITZ_PHASES - 1) % TOEPLITZ_PHASES]);
            TC_UNROLL
            for (uint32_t j = 0; j < TOEPLITZ_PHASES * HALVES; j++)
                tc_mma(sums->at[j / HALVES][j % HALVES],
                       rows[(i + j / HALVES) % TOEPLITZ_PHASES][j % HALVES], taps[i % 2]);
            if (is_last)
                return;
        }
    }
}

// The matrix's columns are ordered so that a lane has four neighbours. `in_vectors` is a constant.
TC_DEVICE void store_tile(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                          const toeplitz_sums *sums, bool in_vectors) {
    const fft_operand *out = &pass->sides[FFT_OUTPUT];
    const fft_factors scale = fft_split_power(pass->exponent - (int32_t)fft_read(tile->table, 4));
    const int32_t first_row = tile->row + (int32_t)(tc_thread() % 32 / 4 * TOEPLITZ_PHASES);
    const int32_t first_column =
        tile->column + (int32_t)(tc_thread() / 32 * TOEPLITZ_WARP_COLUMNS + tc_thread() % 4 * 4);
    TC_UNROLL
    for (int i = 0; i < 2 * TOEPLITZ_PHASES * HALVES; i++) {
        const int half = i % HALVES, phase = i / HALVES % TOEPLITZ_PHASES,
                  lower = i / (HALVES * TOEPLITZ_PHASES);
        const int32_t row = first_row + phase + lower * 8 * TOEPLITZ_PHASES;
        const int32_t column = first_column + 16 * half;
        if (row >= out->maps[1].count || column >= out->maps[2].count)
            continue;
        uint8_t *to = tile->images[FFT_OUTPUT] + row * out->maps[1].stride +
                      column * (in_vectors ? 2 : out->maps[2].stride);
        float y[4];
        TC_UNROLL
        for (int j = 0; j < 4; j++)
            y[j] = sums->at[phase][half][j / 2 * 4 + 2 * lower + j % 2] *
                   (pass->gain * scale.first) * scale.second;
        if (in_vectors) {
            const uint32_t words[2] = {tc_pack(y[0], y[1]), tc_pack(y[2], y[3])};
            tc_global_store(to, words, 2);
            continue;
        }
        TC_ROLLED
        for (int j = 0; j < 4 && column + j < out->maps[2].count; j++)
            fft_store_flagged(to + j * out->maps[2].stride,
                              j == 0   ? y[0]
                              : j == 1 ? y[1]
                              : j == 2 ? y[2]
                                       : y[3],
                              out->format, pass->overflow_flag);
    }
}

TC_DEVICE void toeplitz_run(const toeplitz_arguments *pass) {
    const toeplitz_tile tile = locate(pass);
    if (pass->in_vectors[FFT_INPUT])
        load_tile(pass, &tile, 8);
    else
        load_tile(pass, &tile, 2);
    tc_block_sync();
    if (tile.column + (int32_t)tc_warp() * TOEPLITZ_WARP_COLUMNS >=
        pass->sides[FFT_OUTPUT].maps[2].count)
        return;
    toeplitz_sums sums = {{{{0}}}};
    TC_ROLLED
    for (uint32_t step = 0; step < pass->steps; step++)
        add_step(pass, tile.table, step, &sums);
    if (pass->in_vectors[FFT_OUTPUT])
        store_tile(pass, &tile, &sums, true);
    else
        store_tile(pass, &tile, &sums, false);
}

TC_KERNEL(fft_toeplitz, toeplitz_run, toeplitz_arguments, TOEPLITZ_THREADS, TOEPLITZ_BLOCKS)

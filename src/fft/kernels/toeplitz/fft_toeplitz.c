// Filters a tile by direct sums; see arguments.h. A warp has all rows of some columns. Its phase f
// is the rows 4 m + f, so the operand that one phase takes for a row of taps serves the phase
// before it for the next row.
#include "fft/kernels/toeplitz/tile.h"

enum { WARPS = TOEPLITZ_THREADS / 32, HALVES = TOEPLITZ_WARP_COLUMNS / 16 };

typedef struct {
    float at[TOEPLITZ_PHASES][HALVES][8];
} toeplitz_sums;

TC_DEVICE void load_rows(const toeplitz_arguments *pass, uint32_t lane_place, uint32_t first,
                         uint32_t rows[HALVES][4]) {
    TC_UNROLL
    for (int half = 0; half < HALVES; half++)
        tc_shared_load_a(rows[half],
                         lane_place + toeplitz_row_place(pass, first) + 32 * (uint32_t)half);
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
TC_DEVICE void store_phase(const toeplitz_arguments *pass, const toeplitz_tile *tile,
                           float sums[HALVES][8], uint32_t phase, fft_factors scale,
                           bool in_vectors) {
    const uint32_t warp = tc_thread() / 32;
    const toeplitz_staged staged = {
        TOEPLITZ_PHASES * pass->plane + warp * TOEPLITZ_STAGED_ROWS * TOEPLITZ_STAGED_PITCH,
        TOEPLITZ_STAGED_PITCH, phase, TOEPLITZ_PHASES, warp * TOEPLITZ_WARP_COLUMNS};
    TC_UNROLL
    for (uint32_t i = 0; i < 2 * HALVES; i++) {
        const uint32_t half = i % HALVES, lower = i / HALVES;
        const uint32_t m = tc_thread() % 32 / 4 + 8 * lower, x = tc_thread() % 4 * 4 + 16 * half;
        float y[4];
        TC_UNROLL
        for (uint32_t j = 0; j < 4; j++)
            y[j] = sums[half][j / 2 * 4 + 2 * lower + j % 2] * scale.first * scale.second;
        if (!in_vectors) {
            const uint32_t words[4] = {tc_bits_of(y[0]), tc_bits_of(y[1]), tc_bits_of(y[2]),
                                       tc_bits_of(y[3])};
            tc_shared_store(staged.place + m * staged.pitch + 4 * x, words, 4);
            continue;
        }
        const uint32_t row = TOEPLITZ_PHASES * m + phase, column = staged.column + x;
        const uint32_t words[2] = {tc_pack(y[0], y[1]), tc_pack(y[2], y[3])};
        tc_global_store_if(row < tile->rows && column < tile->columns,
                           tile->images[FFT_OUTPUT] +
                               (tile->row + (int32_t)row) * pass->sides[FFT_OUTPUT].maps[1].stride +
                               2 * (int64_t)(tile->column + (int32_t)column),
                           words, 2);
    }
    if (!in_vectors)
        toeplitz_store_singly(pass, tile, &staged);
}

TC_DEVICE void toeplitz_run(const toeplitz_arguments *pass) {
    const toeplitz_tile tile = toeplitz_locate(pass, tc_block());
    fft_factors scale = fft_split_power(pass->exponent - (int32_t)fft_read(tile.table, 4));
    scale.first *= pass->gain;
    toeplitz_load(pass, &tile, WARPS);
    if (tc_warp() * TOEPLITZ_WARP_COLUMNS >= tile.columns)
        return;
    toeplitz_sums sums = {{{{0}}}};
    TC_ROLLED
    for (uint32_t step = 0; step < pass->steps; step++)
        add_step(pass, tile.table, step, &sums);
    TC_UNROLL
    for (uint32_t phase = 0; phase < TOEPLITZ_PHASES; phase++) {
        if (pass->in_vectors[FFT_OUTPUT])
            store_phase(pass, &tile, sums.at[phase], phase, scale, true);
        else
            store_phase(pass, &tile, sums.at[phase], phase, scale, false);
    }
}

TC_KERNEL(fft_toeplitz, toeplitz_run, toeplitz_arguments, TOEPLITZ_THREADS, TOEPLITZ_BLOCKS)

#include "fft/kernels/registers/inner_tables.h"

#include <string.h>

#include "fft/kernels/common/roots.h"
#include "fft/kernels/smooth/tile/matrix.h"

enum { RADIX = 16, LANES = 32 };

static void put_root(uint32_t *words, mix_root root, double scale) {
    const float parts[2] = {(float)(root.re * scale), (float)(root.im * scale)};
    memcpy(words, parts, sizeof parts);
}

// The crossing stage's twiddles take its mean. The staying matrix takes its own, and the tail's.
static void fill_lane(mix_line line, const mix_root *roots, uint32_t lane, uint32_t words[][4]) {
    const double gain = mix_matrix_gain(RADIX);
    const size_t step = (size_t)line.tail; // from a 256th of a turn to the next
    const uint32_t g = lane / 4;
    const uint32_t t = lane % 4;
    for (uint32_t i = 0; i < 16; i++) {
        const uint32_t half = i / 8;
        const uint32_t first_time = 4 * t + i / 4 % 2 * 2;
        size_t power = (2 * g + half) * (first_time + i / 2 % 2) % RADIX;
        words[MIX_CROSSING_MATRIX + i / 4][i % 4] =
            mix_matrix_word(roots[power * RADIX * step], gain, i % 2);
        power = (g / 2 * 4 + 2 * half + i / 2 % 2) * (first_time + i % 2) % RADIX;
        words[MIX_STAYING_MATRIX + i / 4][i % 4] =
            mix_matrix_word(roots[power * RADIX * step], gain / (RADIX * line.tail), g % 2);
    }
    for (size_t i = 0; i < 8; i++) {
        put_root(&words[MIX_SQUARE_TWIDDLES + i / 2][i % 2 * 2],
                 roots[(2 * (size_t)g + i / 4) * (4 * (size_t)t + i % 4) * step],
                 1 / (RADIX * gain));
        const mix_root root = roots[2 * (size_t)g + i % 2 + RADIX * (4 * (size_t)t + i / 2)];
        put_root(&words[MIX_TAIL_TWIDDLES + i][0], root, 1);
        put_root(&words[MIX_TAIL_TWIDDLES + i][2], mix_root_product(root, root), 1);
    }
}

tc_status mix_core_table(mix_line line, mix_tables *tables, uint32_t *table) {
    const int points = MIX_SQUARE_POINTS * line.tail;
    const mix_root step = mix_root_of(-1, points);
    mix_root roots[MIX_SQUARE_POINTS * MIX_SQUARES_AT_ONCE] = {{1, 0}};
    for (int i = 1; i < points; i++)
        roots[i] = mix_root_product(roots[i - 1], step);
    void *memory = NULL;
    TC_TRY(mix_tables_add(tables, sizeof(uint32_t[MIX_CORE_VECTORS][LANES][4]), table, &memory));
    uint32_t(*vectors)[LANES][4] = memory;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t words[MIX_CORE_VECTORS][4];
        fill_lane(line, roots, lane, words);
        for (int vector = 0; vector < MIX_CORE_VECTORS; vector++)
            memcpy(vectors[vector][lane], words[vector], sizeof words[vector]);
    }
    return TC_OK;
}

uint32_t mix_lane_word(mix_line line, uint32_t frequency) {
    const uint32_t within = frequency / (uint32_t)line.rows;
    const uint32_t square =
        frequency % (uint32_t)line.rows * (uint32_t)line.tail + within / MIX_SQUARE_POINTS;
    const uint32_t low = within % RADIX;
    const uint32_t high = within / RADIX % RADIX;
    const uint32_t vector = square / MIX_SQUARES_AT_ONCE * 8 + high % 4 * 2 + low % 2;
    return (vector * LANES + low / 2 * 4 + high / 4) * MIX_SQUARES_AT_ONCE +
           square % MIX_SQUARES_AT_ONCE;
}

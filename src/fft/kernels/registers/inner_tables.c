// The tables of the inner stages; see device/shape.h.
#include "fft/kernels/registers/kernel.h"

#include "fft/kernels/common/roots.h"
#include "fft/kernels/smooth/tile/tile.h"

enum { RADIX = 16, LANES = 32 };

static void put_root(uint32_t *words, fft_host_root root, double scale) {
    const float parts[2] = {(float)(root.re * scale), (float)(root.im * scale)};
    memcpy(words, parts, sizeof parts);
}

// Each stage divides by its radix: the crossing stage in its twiddles, and the staying stage in its
// matrix, for the tail too.
static void fill_lane(reg_shape shape, const fft_host_root *roots, uint32_t lane,
                      uint32_t words[][LANES][4]) {
    const double gain = smooth_matrix_gain(RADIX);
    const size_t step = (size_t)shape.tail; // roots[step] is W_256
    const uint32_t g = lane / 4;
    const uint32_t t = lane % 4;
    for (uint32_t i = 0; i < 16; i++) {
        const uint32_t half = i / 8;
        const uint32_t first_time = 4 * t + i / 4 % 2 * 2;
        size_t power = (2 * g + half) * (first_time + i / 2 % 2) % RADIX;
        words[REG_CROSSING_MATRIX + i / 4][lane][i % 4] =
            smooth_matrix_word(roots[power * RADIX * step], gain, i % 2);
        power = (g / 2 * 4 + 2 * half + i / 2 % 2) * (first_time + i % 2) % RADIX;
        words[REG_STAYING_MATRIX + i / 4][lane][i % 4] =
            smooth_matrix_word(roots[power * RADIX * step], gain / (RADIX * shape.tail), g % 2);
    }
    for (size_t i = 0; i < 8; i++) {
        put_root(&words[REG_SQUARE_TWIDDLES + i / 2][lane][i % 2 * 2],
                 roots[(2 * (size_t)g + i / 4) * (4 * (size_t)t + i % 4) * step],
                 1 / (RADIX * gain));
        const fft_host_root root = roots[2 * (size_t)g + i % 2 + RADIX * (4 * (size_t)t + i / 2)];
        put_root(&words[REG_TAIL_TWIDDLES + i][lane][0], root, 1);
        put_root(&words[REG_TAIL_TWIDDLES + i][lane][2], fft_host_root_product(root, root), 1);
    }
}

tc_status reg_inner_table(reg_shape shape, fft_tables *tables, uint32_t *table) {
    const int points = REG_SQUARE_POINTS * shape.tail;
    const fft_host_root step = fft_host_root_of(-1, points);
    fft_host_root roots[REG_SQUARE_POINTS * REG_SQUARES_AT_ONCE] = {{1, 0}};
    for (int i = 1; i < points; i++)
        roots[i] = fft_host_root_product(roots[i - 1], step);
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, sizeof(uint32_t[REG_INNER_VECTORS][LANES][4]), table, &memory));
    for (uint32_t lane = 0; lane < LANES; lane++)
        fill_lane(shape, roots, lane, memory);
    return TC_OK;
}

uint32_t reg_lane_word(reg_shape shape, uint32_t frequency) {
    const uint32_t within = frequency / (uint32_t)shape.rows;
    const uint32_t square =
        frequency % (uint32_t)shape.rows * (uint32_t)shape.tail + within / REG_SQUARE_POINTS;
    const uint32_t low = within % RADIX;
    const uint32_t high = within / RADIX % RADIX;
    const uint32_t vector = square / REG_ROUND_SQUARES(shape) * 8 + high % 4 * 2 + low % 2;
    return (vector * LANES + low / 2 * 4 + high / 4) * REG_SQUARES_AT_ONCE +
           square % REG_ROUND_SQUARES(shape);
}

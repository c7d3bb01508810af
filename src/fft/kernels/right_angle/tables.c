// The matrices of the right-angle transform, in the order in which lanes hold them. The inner ones
// are about unitary, and the outer one is at most that. So no value exceeds the row's L2 norm.
#include "fft/kernels/right_angle/kernel.h"
#include "fft/kernels/smooth/tile/tile.h"

enum { RADIX = 16, VECTOR_HALVES = RA_VECTOR_BYTES / 2, MOST_SQUARES = 64 };

#define OUTER_GAIN (1.0 / (1 << -RA_OUTER_EXPONENT))
#define INNER_GAIN 0.25

// Of an operand of tc_mma: the index that is summed over, and the other.
typedef struct {
    int k, n;
} element;

// Half i of a vector is half i % 2 of word i / 2 % 4 of the lane i / 8.
static element element_of(ra_side side, int i) {
    const int lane = i / 8;
    const int low = i / 2 % 2;
    const int high = i / 4 % 2;
    return (element){2 * (lane % 4) + i % 2 + 8 * (side == RA_LEFT ? high : low),
                     lane / 4 + 8 * (side == RA_LEFT ? low : high)};
}

static uint16_t half_of(fft_host_root root, int plane, double gain) {
    return tc_float_to_half((float)(gain * (plane ? root.im : root.re)));
}

static tc_status add_vectors(fft_tables *tables, int count, uint32_t *table, uint16_t **halves) {
    return fft_tables_add(tables, (size_t)count * RA_VECTOR_BYTES, table, (void **)halves);
}

// Both directions have the same real matrix, one transposed. A lane t holds the t1 and the k1 that
// are t modulo 4. A word has the two planes of a k1, and those of a complex t1 or two real t1.
static tc_status make_outer(ra_shape shape, int squares, bool is_complex, bool is_halved,
                            bool inverse, fft_tables *tables, uint32_t *table) {
    fft_host_root roots[4 * MOST_SQUARES] = {{0}};
    for (int i = 0; i < 4 * squares; i++)
        roots[i] = fft_host_root_of(-i, 4L * squares);
    const int bands = 2 * RA_BANDS(shape);
    const int band = !is_complex ? RA_BAND(shape) : inverse ? 8 : RA_BAND(shape) / 2;
    const int octets = RA_OCTETS(shape);
    uint16_t *halves = NULL;
    TC_TRY(add_vectors(tables, bands * octets, table, &halves));
    for (int i = 0; i < bands * octets * VECTOR_HALVES; i++) {
        const int vector = i / VECTOR_HALVES;
        const element at = element_of(RA_RIGHT, i % VECTOR_HALVES);
        const int time = inverse ? at.n : at.k;
        const int frequency = inverse ? at.k : at.n;
        const int t1 = (inverse ? vector / octets : vector % bands) * band +
                       (is_complex ? time / 2 : time / 8 * 8 + time % 2 * 4 + time % 8 / 2);
        const int slot = (inverse ? vector % octets : vector / bands) * 8 + frequency / 2;
        const int k1 = is_halved ? RA_HALVED_FREQUENCY(slot) : slot;
        // An imaginary part is times i, which is three quarters of the roots further on.
        const int power = is_complex ? 4 * k1 * t1 + time % 2 * 3 * squares : (4 * k1 + 1) * t1;
        halves[i] =
            half_of(roots[power % (4 * squares)], frequency % 2, k1 < squares ? OUTER_GAIN : 0);
    }
    return TC_OK;
}

// W_16^((row + f) (column + f)) for f = numerator / denominator.
static void fill_inner(int64_t numerator, int64_t denominator, double gain, ra_side side,
                       uint16_t *halves) {
    fft_host_root matrix[RADIX][RADIX];
    for (int row = 0; row < RADIX; row++) {
        const int64_t shifted = row * denominator + numerator;
        const fft_host_root step = fft_host_root_of(-shifted, RADIX * denominator);
        matrix[row][0] = fft_host_root_of(-shifted * numerator, RADIX * denominator * denominator);
        for (int column = 1; column < RADIX; column++)
            matrix[row][column] = fft_host_root_product(matrix[row][column - 1], step);
    }
    for (int i = 0; i < 2 * VECTOR_HALVES; i++) {
        const element at = element_of(side, i % VECTOR_HALVES);
        halves[i] = half_of(matrix[at.k][at.n], i / VECTOR_HALVES, gain);
    }
}

tc_status ra_make_tables(ra_shape shape, int squares, bool is_complex, bool is_halved,
                         fft_tables *tables, ra_tables *made) {
    if (shape.squares >= RA_LEAST_TILE) {
        TC_TRY(
            make_outer(shape, squares, is_complex, is_halved, false, tables, &made->outer_forward));
        TC_TRY(
            make_outer(shape, squares, is_complex, is_halved, true, tables, &made->outer_inverse));
    }
    uint16_t *halves = NULL;
    TC_TRY(add_vectors(tables, 2 * squares, &made->second, &halves));
    for (int64_t k1 = 0; k1 < squares; k1++)
        fill_inner(4 * k1 + !is_complex, 4L * squares, INNER_GAIN, RA_LEFT,
                   &halves[k1 * 2 * VECTOR_HALVES]);
    TC_TRY(add_vectors(tables, 4, &made->third, &halves));
    for (ra_side side = RA_LEFT; side <= RA_RIGHT; side++)
        fill_inner(0, 1, INNER_GAIN * smooth_matrix_gain(RADIX), side,
                   &halves[(size_t)side * 2 * VECTOR_HALVES]);
    return TC_OK;
}

double ra_cubed_gain(void) {
    const double gain = OUTER_GAIN * INNER_GAIN * INNER_GAIN * smooth_matrix_gain(RADIX);
    return gain * gain * gain;
}

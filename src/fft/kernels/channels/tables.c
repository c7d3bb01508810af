// The matrices and twiddles of device/shape.h, with their rows and columns in the order in which
// device/stages.h has its operands.
#include "fft/kernels/channels/launch.h"
#include "fft/kernels/common/roots.h"
#include "fft/kernels/smooth/tile/tile.h"
#include "runtime/half.h"

typedef struct {
    uint32_t n;
    fft_root_table roots;
    uint16_t *halves;
} filler;

// Sets an entry of a matrix to gain x Re(W^power), once that is turned by so many quarters. One
// quarter gives Im, and three give -Im.
static void set(const filler *table, uint32_t matrix, uint32_t entry, uint32_t power,
                uint32_t quarters, double gain) {
    const uint32_t row = entry / 16;
    const uint32_t column = entry % 16;
    const uint32_t lane = 4 * (row % 8) + column % 8 / 2;
    const uint32_t word = CHAN_MATRIX_WORDS * matrix + 4 * lane + row / 8 + column / 8 * 2;
    const fft_host_root root =
        fft_root_from(&table->roots, (power + quarters * table->n / 4) % table->n);
    table->halves[2 * word + column % 2] = tc_float_to_half((float)(gain * root.re));
}

// The quarters of a complex product's entry from one part to another: [Re, -Im; Im, Re].
static uint32_t quarters_between(uint32_t from, uint32_t to) {
    return (4 + to - from) % 4;
}

// After the middle stage, a square's even b are in its first eight columns.
static uint32_t b_of(uint32_t column) {
    return 2 * (column % 8) + column / 8;
}

static void fill_inner(const filler *table, uint32_t entry, double gain) {
    static const uint32_t quarters[] = {0, 1, 3};
    const uint32_t pieces = CHAN_PIECES(table->n);
    for (uint32_t i = 0; i < 3 * pieces; i++) {
        const uint32_t v = entry / 16 * pieces + i / 3;
        set(table, i, entry, table->n / (16 * pieces) * b_of(entry % 16) * v, quarters[i % 3],
            gain);
    }
}

// A block's rows are the real parts of eight slots, and then the imaginary ones. Along its columns
// the parts alternate. Slots of different spans do not meet.
static void fill_outer(const filler *table, uint32_t split, uint32_t entry, double gain) {
    const uint32_t n = table->n;
    const uint32_t rows = CHAN_ROWS(n);
    for (uint32_t block = 0; block < 4; block++) {
        const uint32_t to = 8 * (block / 2) + entry / 16 % 8;
        const uint32_t from = 8 * (block % 2) + entry % 16 / 2;
        const uint32_t c = split + CHAN_SPLITS(n) * (to % rows);
        set(table, CHAN_OUTER_TABLE(n, split) + block, entry,
            CHAN_POINTS(n) / rows * (from % rows) * c, quarters_between(entry % 2, entry / 128),
            to / rows == from / rows ? gain : 0);
    }
}

// A block's rows are one part of every u. Its columns are the real parts of eight a, and then the
// imaginary ones.
static void fill_square(const filler *table, uint32_t split, uint32_t square, uint32_t entry,
                        double gain) {
    const uint32_t n = table->n;
    const uint32_t pieces = CHAN_PIECES(n);
    const uint32_t first = CHAN_SQUARE_TABLE(n, split, square);
    const uint32_t channel =
        split + CHAN_SPLITS(n) * (square / pieces + CHAN_ROWS(n) * (entry / 16));
    for (uint32_t block = 0; block < 4; block++)
        set(table, first + block, entry, 16 * pieces * (8 * (block % 2) + entry % 8) * channel,
            quarters_between(entry % 16 / 8, block / 2), gain);
    for (uint32_t part = 0; part < 2; part++)
        set(table, first + 4 + part, entry, (16 * (square % pieces) + b_of(entry % 16)) * channel,
            part, 1);
}

typedef struct {
    double outer, middle, inner;
} stage_gains;

// The middle stage leaves room for the radix 2.
static stage_gains gains_of(uint32_t n, double lift) {
    const uint32_t rows = CHAN_ROWS(n);
    return (stage_gains){lift * smooth_matrix_gain(CHAN_SPLITS(n) * rows) / rows,
                         1.0 / (16 * CHAN_PIECES(n)), smooth_matrix_gain(16 * CHAN_PIECES(n))};
}

double chan_gain(uint32_t n, double lift) {
    const stage_gains gains = gains_of(n, lift);
    return gains.outer * gains.middle * gains.inner;
}

tc_status chan_add_matrices(uint32_t n, double lift, fft_tables *tables, uint32_t *table) {
    const size_t matrices = CHAN_OUTER_TABLE(n, CHAN_SPLITS(n));
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, matrices * CHAN_MATRIX_WORDS * sizeof(uint32_t), table, &memory));
    filler own = {.n = n, .halves = memory};
    fft_tabulate_roots(&own.roots, n, n);
    const stage_gains gains = gains_of(n, lift);
    for (uint32_t entry = 0; entry < 2 * CHAN_MATRIX_WORDS; entry++) {
        fill_inner(&own, entry, gains.inner);
        for (uint32_t split = 0; split < CHAN_SPLITS(n); split++) {
            fill_outer(&own, split, entry, gains.outer);
            for (uint32_t square = 0; square < CHAN_POINTS(n) / CHAN_SQUARE_POINTS; square++)
                fill_square(&own, split, square, entry, gains.middle);
        }
    }
    return TC_OK;
}

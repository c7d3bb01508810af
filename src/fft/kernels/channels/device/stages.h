// The three stages of shape.h. The outer one leaves its squares in shared memory, and after a
// barrier a warp takes its own through the other two. All but the last sum in halves.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_STAGES_H
#define FFT_KERNELS_CHANNELS_DEVICE_STAGES_H

#include "device/half_sums.h"
#include "fft/kernels/channels/device/block.h"

// What a lane keeps for them. A complex 16 x 16 matrix is a real one of 2 x 2 blocks.
typedef struct {
    uint32_t outer[2][2][4];
    uint32_t middle[2][2][2][4];                   // for each of the warp's two rows
    uint32_t twiddles[2 * CHAN_MOST_PIECES][2][4]; // [square][part]
    uint32_t inner[CHAN_MOST_PIECES][3][4];
    uint32_t stores[4]; // where the outer stage leaves the first piece's vectors; with 16 rows,
                        // half of them
    uint32_t loads[2];  // where the middle stage finds its first, for each row
} chan_stages;

// A lane's share of a square's results, in the order of tc_mma's `d`: v by row, and u by column.
// If Q is 32, a piece's two squares have the even and the odd v.
typedef struct {
    float re[8], im[8];
} chan_square;

// A vector has a = 2 `pair` and the next in each word, and the parts of b = 2 `column` and of the
// next. So it is one stage's `d` and the next one's `b`. The swizzle avoids bank conflicts.
TC_DEVICE uint32_t chan_square_place(uint32_t odd_row, uint32_t pair, uint32_t column) {
    return 16 * (8 * pair + (column ^ (2 * (pair % 4) + odd_row)));
}

TC_DEVICE void chan_load_matrix(uint32_t words[4], const chan_arguments *pass, uint32_t index) {
    fft_load_matrix(words, pass->matrices, 1, index);
}

TC_DEVICE void chan_prepare_stages(chan_stages *own, const chan_arguments *pass,
                                   const chan_block *at) {
    const uint32_t pieces = CHAN_PIECES(at->n);
    TC_UNROLL
    for (uint32_t i = 0; i < 3 * pieces; i++)
        chan_load_matrix(own->inner[i / 3][i % 3], pass, i);
    TC_UNROLL
    for (uint32_t i = 0; i < (CHAN_ROWS(at->n) > 8 ? 4 : 1); i++)
        chan_load_matrix(own->outer[i / 2][i % 2], pass, CHAN_OUTER_TABLE(at->n, at->split) + i);
    TC_UNROLL
    for (uint32_t square = 0; square < 2 * pieces; square++) {
        const uint32_t first = CHAN_SQUARE_TABLE(at->n, at->split, 2 * pieces * at->warp + square);
        TC_UNROLL
        for (uint32_t i = 0; i < (square % pieces ? 0 : 4); i++)
            chan_load_matrix(own->middle[square / pieces][i / 2][i % 2], pass, first + i);
        TC_UNROLL
        for (uint32_t part = 0; part < 2; part++)
            chan_load_matrix(own->twiddles[square][part], pass, first + 4 + part);
    }
    TC_UNROLL
    for (uint32_t i = 0; i < (CHAN_ROWS(at->n) > 8 ? 2 : 4); i++) {
        const uint32_t slot = at->g + 8 * (i / 2);
        const uint32_t pair = chan_span(at->n, at->warp, 0, slot) / pieces;
        own->stores[i] = chan_keep(CHAN_SQUARE_BYTES * pieces * (slot % CHAN_ROWS(at->n)) +
                                   chan_square_place(at->g % 2, pair, 2 * at->t + i % 2));
    }
    TC_UNROLL
    for (uint32_t row = 0; row < 2; row++)
        own->loads[row] = chan_keep(CHAN_SQUARE_BYTES * 2 * pieces * at->warp +
                                    chan_square_place(row, at->t, at->g));
}

// Takes a piece's quads to the transform at `to`. Up to 8 rows, the matrix is one block twice.
TC_DEVICE void chan_outer_stage(const chan_block *at, const chan_stages *own, uint32_t piece,
                                uint32_t x[4][4], uint32_t to) {
    const bool is_dense = CHAN_ROWS(at->n) > 8;
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t half = i / 2;        // of the slots
        const uint32_t first = 2 * (i % 2); // of a quad's samples
        uint32_t sums[4] = {0, 0, 0, 0};
        TC_UNROLL
        for (uint32_t quad = 0; quad < 4; quad += 2) {
            const uint32_t b[4] = {x[quad][first], x[quad + 1][first], x[quad][first + 1],
                                   x[quad + 1][first + 1]};
            if (is_dense || quad / 2 == half)
                tc_mma_halves(sums, is_dense ? own->outer[half][quad / 2] : own->outer[0][0], b);
        }
        const uint32_t square = piece + (is_dense ? 8 * half * CHAN_PIECES(at->n) : 0);
        tc_shared_store(own->stores[is_dense ? i % 2 : i] + to + CHAN_SQUARE_BYTES * square, sums,
                        4);
    }
}

// Two complex numbers.
typedef struct {
    uint32_t re, im;
} chan_pair;

// Eight a of one of the warp's squares in the transform at `from`, as tc_mma's `b`.
TC_DEVICE void chan_read_square(uint32_t b[4], const chan_stages *own, uint32_t row,
                                uint32_t square, uint32_t half, uint32_t from) {
    tc_shared_load(b, own->loads[row] + from + CHAN_SQUARE_BYTES / 2 * (2 * square + half), 4);
}

// The results are as tc_mma_halves leaves them.
TC_DEVICE void chan_middle_stage(chan_pair y[4], const chan_block *at, const chan_stages *own,
                                 uint32_t square, uint32_t from) {
    const uint32_t row = square / CHAN_PIECES(at->n);
    uint32_t sums[2][4] = {{0, 0, 0, 0}, {0, 0, 0, 0}};
    TC_UNROLL
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t b[4];
        chan_read_square(b, own, row, square, half, from);
        TC_UNROLL
        for (int part = 0; part < 2; part++)
            tc_mma_halves(sums[part], own->middle[row][part][half], b);
    }
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        y[i].re = sums[0][i];
        y[i].im = sums[1][i];
    }
}

// sum + y w, where w is word `i` of the twiddles.
TC_DEVICE chan_pair chan_add_product(chan_pair sum, chan_pair y, const uint32_t twiddles[2][4],
                                     int i) {
    sum.re = tc_multiply_add_halves(y.re, twiddles[0][i], sum.re);
    sum.im = tc_multiply_add_halves(y.re, twiddles[1][i], sum.im);
    sum.re = tc_multiply_add_halves(tc_negate_halves(y.im), twiddles[1][i], sum.re);
    sum.im = tc_multiply_add_halves(y.im, twiddles[0][i], sum.im);
    return sum;
}

TC_DEVICE void chan_inner_stage(chan_square *z, const uint32_t matrix[3][4], const chan_pair y[4]) {
    const uint32_t re[4] = {y[0].re, y[2].re, y[1].re, y[3].re};
    const uint32_t im[4] = {y[0].im, y[2].im, y[1].im, y[3].im};
    TC_UNROLL
    for (int i = 0; i < 8; i++)
        z->re[i] = z->im[i] = 0;
    tc_mma(z->re, matrix[0], re);
    tc_mma(z->im, matrix[1], re);
    tc_mma(z->re, matrix[2], im);
    tc_mma(z->im, matrix[0], im);
}

// The last two stages of a piece. If Q is 32, a radix 2 goes with the twiddles: of p = y0 w0, the
// even v take p + y1 w1, and the odd ones 2 p less that.
TC_DEVICE void chan_finish_piece(chan_square z[2], const chan_block *at, const chan_stages *own,
                                 uint32_t piece, uint32_t from) {
    const uint32_t two = 0x40004000U;
    const chan_pair nothing = {0x80008000U, 0x80008000U}; // -0, which no addition has to round
    const uint32_t first = 2 * piece;
    chan_pair y[2][4];
    chan_middle_stage(y[0], at, own, first, from);
    chan_middle_stage(y[1], at, own, first + 1, from);
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        const chan_pair p = chan_add_product(nothing, y[0][i], own->twiddles[first], i);
        if (CHAN_PIECES(at->n) == 1) {
            y[0][i] = p;
            y[1][i] = chan_add_product(nothing, y[1][i], own->twiddles[first + 1], i);
        } else {
            y[0][i] = chan_add_product(p, y[1][i], own->twiddles[first + 1], i);
            y[1][i].re = tc_multiply_add_halves(p.re, two, tc_negate_halves(y[0][i].re));
            y[1][i].im = tc_multiply_add_halves(p.im, two, tc_negate_halves(y[0][i].im));
        }
    }
    chan_inner_stage(&z[0], own->inner[0], y[0]);
    chan_inner_stage(&z[1], own->inner[CHAN_PIECES(at->n) - 1], y[1]);
}

#endif

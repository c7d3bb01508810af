// The outer stage of a register-resident FFT, and where its points lie in shared memory.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_OUTER_STAGE_H
#define FFT_KERNELS_REGISTERS_DEVICE_OUTER_STAGE_H

#include "fft/kernels/registers/device/shape.h"
#include "fft/kernels/smooth/device/stage.h"

TC_DEVICE uint32_t reg_inner_length(reg_shape shape) {
    return (uint32_t)(REG_SQUARE_POINTS * shape.tail);
}

TC_DEVICE uint32_t reg_fft_points(reg_shape shape) {
    return (uint32_t)shape.rows * reg_inner_length(shape);
}

TC_DEVICE uint32_t reg_tile_start(reg_shape shape) {
    return shape.slot * (uint32_t)(REG_TILE_BYTES(shape) + REG_MAILBOX_BYTES);
}

// Among the warps of its FFT.
TC_DEVICE uint32_t reg_warp(reg_shape shape) {
    return tc_warp() - shape.slot * (uint32_t)shape.warps;
}

// The swizzled byte offset of a point. Lanes would share a bank where they hold the quarters of a
// row, in the inner stages, or neighbouring rows, in the outer stage. So both numbers are XORed
// into bits 4 to 6.
TC_DEVICE uint32_t reg_swizzled(reg_shape shape, uint32_t point) {
    const uint32_t quarter = point / (reg_inner_length(shape) / 4) % 4;
    const uint32_t row = point / reg_inner_length(shape) % 4;
    const uint32_t spread = shape.tail == 4 ? quarter % 2 | quarter / 2 << 2 : quarter << 1;
    return 4 * point ^ (spread ^ row << 1) << 4;
}

// Lanes that load columns hold the same point of neighbouring slots, so the slot is XORed in too.
TC_DEVICE uint32_t reg_fft_place(reg_shape shape, uint32_t point) {
    return reg_tile_start(shape) + (reg_swizzled(shape, point) ^ shape.slot % 8 << 4);
}

// The place of the sum of two points that share no bits, from the first one's place.
TC_DEVICE uint32_t reg_fft_step(reg_shape shape, uint32_t place, uint32_t constant) {
    const uint32_t step = reg_swizzled(shape, constant);
    return (place ^ step % 128) + (step - step % 128);
}

// Successive powers of a root, from `first` on.
TC_DEVICE void reg_four_twiddles(fft_complex twiddles[4], fft_complex first, fft_complex step) {
    smooth_twiddles sequence = {first, fft_product(first, step), 2 * step.re};
    TC_UNROLL
    for (int i = 0; i < 4; i++)
        twiddles[i] = smooth_take_twiddle(&sequence);
}

TC_DEVICE float reg_fft_angle(reg_shape shape, uint32_t power) {
    return (float)power * (-6.283185307F / (float)reg_fft_points(shape));
}

// A lane holds four neighbouring columns of a fragment, in the rows lane % 4, lane % 4 + 4, ...
typedef struct {
    uint32_t quads[SMOOTH_MAX_QUADS][4];
} reg_fragment;

TC_DEVICE int reg_signal_quads(reg_shape shape) {
    return REG_SIGNAL_QUADS(shape);
}

enum { REG_MAX_FRAGMENTS = 8 };

// Those of one warp, which are neighbours. Warps past the last fragment have none.
TC_DEVICE int reg_fragment_count(reg_shape shape) {
    int fragments = (int)reg_inner_length(shape) / REG_FRAGMENT_COLUMNS;
    int count = 1;
    TC_UNROLL
    for (int doubling = 1; doubling < REG_MAX_FRAGMENTS; doubling *= 2)
        count *= count * shape.warps < fragments ? 2 : 1;
    return count;
}

TC_DEVICE uint32_t reg_outer_column(reg_shape shape) {
    return tc_thread() / 32 * (uint32_t)(reg_fragment_count(shape) * REG_FRAGMENT_COLUMNS) +
           tc_thread() % 32 / 4 * 4;
}

// The lane's first point in a column. Fragments count from there.
TC_DEVICE uint32_t reg_outer_point(reg_shape shape, uint32_t column) {
    return tc_thread() % 4 * reg_inner_length(shape) + column;
}

// From there to one of its vectors.
TC_DEVICE uint32_t reg_outer_step(reg_shape shape, int fragment, int quad) {
    return (uint32_t)(fragment * REG_FRAGMENT_COLUMNS) +
           4 * (uint32_t)quad * reg_inner_length(shape);
}

TC_DEVICE void reg_read_quads(reg_shape shape, uint32_t column, int fragment, int quads,
                              reg_fragment *x) {
    const uint32_t place = reg_fft_place(shape, reg_outer_point(shape, column));
    TC_UNROLL
    for (int quad = 0; quad < quads; quad++)
        tc_shared_load(x->quads[quad],
                       reg_fft_step(shape, place, reg_outer_step(shape, fragment, quad)), 4);
}

TC_DEVICE void reg_read_fragment(reg_shape shape, uint32_t column, int fragment, reg_fragment *x) {
    reg_read_quads(shape, column, fragment, REG_QUADS(shape), x);
}

typedef struct {
    uint32_t words[4 * SMOOTH_MAX_OCTETS * SMOOTH_MAX_OCTETS];
} reg_outer_matrix;

TC_DEVICE void reg_load_outer_matrix(const uint8_t *tables, uint32_t table, reg_shape shape,
                                     reg_outer_matrix *matrix) {
    const int octets = (shape.rows + 7) / 8;
    const uint8_t *blocks = tables + (table + tc_thread() % 32 * 16);
    TC_UNROLL
    for (int block = 0; block < octets * octets; block++)
        tc_global_read(&matrix->words[4 * block], blocks + 512 * block, 16);
}

// Two quads of a fragment's frequencies, from its first `quads`. Of those, the first `paired` go
// two to a product, which is quicker unless their registers lie as vectors left them.
TC_DEVICE void reg_outer_octet(reg_shape shape, const reg_outer_matrix *matrix,
                               const reg_fragment *x, int quads, int paired, int octet,
                               fft_complex y[2][4]) {
    const int octets = (shape.rows + 7) / 8;
    float sums[2][8] = {{0}, {0}};
    TC_UNROLL
    for (int i = 0; i < paired; i++) {
        const uint32_t *low = &x->quads[i / 2 * 2][i % 2 * 2];
        const uint32_t *high = &x->quads[i / 2 * 2 + 1][i % 2 * 2];
        const uint32_t data[4] = {low[0], low[1], high[0], high[1]};
        tc_mma(sums[i % 2], data, &matrix->words[4 * (octet * octets + i / 2)]);
    }
    TC_UNROLL
    for (int i = 2 * paired; i < 2 * quads; i++) {
        const int quad = i / 2;
        const uint32_t *block = &matrix->words[4 * (octet * octets + quad / 2) + quad % 2];
        const uint32_t factors[2] = {block[0], block[2]};
        tc_mma_narrow(sums[i % 2], &x->quads[quad][i % 2 * 2], factors);
    }
    TC_UNROLL
    for (int i = 0; i < 8; i++) {
        const float *sum = &sums[i % 4 / 2][i / 4 * 4 + i % 2 * 2];
        y[i / 4][i % 4].re = sum[0];
        y[i / 4][i % 4].im = sum[1];
    }
}

// Takes a fragment through the outer stage and its twiddles W_N^(k1 u), to shared memory.
TC_DEVICE void reg_first_outer_stage(reg_shape shape, const reg_outer_matrix *matrix,
                                     const reg_fragment *x, uint32_t column, int fragment,
                                     float scale) {
    const uint32_t place = reg_fft_place(shape, reg_outer_point(shape, column));
    const int quads = reg_signal_quads(shape);
    fft_complex y[2][4];
    TC_UNROLL
    for (int quad = 0; quad < REG_QUADS(shape); quad++) {
        if (quad % 2 == 0)
            reg_outer_octet(shape, matrix, x, quads, shape.padded ? quads / 2 * 2 : 0, quad / 2, y);
        const float angle = reg_fft_angle(shape, tc_thread() % 4 + 4 * (uint32_t)quad);
        const float first = (float)column + (float)(fragment * REG_FRAGMENT_COLUMNS);
        fft_complex twiddles[4];
        reg_four_twiddles(twiddles, fft_scaled(smooth_root(angle * first), scale),
                          smooth_root(angle));
        uint32_t words[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = fft_pack(fft_product(y[quad % 2][i], twiddles[i]));
        tc_shared_store(reg_fft_step(shape, place, reg_outer_step(shape, fragment, quad)), words,
                        4);
    }
}

#endif

// The inner stages of a register-resident FFT; see shape.h. Each divides by its radix.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_INNER_STAGES_H
#define FFT_KERNELS_REGISTERS_DEVICE_INNER_STAGES_H

#include "fft/kernels/registers/device/outer_stage.h"

// Square s has t4 = s % tail, in the warp's inner FFT s / tail. Its points are [m][q].
typedef struct {
    uint32_t at[REG_SQUARES_AT_ONCE][2][4];
} reg_squares;

TC_DEVICE uint32_t reg_round_points(reg_shape shape) {
    return REG_ROUND_SQUARES(shape) * REG_SQUARE_POINTS;
}

// The first points of the rounds that this warp takes.
#define REG_FOR_EACH_ROUND(first, shape)                             \
    TC_ROLLED                                                        \
    for (uint32_t first = reg_warp(shape) * reg_round_points(shape); \
         first < reg_fft_points(shape);                              \
         first += (uint32_t)(shape).warps * reg_round_points(shape))

// This lane's part of the inner stages' table, which the functions below take as `inner`.
TC_DEVICE const uint8_t *reg_inner_table_of(const uint8_t *tables, uint32_t table) {
    return tables + (table + tc_thread() % 32 * 16);
}

TC_DEVICE void reg_read_inner_table(const uint8_t *inner, int first, int vectors, uint32_t *words) {
    TC_UNROLL
    for (int i = 0; i < vectors; i++)
        tc_global_read(&words[4 * i], inner + 512 * (first + i), 16);
}

TC_DEVICE fft_complex reg_complex_of(const uint32_t words[2]) {
    fft_complex value = {tc_float_of(words[0]), tc_float_of(words[1])};
    return value;
}

// The lane's first point in an inner FFT.
TC_DEVICE uint32_t reg_inner_point(reg_shape shape) {
    return (uint32_t)shape.tail * (tc_thread() % 4 * 64 + tc_thread() % 32 / 4 * 2);
}

// Between shared memory and registers, where t2 runs along q and t3 along m. `stores` is a
// constant.
TC_DEVICE void reg_move_squares(reg_shape shape, uint32_t first, reg_squares *x, bool stores) {
    const int width = shape.tail == 1 ? 2 : 4;
    TC_UNROLL
    for (int access = 0; access < 8 * REG_ROUND_SQUARES(shape) / width; access++) {
        const int inner_fft = access * width / (8 * shape.tail);
        const int q = access * width / (2 * shape.tail) % 4;
        const int along = access * width % (2 * shape.tail);
        const uint32_t row = (uint32_t)inner_fft * reg_inner_length(shape);
        const uint32_t early = shape.rows % 4 ? row : 0; // which may share bits with `first`
        const uint32_t offset =
            reg_fft_step(shape, reg_fft_place(shape, first + early + reg_inner_point(shape)),
                         row - early + (uint32_t)(shape.tail * 16 * q + along));
        uint32_t words[4];
        if (!stores)
            tc_shared_load(words, offset, width);
        TC_UNROLL
        for (int i = 0; i < width; i++) {
            uint32_t *held = &x->at[inner_fft * shape.tail + (along + i) % shape.tail]
                                   [(along + i) / shape.tail][q];
            words[i] = stores ? *held : words[i];
            *held = words[i];
        }
        if (stores)
            tc_shared_store(offset, words, width);
    }
}

// A DFT along q and its twiddles. The frequency comes out along m, and the other digit along q.
// The constant `loaded` says that the registers lie as vectors left them.
TC_DEVICE void reg_crossing_stage(const uint8_t *inner, reg_shape shape, reg_squares *x,
                                  bool loaded) {
    uint32_t matrix[16];
    uint32_t twiddles[16];
    reg_read_inner_table(inner, REG_CROSSING_MATRIX, 4, matrix);
    reg_read_inner_table(inner, REG_SQUARE_TWIDDLES, 4, twiddles);
    TC_UNROLL
    for (int square = 0; square < REG_ROUND_SQUARES(shape); square++) {
        uint32_t(*at)[4] = x->at[square];
        float sums[2][8] = {{0}, {0}};
        TC_UNROLL
        for (int i = 0; i < 8 && loaded; i++) {
            const uint32_t data[2] = {at[0][i / 2], at[1][i / 2]};
            tc_mma_narrow(sums[i % 2], &matrix[i % 2 * 8 + i / 2 * 2], data);
        }
        TC_UNROLL
        for (int i = 0; i < 4 && !loaded; i++) {
            const int q = i / 2 * 2;
            const uint32_t data[4] = {at[0][q], at[0][q + 1], at[1][q], at[1][q + 1]};
            tc_mma(sums[i % 2], &matrix[4 * (i % 2 * 2 + i / 2)], data);
        }
        TC_UNROLL
        for (int i = 0; i < 8; i++) {
            const float *sum = &sums[i / 4][i % 2 * 4 + i % 4 / 2];
            const fft_complex y = {sum[0], sum[2]};
            at[i / 4][i % 4] = fft_pack(fft_product(y, reg_complex_of(&twiddles[2 * i])));
        }
    }
}

// Half of the staying stage, a DFT along q that stays in its lanes: y[i] has m = i % 2 and q = 2 *
// half + i / 2.
TC_DEVICE void reg_half_square(const uint32_t matrix[16], const reg_squares *x, int square,
                               int half, fft_complex y[4]) {
    const uint32_t(*at)[4] = x->at[square];
    float sums[8] = {0};
    TC_UNROLL
    for (int q = 0; q < 4; q += 2) {
        const uint32_t data[4] = {at[0][q], at[1][q], at[0][q + 1], at[1][q + 1]};
        tc_mma(sums, data, &matrix[8 * half + 2 * q]);
    }
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        y[i].re = sums[2 * i];
        y[i].im = sums[2 * i + 1];
    }
}

// twiddles[t4] = W_L^((k2 + 16 k3) t4), at one of the lane's eight points. That for t4 = 0 is not
// set.
TC_DEVICE void reg_tail_twiddles(const uint8_t *inner, reg_shape shape, int point,
                                 fft_complex twiddles[4]) {
    uint32_t words[4] = {0, 0, 0, 0};
    if (shape.tail > 1)
        reg_read_inner_table(inner, REG_TAIL_TWIDDLES + point, 1, words);
    twiddles[1] = reg_complex_of(&words[0]);
    twiddles[2] = reg_complex_of(&words[2]);
    twiddles[3] = fft_product(twiddles[1], twiddles[2]);
}

TC_DEVICE void reg_twiddle_tail(reg_shape shape, const fft_complex twiddles[4],
                                fft_complex y[REG_SQUARES_AT_ONCE]) {
    TC_UNROLL
    for (int square = 0; square < REG_ROUND_SQUARES(shape); square++)
        if (square % shape.tail)
            y[square] = fft_product(y[square], twiddles[square % shape.tail]);
}

// A forward DFT across the squares of each inner FFT.
TC_DEVICE void reg_transform_tail(reg_shape shape, fft_complex y[REG_SQUARES_AT_ONCE]) {
    if (shape.tail == 2)
        fft_radix2(y, REG_SQUARES_AT_ONCE, 1);
    if (shape.tail == 4) {
        fft_radix4(y, REG_SQUARES_AT_ONCE, 2, 1, -1);
        const fft_complex second = y[2];
        y[2] = y[1];
        y[1] = second;
    }
}

// Four of a lane's eight points, in each square: y[point][square].
TC_DEVICE void reg_half_squares(reg_shape shape, const uint32_t matrix[16], const reg_squares *x,
                                int half, fft_complex y[4][REG_SQUARES_AT_ONCE]) {
    TC_UNROLL
    for (int square = 0; square < REG_ROUND_SQUARES(shape); square++) {
        fft_complex points[4];
        reg_half_square(matrix, x, square, half, points);
        TC_UNROLL
        for (int point = 0; point < 4; point++)
            y[point][square] = points[point];
    }
}

// Spectra and sums lie in the order of the lanes: a vector is one point of each square.
TC_DEVICE uint32_t reg_lane_order(reg_shape shape, uint32_t first, int point) {
    const uint32_t round = shape.rows % 4 ? first / reg_round_points(shape) * 4096 : 4 * first;
    return round + tc_thread() % 32 * 16 + 512 * (uint32_t)point;
}

#endif

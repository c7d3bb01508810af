// Where a line's points lie in shared memory, and its rim. Every mix_line here is a constant.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_OUTER_STAGE_H
#define FFT_KERNELS_REGISTERS_DEVICE_OUTER_STAGE_H

#include "fft/kernels/registers/device/shape.h"
#include "fft/kernels/smooth/device/stage.h"

TC_DEVICE uint32_t mix_chunk_points(mix_line line) {
    return (uint32_t)(MIX_SQUARE_POINTS * line.tail);
}

TC_DEVICE uint32_t mix_line_points(mix_line line) {
    return (uint32_t)line.rows * mix_chunk_points(line);
}

// The byte offset of a point. Both kinds of lane that would share a bank, a chunk's quarters and
// neighbouring rows, are moved apart.
TC_DEVICE uint32_t mix_line_place(mix_line line, uint32_t point) {
    const uint32_t quarter = point / (mix_chunk_points(line) / 4) % 4;
    const uint32_t row = point / mix_chunk_points(line) % 4;
    const uint32_t spread = line.tail == 4 ? quarter % 2 | quarter / 2 << 2 : quarter << 1;
    return 4 * point ^ (spread ^ row << 1) << 4;
}

// The place of the sum of two points that share no bits, from the first one's place.
TC_DEVICE uint32_t mix_line_step(mix_line line, uint32_t place, uint32_t constant) {
    const uint32_t step = mix_line_place(line, constant);
    return (place ^ step % 128) + (step - step % 128);
}

// Successive powers of a root, from `first` on.
TC_DEVICE void mix_four_twiddles(fft_complex twiddles[4], fft_complex first, fft_complex step) {
    mix_twiddles sequence = {first, fft_product(first, step), 2 * step.re};
    TC_UNROLL
    for (int i = 0; i < 4; i++)
        twiddles[i] = mix_take_twiddle(&sequence);
}

TC_DEVICE float mix_line_angle(mix_line line, uint32_t power) {
    return (float)power * (-6.283185307F / (float)mix_line_points(line));
}

// A lane holds four neighbouring columns of a strip, in the rows t, t + 4, ...
typedef struct {
    uint32_t quads[MIX_MAX_QUADS][4];
} mix_strip;

TC_DEVICE int mix_signal_quads(mix_line line) {
    return MIX_SIGNAL_QUADS(line);
}

enum { MIX_MAX_STRIPS = 8 };

// Those of one warp, which are neighbours. Warps past the last strip have none.
TC_DEVICE int mix_strip_count(mix_line line) {
    int strips = (int)mix_chunk_points(line) / MIX_STRIP_COLUMNS;
    int count = 1;
    TC_UNROLL
    for (int doubling = 1; doubling < MIX_MAX_STRIPS; doubling *= 2)
        count *= count * line.warps < strips ? 2 : 1;
    return count;
}

TC_DEVICE uint32_t mix_rim_column(mix_line line) {
    return tc_thread() / 32 * (uint32_t)(mix_strip_count(line) * MIX_STRIP_COLUMNS) +
           tc_thread() % 32 / 4 * 4;
}

// The lane's first point in a column. Strips count from there.
TC_DEVICE uint32_t mix_rim_point(mix_line line, uint32_t column) {
    return tc_thread() % 4 * mix_chunk_points(line) + column;
}

// From there to one of its vectors.
TC_DEVICE uint32_t mix_rim_step(mix_line line, int strip, int quad) {
    return (uint32_t)(strip * MIX_STRIP_COLUMNS) + 4 * (uint32_t)quad * mix_chunk_points(line);
}

TC_DEVICE void mix_read_quads(mix_line line, uint32_t column, int strip, int quads, mix_strip *x) {
    const uint32_t place = mix_line_place(line, mix_rim_point(line, column));
    TC_UNROLL
    for (int quad = 0; quad < quads; quad++)
        tc_shared_load(x->quads[quad], mix_line_step(line, place, mix_rim_step(line, strip, quad)),
                       4);
}

TC_DEVICE void mix_read_strip(mix_line line, uint32_t column, int strip, mix_strip *x) {
    mix_read_quads(line, column, strip, line.rows / 4, x);
}

typedef struct {
    uint32_t words[4 * MIX_MAX_OCTETS * MIX_MAX_OCTETS];
} mix_rim_matrix;

TC_DEVICE void mix_load_rim_matrix(const mix_pass *pass, mix_line line, mix_rim_matrix *matrix) {
    const int octets = (line.rows + 7) / 8;
    const uint8_t *blocks = pass->tables + (pass->stages[0].matrix + tc_thread() % 32 * 16);
    TC_UNROLL
    for (int block = 0; block < octets * octets; block++)
        tc_global_read(&matrix->words[4 * block], blocks + 512 * block, 16);
}

// Two quads of a strip's frequencies, from its first `quads`. Of those, the first `paired` go two
// to a product, which is quicker unless their registers lie as vectors left them.
TC_DEVICE void mix_rim_octet(mix_line line, const mix_rim_matrix *matrix, const mix_strip *x,
                             int quads, int paired, int octet, fft_complex y[2][4]) {
    const int octets = (line.rows + 7) / 8;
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

// Takes a strip through the rim and its twiddles, to shared memory.
TC_DEVICE void mix_enter_strip(mix_line line, const mix_rim_matrix *matrix, const mix_strip *x,
                               uint32_t column, int strip, float scale) {
    const uint32_t place = mix_line_place(line, mix_rim_point(line, column));
    const int quads = mix_signal_quads(line);
    fft_complex y[2][4];
    TC_UNROLL
    for (int quad = 0; quad < line.rows / 4; quad++) {
        if (quad % 2 == 0)
            mix_rim_octet(line, matrix, x, quads, line.padded ? quads / 2 * 2 : 0, quad / 2, y);
        const float angle = mix_line_angle(line, tc_thread() % 4 + 4 * (uint32_t)quad);
        const float first = (float)column + (float)(strip * MIX_STRIP_COLUMNS);
        fft_complex twiddles[4];
        mix_four_twiddles(twiddles, fft_scaled(mix_root(angle * first), scale), mix_root(angle));
        uint32_t words[4];
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = fft_pack(fft_product(y[quad % 2][i], twiddles[i]));
        tc_shared_store(mix_line_step(line, place, mix_rim_step(line, strip, quad)), words, 4);
    }
}

#endif

// One stage of a tile: a DFT of any radix up to 32 along each column, then twiddles, in place.
//
// The data is the product's left operand, a column to a row, so that a radix is padded only to a
// multiple of four: a lane holds the points t, t + 4, ... of two columns, and gets the same
// frequencies back.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_STAGE_H
#define FFT_KERNELS_SMOOTH_DEVICE_STAGE_H

#include "fft/kernels/smooth/device/range.h"

enum { MIX_MAX_QUADS = MIX_MAX_RADIX / 4, MIX_MAX_OCTETS = MIX_MAX_RADIX / 8 };

// What a stage's code is compiled for. Every field is a constant.
typedef struct {
    int quads;       // the radix divided by four, rounded up
    uint32_t stride; // bytes, or 0 for any
    mix_finish finish;
    bool keeps_twiddles; // there are registers for a column's twiddles to last over its copies
} mix_form;

// Successive powers of a root of unity, each from the two before it.
typedef struct {
    fft_complex now, next;
    float twice_cosine;
} mix_twiddles;

TC_DEVICE fft_complex mix_root(float angle) {
    fft_complex root;
    tc_sincos(angle, &root.im, &root.re);
    return root;
}

TC_DEVICE mix_twiddles mix_first_twiddles(const mix_stage *stage, float angle) {
    fft_complex step = mix_root(angle * (stage->sign * 4));
    fft_complex now = mix_root(angle * (stage->sign * (float)(tc_thread() % 4)));
    now = fft_scaled(now, stage->scale);
    mix_twiddles twiddles = {now, fft_product(now, step), 2 * step.re};
    return twiddles;
}

TC_DEVICE fft_complex mix_take_twiddle(mix_twiddles *twiddles) {
    fft_complex taken = twiddles->now;
    twiddles->now = twiddles->next;
    twiddles->next.re = twiddles->twice_cosine * twiddles->now.re - taken.re;
    twiddles->next.im = twiddles->twice_cosine * twiddles->now.im - taken.im;
    return taken;
}

TC_DEVICE uint32_t mix_stride(const mix_stage *stage, mix_form form) {
    return form.stride ? form.stride : stage->stride;
}

// What a lane knows of one of its columns.
typedef struct {
    bool exists, has_last; // the last quad may reach past the radix
    uint32_t offset, side;
    mix_twiddles twiddles;
} mix_column;

TC_DEVICE mix_column mix_open_column(const mix_stage *stage, const uint32_t entry[2],
                                     uint32_t radix, mix_form form) {
    uint32_t t = tc_thread() % 4;
    mix_column column = {false, false, 0, 0, {{0, 0}, {0, 0}, 0}};
    column.exists = entry[0] != MIX_NO_COLUMN;
    column.has_last = column.exists && t + 4 * (form.quads - 1) < radix;
    column.offset =
        (form.finish >= MIX_SCALED_BY_SIDE ? entry[0] % (1U << MIX_SIDE_SHIFT) : entry[0]) +
        t * mix_stride(stage, form);
    column.side = entry[0] % MIX_NO_COLUMN >> MIX_SIDE_SHIFT;
    if (form.finish == MIX_TWIDDLED)
        column.twiddles = mix_first_twiddles(stage, tc_float_of(entry[1]));
    return column;
}

TC_DEVICE bool mix_has_quad(const mix_column *column, int quad, mix_form form) {
    return quad + 1 < form.quads ? column->exists : column->has_last;
}

TC_DEVICE void mix_finish_point(const mix_pass *pass, fft_complex y, mix_twiddles *twiddles,
                                float scale, bool exists, uint32_t offset, mix_form form) {
    uint32_t word = 0;
    if (form.finish == MIX_SUMMED) {
        offset += pass->tile_bytes;
        tc_shared_load_if(exists, &word, offset);
        word = tc_bits_of(mix_squared(y) * scale * scale + tc_float_of(word));
    } else {
        word = fft_pack(form.finish == MIX_TWIDDLED ? fft_product(y, mix_take_twiddle(twiddles))
                                                    : fft_scaled(y, scale));
    }
    tc_shared_store_if(exists, offset, word);
}

// Transforms one copy of a group of columns. In `x`, points past the radix stay zero. A missing
// column keeps the last one's points, which harms no other.
TC_DEVICE void mix_transform_copy(const mix_pass *pass, const mix_stage *stage,
                                  const mix_column given[2], uint32_t copy, uint32_t sides,
                                  const uint32_t *matrix, uint32_t x[2][MIX_MAX_QUADS],
                                  mix_form form) {
    const int octets = (form.quads + 1) / 2;
    const uint32_t shift = copy * stage->copy_stride;
    const uint32_t quad_stride = 4 * mix_stride(stage, form);
    mix_column columns[2] = {given[0], given[1]};
    float scales[2] = {stage->scale, stage->scale};
    TC_UNROLL
    for (int c = 0; c < 2; c++) {
        const uint32_t side = columns[c].side + copy * stage->copy_sides;
        if (form.finish >= MIX_SCALED_BY_SIDE)
            scales[c] *= mix_side_float(pass, side, stage->factor);
        if (form.finish == MIX_SUMMED) {
            columns[c].exists &= side < sides;
            columns[c].has_last &= side < sides;
        }
        float *cosine = &columns[c].twiddles.twice_cosine;
        if (form.finish == MIX_TWIDDLED && !form.keeps_twiddles)
            *cosine = tc_float_of(tc_pin_word(tc_bits_of(*cosine)));
    }
    TC_UNROLL
    for (int i = 0; i < 2 * form.quads; i++)
        tc_shared_load_if(mix_has_quad(&columns[i % 2], i / 2, form), &x[i % 2][i / 2],
                          columns[i % 2].offset + (shift + i / 2 * quad_stride));

    TC_UNROLL
    for (int octet = 0; octet < octets; octet++) {
        float sums[8] = {0, 0, 0, 0, 0, 0, 0, 0};
        TC_UNROLL
        for (int k = 0; k < octets; k++) {
            uint32_t data[4] = {x[0][2 * k], x[1][2 * k], x[0][2 * k + 1], x[1][2 * k + 1]};
            tc_mma(sums, data, &matrix[4 * (octet * octets + k)]);
        }
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            const int quad = 2 * octet + i / 2;
            mix_column *column = &columns[i % 2];
            const fft_complex y = {sums[2 * i], sums[2 * i + 1]};
            if (quad < form.quads)
                mix_finish_point(pass, y, &column->twiddles, scales[i % 2],
                                 mix_has_quad(column, quad, form),
                                 column->offset + (shift + quad * quad_stride), form);
        }
    }
}

// Starts with the barrier that ends whatever wrote the tile last. Only `sides` are summed.
TC_DEVICE void mix_run_stage(const mix_pass *pass, const mix_stage *stage, uint32_t radix,
                             uint32_t sides, mix_form form) {
    const int octets = (form.quads + 1) / 2;
    uint32_t matrix[4 * MIX_MAX_OCTETS * MIX_MAX_OCTETS];
    const uint8_t *blocks = pass->tables + (stage->matrix + tc_thread() % 32 * 16);
    TC_UNROLL
    for (int block = 0; block < octets * octets; block++)
        tc_global_read(&matrix[4 * block], blocks + 512 * block, 16);
    // Entries are read a round ahead. Those past the last are read too, but not used.
    const uint32_t warp = tc_warp();
    const uint8_t *entry = pass->tables + (stage->columns + tc_thread() / 4 * 16);
    uint32_t next[4];
    tc_global_read(next, entry, 16);
    tc_block_sync();

    uint32_t x[2][MIX_MAX_QUADS] = {{0}, {0}};
    TC_ROLLED
    for (uint32_t group = warp; group < stage->groups; group += pass->threads / 32) {
        const mix_column columns[2] = {mix_open_column(stage, &next[0], radix, form),
                                       mix_open_column(stage, &next[2], radix, form)};
        entry += 4 * pass->threads;
        tc_global_read(next, entry, 16);
        uint32_t copy = 0;
        TC_ROLLED
        do
            mix_transform_copy(pass, stage, columns, copy, sides, matrix, x, form);
        while (++copy < stage->copies);
    }
}

// A kernel that takes radices up to `largest` has registers to spare for smaller ones.
TC_DEVICE mix_form mix_form_of(int radix, uint32_t stride, mix_finish finish, int largest) {
    int quads = (radix + 3) / 4;
    mix_form form = {quads, stride, finish,
                     quads <= (largest > 24 ? 6 : 4) - (TC_IS_TUNED ? 0 : 2)};
    return form;
}

// The last stage of a dimension, in a kernel that can finish it in ways up to the constant `most`.
TC_DEVICE void mix_run_last_stage(const mix_pass *pass, const mix_stage *stage, uint32_t radix,
                                  uint32_t sides, mix_form most) {
    mix_form form = most;
    form.finish = most.finish == MIX_SUMMED ? MIX_SCALED_BY_SIDE : most.finish;
    if (most.finish == MIX_SUMMED && stage->finish == MIX_SUMMED)
        mix_run_stage(pass, stage, radix, sides, most);
    else
        mix_run_stage(pass, stage, radix, sides, form);
}

// Any stage with a radix up to the constant `largest`.
TC_DEVICE void mix_run_any_stage(const mix_pass *pass, const mix_stage *stage, uint32_t sides,
                                 int largest, mix_finish most) {
    const int needed = ((int)stage->radix + 3) / 4 * 4;
    TC_UNROLL
    for (int radix = 4; radix <= largest; radix += 4) {
        if (radix == needed && stage->finish == MIX_TWIDDLED)
            mix_run_stage(pass, stage, stage->radix, sides,
                          mix_form_of(radix, 0, MIX_TWIDDLED, largest));
        else if (radix == needed)
            mix_run_last_stage(pass, stage, stage->radix, sides,
                               mix_form_of(radix, 0, most, largest));
    }
}

#endif

// One Cooley-Tukey stage of a tile, by decimation in frequency and in place. With a radix R up to
// 32, and S the product of the dimension's radices still to come, t = S t1 + t2. A column is the R
// points that differ only in t1, and it becomes
//
//     y[k1] = scale * W_(R S)^(k1 t2) * sum_t1 W_R^(k1 t1) x[t1]
//
// The data is the product's left operand, a column to a row, so that a radix is padded only to a
// multiple of four: a lane holds t1 = lane % 4, lane % 4 + 4, ... of two columns, and gets the same
// values of k1 back.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_STAGE_H
#define FFT_KERNELS_SMOOTH_DEVICE_STAGE_H

#include "fft/kernels/smooth/device/range.h"

enum { SMOOTH_MAX_QUADS = SMOOTH_MAX_RADIX / 4, SMOOTH_MAX_OCTETS = SMOOTH_MAX_RADIX / 8 };

// A kernel that defines this has its tables in its arguments.
#ifdef SMOOTH_CARRIES_TABLES
#define smooth_read_table tc_argument_read
#else
#define smooth_read_table tc_global_read
#endif

// What the stages need of a launch's arguments.
typedef struct {
    const uint8_t *tables;
    uint32_t threads;
    uint32_t tile_bytes, scale_table, scale_bytes; // only for the last two kinds of smooth_finish
} smooth_block;

TC_DEVICE smooth_block smooth_block_of(const smooth_arguments *pass) {
    const smooth_block block = {pass->tables, pass->threads, pass->tile_bytes, pass->scale_table,
                                SMOOTH_SCALE_BYTES};
    return block;
}

// What a stage's code is compiled for. Every field is a constant.
typedef struct {
    int quads;       // the radix divided by four, rounded up
    uint32_t stride; // bytes, or 0 for any
    smooth_finish finish;
    bool keeps_twiddles; // there are registers for a column's twiddles to last over its copies
} smooth_form;

// Successive powers of a root of unity, by w^(n+1) = 2 Re(w) w^n - w^(n-1).
typedef struct {
    fft_complex now, next;
    float twice_cosine;
} smooth_twiddles;

TC_DEVICE fft_complex smooth_root(float angle) {
    fft_complex root;
    tc_sincos(angle, &root.im, &root.re);
    return root;
}

TC_DEVICE smooth_twiddles smooth_first_twiddles(const smooth_stage *stage, float angle) {
    fft_complex step = smooth_root(angle * (stage->sign * 4));
    fft_complex now = smooth_root(angle * (stage->sign * (float)(tc_thread() % 4)));
    now = fft_scaled(now, stage->scale);
    smooth_twiddles twiddles = {now, fft_product(now, step), 2 * step.re};
    return twiddles;
}

TC_DEVICE fft_complex smooth_take_twiddle(smooth_twiddles *twiddles) {
    fft_complex taken = twiddles->now;
    twiddles->now = twiddles->next;
    twiddles->next.re = twiddles->twice_cosine * twiddles->now.re - taken.re;
    twiddles->next.im = twiddles->twice_cosine * twiddles->now.im - taken.im;
    return taken;
}

TC_DEVICE uint32_t smooth_stride(const smooth_stage *stage, smooth_form form) {
    return form.stride ? form.stride : stage->stride;
}

// What a lane knows of one of its columns.
typedef struct {
    bool exists, has_last; // the last quad may reach past the radix
    uint32_t offset, transform;
    smooth_twiddles twiddles;
} smooth_column;

TC_DEVICE smooth_column smooth_open_column(const smooth_stage *stage, const uint32_t entry[2],
                                           uint32_t radix, smooth_form form) {
    uint32_t t = tc_thread() % 4;
    smooth_column column = {false, false, 0, 0, {{0, 0}, {0, 0}, 0}};
    column.exists = entry[0] != SMOOTH_NO_COLUMN;
    column.has_last = column.exists && t + 4 * (form.quads - 1) < radix;
    column.offset =
        (form.finish >= SMOOTH_SCALED_BY_TRANSFORM ? entry[0] % (1U << SMOOTH_TRANSFORM_SHIFT)
                                                   : entry[0]) +
        t * smooth_stride(stage, form);
    column.transform = entry[0] % SMOOTH_NO_COLUMN >> SMOOTH_TRANSFORM_SHIFT;
    if (form.finish == SMOOTH_TWIDDLED)
        column.twiddles = smooth_first_twiddles(stage, tc_float_of(entry[1]));
    return column;
}

TC_DEVICE bool smooth_has_quad(const smooth_column *column, int quad, smooth_form form) {
    return quad + 1 < form.quads ? column->exists : column->has_last;
}

TC_DEVICE void smooth_finish_point(smooth_block block, fft_complex y, smooth_twiddles *twiddles,
                                   float scale, bool exists, uint32_t offset, smooth_form form) {
    uint32_t word = 0;
    if (form.finish == SMOOTH_SUMMED) {
        offset += block.tile_bytes;
        tc_shared_load_if(exists, &word, offset);
        word = tc_bits_of(fft_power(y) * scale * scale + tc_float_of(word));
    } else {
        word =
            fft_pack(form.finish == SMOOTH_TWIDDLED ? fft_product(y, smooth_take_twiddle(twiddles))
                                                    : fft_scaled(y, scale));
    }
    tc_shared_store_if(exists, offset, word);
}

// Transforms one copy of a group of columns. In `x`, points past the radix stay zero. A missing
// column keeps the last one's points, which harms no other.
TC_DEVICE void smooth_transform_copy(smooth_block block, const smooth_stage *stage,
                                     const smooth_column given[2], uint32_t copy,
                                     uint32_t transforms, const uint32_t *matrix,
                                     uint32_t x[2][SMOOTH_MAX_QUADS], smooth_form form) {
    const int octets = (form.quads + 1) / 2;
    const uint32_t shift = copy * stage->copy_stride;
    const uint32_t quad_stride = 4 * smooth_stride(stage, form);
    smooth_column columns[2] = {given[0], given[1]};
    float scales[2] = {stage->scale, stage->scale};
    TC_UNROLL
    for (int c = 0; c < 2; c++) {
        const uint32_t transform = columns[c].transform + copy * stage->copy_transforms;
        if (form.finish >= SMOOTH_SCALED_BY_TRANSFORM)
            scales[c] *= tc_float_of(smooth_shared_word(
                block.scale_table + transform * block.scale_bytes + stage->factor));
        if (form.finish == SMOOTH_SUMMED) {
            columns[c].exists &= transform < transforms;
            columns[c].has_last &= transform < transforms;
        }
        float *cosine = &columns[c].twiddles.twice_cosine;
        if (form.finish == SMOOTH_TWIDDLED && !form.keeps_twiddles)
            *cosine = tc_float_of(tc_pin_word(tc_bits_of(*cosine)));
    }
    TC_UNROLL
    for (int i = 0; i < 2 * form.quads; i++)
        tc_shared_load_if(smooth_has_quad(&columns[i % 2], i / 2, form), &x[i % 2][i / 2],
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
            smooth_column *column = &columns[i % 2];
            const fft_complex y = {sums[2 * i], sums[2 * i + 1]};
            if (quad < form.quads)
                smooth_finish_point(block, y, &column->twiddles, scales[i % 2],
                                    smooth_has_quad(column, quad, form),
                                    column->offset + (shift + quad * quad_stride), form);
        }
    }
}

// Starts with the barrier that ends whatever wrote the tile last. Only the first `transforms` add
// to a sum of power.
TC_DEVICE void smooth_run_stage(smooth_block block, const smooth_stage *stage, uint32_t radix,
                                uint32_t transforms, smooth_form form) {
    const int octets = (form.quads + 1) / 2;
    uint32_t matrix[4 * SMOOTH_MAX_OCTETS * SMOOTH_MAX_OCTETS];
    const uint8_t *blocks = block.tables + (stage->matrix + tc_thread() % 32 * 16);
    TC_UNROLL
    for (int i = 0; i < octets * octets; i++)
        smooth_read_table(&matrix[4 * i], blocks + 512 * i, 16);
    // Entries are read a round ahead, if there are registers for that. Those past the last are read
    // too, but not used.
    const bool reads_ahead = TC_IS_TUNED || form.quads <= 4;
    const uint32_t warp = tc_warp();
    const uint8_t *entry = block.tables + (stage->columns + tc_thread() / 4 * 16);
    uint32_t next[4];
    if (reads_ahead)
        smooth_read_table(next, entry, 16);
    tc_block_sync();

    uint32_t x[2][SMOOTH_MAX_QUADS] = {{0}, {0}};
    TC_ROLLED
    for (uint32_t lanes = 32 * warp; lanes < 32 * stage->groups; lanes += block.threads) {
        if (!reads_ahead)
            smooth_read_table(next, entry, 16);
        const smooth_column columns[2] = {smooth_open_column(stage, &next[0], radix, form),
                                          smooth_open_column(stage, &next[2], radix, form)};
        entry += 4 * block.threads;
        if (reads_ahead)
            smooth_read_table(next, entry, 16);
        uint32_t copy = 0;
        TC_ROLLED
        do
            smooth_transform_copy(block, stage, columns, copy, transforms, matrix, x, form);
        while (++copy < stage->copies);
    }
}

// A kernel that takes radices up to `largest` has registers to spare for smaller ones.
TC_DEVICE smooth_form smooth_form_of(int radix, uint32_t stride, smooth_finish finish,
                                     int largest) {
    int quads = (radix + 3) / 4;
    smooth_form form = {quads, stride, finish,
                        quads <= (largest > 24 ? 6 : 4) - (TC_IS_TUNED ? 0 : 2)};
    return form;
}

// The last stage of a dimension, in a kernel that can finish it in ways up to the constant `most`.
TC_DEVICE void smooth_run_last_stage(smooth_block block, const smooth_stage *stage, uint32_t radix,
                                     uint32_t transforms, smooth_form most) {
    smooth_form form = most;
    form.finish = most.finish == SMOOTH_SUMMED ? SMOOTH_SCALED_BY_TRANSFORM : most.finish;
    if (most.finish == SMOOTH_SUMMED && stage->finish == SMOOTH_SUMMED)
        smooth_run_stage(block, stage, radix, transforms, most);
    else
        smooth_run_stage(block, stage, radix, transforms, form);
}

// Any stage with a radix up to the constant `largest`.
TC_DEVICE void smooth_run_any_stage(smooth_block block, const smooth_stage *stage,
                                    uint32_t transforms, int largest, smooth_finish most) {
    const int needed = ((int)stage->radix + 3) / 4 * 4;
    TC_UNROLL
    for (int radix = 4; radix <= largest; radix += 4) {
        if (radix == needed && stage->finish == SMOOTH_TWIDDLED)
            smooth_run_stage(block, stage, stage->radix, transforms,
                             smooth_form_of(radix, 0, SMOOTH_TWIDDLED, largest));
        else if (radix == needed)
            smooth_run_last_stage(block, stage, stage->radix, transforms,
                                  smooth_form_of(radix, 0, most, largest));
    }
}

#endif

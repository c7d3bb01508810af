// The general paths between global and shared memory, which find each point on its own.
#ifndef FFT_KERNELS_POW2_DEVICE_POINTS_H
#define FFT_KERNELS_POW2_DEVICE_POINTS_H

#include "fft/kernels/pow2/device/real.h"

enum { FFT_POINTS_AT_ONCE = 4 }; // their loads are under way together

TC_DEVICE void fft_load_points(const fft_pass *pass, const fft_tile *tile,
                               const fft_point *points) {
    uint32_t halves[FFT_POINTS_AT_ONCE][2] = {{0}};
    bool in_words = pass->path[FFT_INPUT] != FFT_BY_HALVES;
    TC_UNROLL
    for (int i = 0; i < FFT_POINTS_AT_ONCE; i++) {
        if (points[i].side >= tile->sides)
            continue;
        const uint16_t *at = tile->in + fft_offset(pass, tile, &points[i], FFT_INPUT);
        if (in_words)
            tc_fetch(points[i].slot, at, 1);
        else
            halves[i][0] = tc_global_load_half(at);
        if (!in_words && pass->imaginary[FFT_INPUT] != FFT_NO_IMAGINARY)
            halves[i][1] = tc_global_load_half(at + pass->imaginary[FFT_INPUT]);
    }
    TC_UNROLL
    for (int i = 0; i < FFT_POINTS_AT_ONCE && !in_words; i++) {
        uint32_t word = halves[i][0] | halves[i][1] << 16;
        tc_shared_store(points[i].slot, &word, 1);
    }
}

// Returns the start of the point's spectrum. A side that does not exist repeats the first.
TC_DEVICE const uint16_t *fft_find_in_spectrum(const fft_pass *pass, const fft_tile *tile,
                                               fft_point point, fft_rows *rows) {
    point.side = point.side < tile->sides ? point.side : 0;
    *rows = fft_rows_at(&pass->spectrum,
                        tile->index + (uint32_t)fft_offset(pass, tile, &point, FFT_INDEX));
    return tile->in + fft_offset(pass, tile, &point, FFT_INPUT);
}

TC_DEVICE void fft_load_folded_points(const fft_pass *pass, const fft_tile *tile,
                                      const fft_folding_round *round, const fft_point *points) {
    const fft_spectrum *spectrum = &pass->spectrum;
    uint32_t k[FFT_POINTS_AT_ONCE];
    uint32_t words[FFT_POINTS_AT_ONCE][2];
    TC_UNROLL
    for (int i = 0; i < FFT_POINTS_AT_ONCE; i++) {
        fft_rows rows;
        const uint16_t *from = fft_find_in_spectrum(pass, tile, points[i], &rows);
        words[i][0] = tc_global_load(from + fft_own_offset(spectrum, &rows));
        words[i][1] = tc_global_load(from + fft_mirror_offset(spectrum, &rows));
        k[i] = rows.k;
    }
    // One copy of the code serves the points in turn, which keeps the kernels small.
    fft_point queue[FFT_POINTS_AT_ONCE] = {points[0], points[1], points[2], points[3]};
    TC_ROLLED
    for (int turn = 0; turn < FFT_POINTS_AT_ONCE; turn++) {
        // The gain comes first, or BF16 sums could overflow.
        fft_pair in = fft_unpack_pair(pass->bf16, words[0][0], words[0][1]);
        in.own = fft_scaled(in.own, spectrum->gain);
        in.mirror = fft_scaled(in.mirror, spectrum->gain);
        fft_complex folded = fft_fold(in, fft_fold_root(k[0], spectrum->bits[0], 1)).own;
        if (k[0] == 0) {
            fft_rows rows;
            const uint16_t *from = fft_find_in_spectrum(pass, tile, queue[0], &rows);
            folded = fft_load_folded_end(pass, from, &rows);
        }
        uint32_t word = fft_pack_folded(pass->bf16, round, queue[0].side, folded);
        tc_shared_store(queue[0].slot, &word, 1);
        TC_UNROLL
        for (int i = 1; i < FFT_POINTS_AT_ONCE; i++) {
            queue[i - 1] = queue[i];
            k[i - 1] = k[i];
            words[i - 1][0] = words[i][0];
            words[i - 1][1] = words[i][1];
        }
    }
}

TC_DEVICE void fft_store_points(const fft_pass *pass, const fft_tile *tile,
                                const fft_point *points) {
    uint32_t words[FFT_POINTS_AT_ONCE];
    TC_UNROLL
    for (int i = 0; i < FFT_POINTS_AT_ONCE; i++)
        tc_shared_load(&words[i], points[i].slot, 1);
    TC_UNROLL
    for (int i = 0; i < FFT_POINTS_AT_ONCE; i++) {
        if (points[i].side >= tile->sides)
            continue;
        uint16_t *at = tile->out + fft_offset(pass, tile, &points[i], FFT_OUTPUT);
        if (pass->path[FFT_OUTPUT] != FFT_BY_HALVES) {
            tc_global_store(at, &words[i], 1);
            continue;
        }
        tc_global_store_half(at, words[i]);
        if (pass->imaginary[FFT_OUTPUT] != FFT_NO_IMAGINARY)
            tc_global_store_half(at + pass->imaginary[FFT_OUTPUT], words[i] >> 16);
    }
}

#endif

// The general paths between global and shared memory, which find each point on its own.
#ifndef FFT_KERNELS_POW2_DEVICE_POINTS_H
#define FFT_KERNELS_POW2_DEVICE_POINTS_H

#include "fft/kernels/pow2/device/real.h"

enum { POW2_POINTS_AT_ONCE = 4 }; // their loads are under way together

TC_DEVICE void pow2_load_points(const pow2_arguments *pass, const pow2_tile *tile,
                                const pow2_point *points) {
    uint32_t halves[POW2_POINTS_AT_ONCE][2] = {{0}};
    bool in_words = pass->path[FFT_INPUT] != POW2_BY_HALVES;
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE; i++) {
        if (points[i].transform >= tile->transforms)
            continue;
        const uint16_t *at = tile->in + pow2_offset(pass, tile, &points[i], FFT_INPUT);
        if (in_words)
            tc_cp_async(points[i].slot, at, 1);
        else
            halves[i][0] = tc_global_load_half(at);
        if (!in_words && pass->imaginary[FFT_INPUT] != POW2_NO_IMAGINARY)
            halves[i][1] = tc_global_load_half(at + pass->imaginary[FFT_INPUT]);
    }
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE && !in_words; i++) {
        uint32_t word = halves[i][0] | halves[i][1] << 16;
        tc_shared_store(points[i].slot, &word, 1);
    }
}

// Returns the start of the point's spectrum. A transform that does not exist repeats the first.
TC_DEVICE const uint16_t *pow2_find_in_spectrum(const pow2_arguments *pass, const pow2_tile *tile,
                                                pow2_point point, pow2_rows *rows) {
    point.transform = point.transform < tile->transforms ? point.transform : 0;
    *rows = pow2_rows_at(&pass->spectrum,
                         tile->index + (uint32_t)pow2_offset(pass, tile, &point, POW2_INDEX));
    return tile->in + pow2_offset(pass, tile, &point, FFT_INPUT);
}

TC_DEVICE void pow2_load_preprocessed_points(const pow2_arguments *pass, const pow2_tile *tile,
                                             const pow2_preprocess_round *round,
                                             const pow2_point *points) {
    const pow2_spectrum *spectrum = &pass->spectrum;
    uint32_t k[POW2_POINTS_AT_ONCE];
    uint32_t words[POW2_POINTS_AT_ONCE][2];
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE; i++) {
        pow2_rows rows;
        const uint16_t *from = pow2_find_in_spectrum(pass, tile, points[i], &rows);
        words[i][0] = tc_global_load(from + pow2_own_offset(spectrum, &rows));
        words[i][1] = tc_global_load(from + pow2_mirror_offset(spectrum, &rows));
        k[i] = rows.k;
    }
    // One copy of the code serves the points in turn, which keeps the kernels small.
    pow2_point queue[POW2_POINTS_AT_ONCE] = {points[0], points[1], points[2], points[3]};
    TC_ROLLED
    for (int done = 0; done < POW2_POINTS_AT_ONCE; done++) {
        // The gain comes first, or BF16 sums could overflow.
        pow2_pair in = pow2_unpack_pair(pass->bf16, words[0][0], words[0][1]);
        in.own = fft_scaled(in.own, spectrum->gain);
        in.mirror = fft_scaled(in.mirror, spectrum->gain);
        fft_complex preprocessed =
            pow2_real_butterfly(in, pow2_real_root(k[0], spectrum->bits[0], 1)).own;
        if (k[0] == 0) {
            pow2_rows rows;
            const uint16_t *from = pow2_find_in_spectrum(pass, tile, queue[0], &rows);
            preprocessed = pow2_load_preprocessed_dc(pass, from, &rows);
        }
        uint32_t word = pow2_pack_preprocessed(pass->bf16, round, queue[0].transform, preprocessed);
        tc_shared_store(queue[0].slot, &word, 1);
        TC_UNROLL
        for (int i = 1; i < POW2_POINTS_AT_ONCE; i++) {
            queue[i - 1] = queue[i];
            k[i - 1] = k[i];
            words[i - 1][0] = words[i][0];
            words[i - 1][1] = words[i][1];
        }
    }
}

TC_DEVICE void pow2_store_points(const pow2_arguments *pass, const pow2_tile *tile,
                                 const pow2_point *points) {
    uint32_t words[POW2_POINTS_AT_ONCE];
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE; i++)
        tc_shared_load(&words[i], points[i].slot, 1);
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE; i++) {
        if (points[i].transform >= tile->transforms)
            continue;
        uint16_t *at = tile->out + pow2_offset(pass, tile, &points[i], FFT_OUTPUT);
        if (pass->path[FFT_OUTPUT] != POW2_BY_HALVES) {
            tc_global_store(at, &words[i], 1);
            continue;
        }
        tc_global_store_half(at, words[i]);
        if (pass->imaginary[FFT_OUTPUT] != POW2_NO_IMAGINARY)
            tc_global_store_half(at + pass->imaginary[FFT_OUTPUT], words[i] >> 16);
    }
}

#endif

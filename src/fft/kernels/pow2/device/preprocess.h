// C2R pre-processing on load, for a tile that lacks its mirror images. It reads them from global
// memory, so each value is loaded twice, and the second time from L2.
#ifndef FFT_KERNELS_POW2_DEVICE_PREPROCESS_H
#define FFT_KERNELS_POW2_DEVICE_PREPROCESS_H

#include "fft/kernels/pow2/device/series.h"

TC_DEVICE uint32_t pow2_index_of(const pow2_arguments *pass, const pow2_tile *tile,
                                 const pow2_point *point) {
    return tile->index + (uint32_t)pow2_offset(pass, tile, point, POW2_INDEX);
}

TC_DEVICE const uint16_t *pow2_spectrum_of(const pow2_arguments *pass, const pow2_tile *tile,
                                           uint32_t transform) {
    const pow2_point start = {0, 0, transform, 0};
    return tile->in + pow2_offset(pass, tile, &start, FFT_INPUT);
}

// A point's mirror image is another tile's own point, and that tile asks for it.
TC_DEVICE void pow2_prefetch_point(const pow2_arguments *pass, const pow2_tile *tile,
                                   const pow2_point *point) {
    const pow2_spectrum *spectrum = &pass->spectrum;
    if (point->transform < tile->transforms)
        tc_prefetch_l2(
            pow2_spectrum_of(pass, tile, point->transform) +
            pow2_offset_at(spectrum, spectrum->stride, pow2_index_of(pass, tile, point)));
}

// Leaves out the points at k = 0. Those load k = 1 instead, since the imaginary parts that a C2R
// ignores may be NaN. A transform that does not exist repeats the first.
TC_DEVICE void pow2_preprocess_series(const pow2_arguments *pass, const pow2_tile *tile,
                                      const pow2_preprocess_round *round, const pow2_series *series,
                                      pow2_point first) {
    const pow2_spectrum *spectrum = &pass->spectrum;
    first.transform = first.transform < tile->transforms ? first.transform : 0;
    const uint32_t index = pow2_index_of(pass, tile, &first);
    const bool wanted[2] = {pow2_k_of(spectrum, index) != 0,
                            pow2_k_of(spectrum, index + series->step) != 0};
    const pow2_series_offsets offsets = pow2_offsets_of(
        spectrum, index + !wanted[0], index + series->step + !wanted[1], series->step);
    const uint16_t *from = pow2_spectrum_of(pass, tile, first.transform);
    uint32_t own[POW2_LONGEST_SERIES];
    uint32_t mirror[POW2_LONGEST_SERIES];
    pow2_load_series(own, series->count, from, offsets.own, offsets.step);
    pow2_load_series(mirror, series->count, from, offsets.mirror, -offsets.step);
    if (round->finds_amax) {
        TC_UNROLL
        for (int i = 0; i < series->count; i++)
            own[i] = tc_absmax_bf16x2(own[i], mirror[i]);
    } else {
        pow2_pair_sums sums[POW2_LONGEST_SERIES];
        if (pass->bf16) {
            const uint32_t factors = pow2_factors(round->table, first.transform);
            TC_UNROLL
            for (int i = 0; i < series->count; i++) {
                own[i] = pow2_scale_input(own[i], factors);
                mirror[i] = pow2_scale_input(mirror[i], factors);
            }
            pow2_sums_of_words(1, sums, own, mirror, series->count, series->by_product);
        } else {
            pow2_sums_of_words(0, sums, own, mirror, series->count, series->by_product);
        }
        const fft_complex root = fft_scaled(
            pow2_real_root(pow2_k_of(spectrum, index), spectrum->bits[0], 1), spectrum->gain);
        fft_complex roots[2] = {root, root};
        TC_UNROLL
        for (int i = 0; i < series->count; i++) {
            const fft_complex own_root =
                series->rotation.im == 0 ? root : pow2_next_root(roots, series->rotation, i);
            own[i] = fft_pack(pow2_real_sums(sums[i], own_root, spectrum->gain).own);
        }
    }
    TC_UNROLL
    for (int i = 0; i < series->count; i++)
        tc_shared_store_if(wanted[i > 0], pow2_slot(first.slot, series->slots[i]), own[i]);
}

// Takes the point if it lies at k = 0.
TC_DEVICE void pow2_preprocess_dc(const pow2_arguments *pass, const pow2_tile *tile,
                                  const pow2_preprocess_round *round, pow2_point point) {
    point.transform = point.transform < tile->transforms ? point.transform : 0;
    const pow2_rows rows = pow2_rows_at(&pass->spectrum, pow2_index_of(pass, tile, &point));
    if (rows.k)
        return;
    const uint32_t word = pow2_pack_preprocessed(
        pass->bf16, round, point.transform,
        pow2_load_preprocessed_dc(pass, pow2_spectrum_of(pass, tile, point.transform), &rows));
    tc_shared_store(point.slot, &word, 1);
}

#endif

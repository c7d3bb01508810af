// R2C post-processing on store. The last pass transforms the top bits of the dense index, and the
// rest number its columns. The second half of a tile's batch holds the mirror images of the columns
// in its first half, so the pass can work in place.
#ifndef FFT_KERNELS_POW2_DEVICE_COLUMN_PAIRS_H
#define FFT_KERNELS_POW2_DEVICE_COLUMN_PAIRS_H

#include "fft/kernels/pow2/device/series.h"

typedef struct {
    uint32_t columns[2];
    uint32_t transform; // from the tile's first
    bool exists;
    bool is_apart; // each column is its own mirror image
} pow2_column_pair;

// Of two mirror images, the first has the lower value of the slowest coordinate in which they
// differ, so its top bit is clear. They agree where a coordinate is 0 or half its length; the next
// coordinate's top bit then tells which of those it is. So each column is in exactly one pair.
TC_DEVICE pow2_column_pair pow2_column_pair_at(const pow2_arguments *pass, const pow2_tile *tile,
                                               uint32_t pair) {
    const pow2_spectrum *spectrum = &pass->spectrum;
    const uint32_t half = 1U << (pass->column_bits - 1);
    const uint32_t number = tile->index / 2 + pair;
    uint32_t top = half;
    uint32_t column = number & (half - 1);
    TC_UNROLL
    for (int axis = 1; axis >= 0; axis--) {
        const uint32_t next = 1U << (spectrum->bits[0] + (axis ? spectrum->bits[1] : 0) - 1);
        if (next < top && (column & (top - 1)) < 2 * next) {
            column ^= column & next ? next | top : 0;
            top = next;
        }
    }
    const bool is_apart = !(column & (top - 1));
    pow2_column_pair found = {
        {column, is_apart ? column | top : pow2_negated(spectrum, column) & (2 * half - 1)},
        number >> (pass->column_bits - 1),
        2 * pair < tile->transforms,
        is_apart};
    return found;
}

// Starts to copy a series of the column in that half of the batch. `stride` is from point to point.
TC_DEVICE void pow2_load_column(const pow2_arguments *pass, const pow2_tile *tile,
                                const pow2_series *series, const pow2_point *first,
                                uint32_t pair_bits, int64_t stride) {
    const int64_t *strides = pass->stride[FFT_INPUT];
    const pow2_column_pair pair =
        pow2_column_pair_at(pass, tile, first->transform & ((1U << pair_bits) - 1));
    const uint32_t column = first->transform >> pair_bits ? pair.columns[1] : pair.columns[0];
    const uint16_t *from = tile->in + pair.transform * strides[POW2_BATCH] +
                           pow2_offset_at(&pass->spectrum, pass->column_stride, column) +
                           first->inner * strides[POW2_INNER] + first->outer * strides[POW2_OUTER];
    if (!pair.exists)
        return;
    TC_UNROLL
    for (int i = 0; i < series->count; i++) {
        tc_cp_async(pow2_slot(first->slot, series->slots[i]), from, 1);
        from += stride;
    }
}

// Gives the two BF16 columns of each pair the factors of the larger. It ends with a barrier.
TC_DEVICE void pow2_share_factors(uint32_t table, uint32_t pairs, uint32_t threads) {
    TC_ROLLED
    for (uint32_t pair = tc_thread(); pair < pairs; pair += threads) {
        const uint32_t both[2] = {pow2_factors(table, pair), pow2_factors(table, pairs + pair)};
        const uint32_t factors = both[0] > both[1] ? both[0] : both[1];
        tc_shared_store(table + 4 * pair, &factors, 1);
        tc_shared_store(table + 4 * (pairs + pair), &factors, 1);
    }
    tc_block_sync();
}

// What the slot of point i's mirror image has flipped from that of point 1's. The mirror images
// count down from -1 if a lower bit of their axis `borrows`, and else from 0.
TC_DEVICE uint32_t pow2_mirror_flips(const pow2_series *series, int i, bool borrows) {
    return !i ? 0 : borrows ? series->slots[i ^ 1] : series->slots[i - 1];
}

// `bf16` is a constant. The mirror images' results are left conjugated.
TC_DEVICE void pow2_postprocess_words(const pow2_spectrum *spectrum, const pow2_series *series,
                                      uint32_t k, uint32_t *own, uint32_t *mirror, uint32_t bf16,
                                      uint32_t factors) {
    const fft_complex exact = {0, -1}; // keeps a real DC and Nyquist real
    const fft_complex none = {1, 0};
    const fft_complex rotation = pow2_k_of(spectrum, series->step) ? series->rotation : none;
    const float gain = bf16 ? spectrum->gain : 1;
    const fft_complex root = fft_scaled(k ? pow2_real_root(k, spectrum->bits[0], -1) : exact, gain);
    fft_complex roots[2] = {root, root};
    pow2_pair_sums sums[POW2_LONGEST_SERIES];
    pow2_sums_of_words(0, sums, own, mirror, series->count, series->by_product);
    TC_UNROLL
    for (int i = 0; i < series->count; i++) {
        const fft_complex sum = fft_scaled(sums[i].sum, gain);
        const fft_complex result =
            pow2_real_sums(sums[i], pow2_next_root(roots, rotation, i), gain).own;
        const fft_complex other = {fmaf(2, sum.re, -result.re), fmaf(2, sum.im, -result.im)};
        own[i] = bf16 ? pow2_scale_result(pow2_pack_as(1, result), factors) : fft_pack(result);
        mirror[i] = bf16 ? pow2_scale_result(pow2_pack_as(1, other), factors) : fft_pack(other);
    }
}

// Where a series of results goes.
typedef struct {
    uint16_t *to;
    uint32_t index;
    bool exists;
    bool is_apart; // its mirror images are another series' own points
} pow2_results;

// Of the pair's `second` column, or its first.
TC_DEVICE pow2_results pow2_results_of(const pow2_arguments *pass, const pow2_tile *tile,
                                       const pow2_column_pair *pair, bool second,
                                       uint32_t frequency) {
    pow2_results results = {tile->out + pair->transform * pass->stride[FFT_OUTPUT][POW2_BATCH],
                            frequency << pass->column_bits |
                                (second ? pair->columns[1] : pair->columns[0]),
                            pair->exists && (pair->is_apart || !second), pair->is_apart};
    return results;
}

// A row's X[M] comes from its Z[0], and X[-row, k] = conj(X[row, k]) at k = 0 and k = M.
TC_DEVICE void pow2_postprocess_series(const pow2_arguments *pass, const pow2_series *series,
                                       const pow2_results *results, uint32_t factors, uint32_t *own,
                                       uint32_t *mirror) {
    const uint32_t conjugates = 0x80000000U;
    const pow2_spectrum *spectrum = &pass->spectrum;
    const uint32_t k = pow2_k_of(spectrum, results->index);
    if (pass->bf16)
        pow2_postprocess_words(spectrum, series, k, own, mirror, 1, factors);
    else
        pow2_postprocess_words(spectrum, series, k, own, mirror, 0, 0);
    if (!results->exists)
        return;
    const pow2_series_offsets offsets =
        pow2_offsets_of(spectrum, results->index, results->index + series->step, series->step);
    const int64_t nyquist = spectrum->stride[0] << spectrum->bits[0];
    const int count = series->count;
    uint16_t *to = results->to;
    pow2_store_series(own, count, to, offsets.own, offsets.step, true, 0);
    if (!results->is_apart)
        pow2_store_series(mirror, count, to, offsets.mirror, -offsets.step, true, conjugates);
    if (k)
        return;
    const bool all = !pow2_k_of(spectrum, series->step);
    pow2_store_series(mirror, count, to + nyquist, offsets.own, offsets.step, all, 0);
    if (!results->is_apart)
        pow2_store_series(own, count, to - nyquist, offsets.mirror, -offsets.step, all, conjugates);
}

#endif

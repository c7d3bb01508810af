// C2R pre-processing on load and R2C post-processing on store, for transforms that no one block
// holds. Points are found by their index [z][y][k] in the dense transform. A thread takes a series
// of them at equal steps along one axis, so their mirror images and roots lie at equal steps too.
#ifndef FFT_KERNELS_POW2_DEVICE_SERIES_H
#define FFT_KERNELS_POW2_DEVICE_SERIES_H

#include "fft/kernels/pow2/device/real.h"

enum { POW2_LONGEST_SERIES = 1 << POW2_SERIES_BITS };

// All but `step` are constants.
typedef struct {
    int count;
    bool by_product;       // four neighbouring lanes hold one transform
    const uint32_t *slots; // what each point flips in the first one's slot
    uint32_t step;         // of the index
} pow2_series;

// Of points 0 and 1. Zero is its own mirror image, so the steps count from point 1.
typedef struct {
    int64_t own[2], mirror[2];
    int64_t step; // in bytes
} pow2_series_offsets;

TC_DEVICE uint32_t pow2_k_of(const pow2_spectrum *spectrum, uint32_t index) {
    return index & ((1U << spectrum->bits[0]) - 1);
}

// Negates each coordinate modulo its length: the top bits stop the borrows.
TC_DEVICE uint32_t pow2_negated(const pow2_spectrum *spectrum, uint32_t index) {
    return (spectrum->tops - (index & ~spectrum->tops)) ^ (~index & spectrum->tops);
}

TC_DEVICE int64_t pow2_offset_at(const pow2_spectrum *spectrum, const int64_t stride[3],
                                 uint32_t index) {
    const uint32_t row = index >> spectrum->bits[0];
    return pow2_k_of(spectrum, index) * stride[0] +
           (row & ((1U << spectrum->bits[1]) - 1)) * stride[1] +
           (row >> spectrum->bits[1]) * stride[2];
}

TC_DEVICE pow2_series_offsets pow2_offsets_of(const pow2_spectrum *spectrum, uint32_t first,
                                              uint32_t second, uint32_t step) {
    const pow2_rows rows[2] = {pow2_rows_at(spectrum, first), pow2_rows_at(spectrum, second)};
    pow2_series_offsets offsets = {
        {pow2_own_offset(spectrum, &rows[0]), pow2_own_offset(spectrum, &rows[1])},
        {pow2_mirror_offset(spectrum, &rows[0]), pow2_mirror_offset(spectrum, &rows[1])},
        pow2_offset_at(spectrum, spectrum->stride, step) * (int64_t)sizeof(uint16_t)};
    return offsets;
}

// Loads a series whose points 0 and 1 lie at these offsets.
TC_DEVICE void pow2_load_series(uint32_t *words, int count, const uint16_t *from,
                                const int64_t offsets[2], int64_t step) {
    words[0] = tc_global_load(from + offsets[0]);
    const uint8_t *at = (const uint8_t *)(from + offsets[1]);
    TC_UNROLL
    for (int i = 1; i < count; i++) {
        words[i] = tc_global_load(at);
        at += step;
    }
}

// Stores all of one, or else only point 0, with the bits `flips` flipped.
TC_DEVICE void pow2_store_series(const uint32_t *words, int count, uint16_t *to,
                                 const int64_t offsets[2], int64_t step, bool all, uint32_t flips) {
    uint32_t word = words[0] ^ flips;
    tc_global_store_streaming(to + offsets[0], &word, 1);
    if (!all)
        return;
    uint8_t *at = (uint8_t *)(to + offsets[1]);
    TC_UNROLL
    for (int i = 1; i < count; i++) {
        word = words[i] ^ flips;
        tc_global_store_streaming(at, &word, 1);
        at += step;
    }
}

// From one point's root to the next.
TC_DEVICE fft_complex pow2_rotation(const pow2_spectrum *spectrum, uint32_t step, float sign) {
    return fft_root(pow2_k_of(spectrum, step) << (31 - spectrum->bits[0]), sign);
}

// ---- C2R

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
        const fft_complex rotation = pow2_rotation(spectrum, series->step, 1);
        fft_complex root = fft_scaled(
            pow2_real_root(pow2_k_of(spectrum, index), spectrum->bits[0], 1), spectrum->gain);
        TC_UNROLL
        for (int i = 0; i < series->count; i++) {
            own[i] = fft_pack(pow2_real_sums(sums[i], root, spectrum->gain).own);
            root = fft_product(root, rotation);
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

// ---- R2C. The last pass transforms the top bits of the index, and the rest number its columns.
// The second half of a tile's batch holds the mirror images of the columns in its first half.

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
    const fft_complex rotation = pow2_rotation(spectrum, series->step, -1);
    const float gain = bf16 ? spectrum->gain : 1;
    fft_complex root = fft_scaled(k ? pow2_real_root(k, spectrum->bits[0], -1) : exact, gain);
    pow2_pair_sums sums[POW2_LONGEST_SERIES];
    pow2_sums_of_words(0, sums, own, mirror, series->count, series->by_product);
    TC_UNROLL
    for (int i = 0; i < series->count; i++) {
        const fft_complex sum = fft_scaled(sums[i].sum, gain);
        const fft_complex result = pow2_real_sums(sums[i], root, gain).own;
        const fft_complex other = {fmaf(2, sum.re, -result.re), fmaf(2, sum.im, -result.im)};
        own[i] = bf16 ? pow2_scale_result(pow2_pack_as(1, result), factors) : fft_pack(result);
        mirror[i] = bf16 ? pow2_scale_result(pow2_pack_as(1, other), factors) : fft_pack(other);
        root = fft_product(root, rotation);
    }
}

// Where a series of results goes.
typedef struct {
    uint16_t *to;
    uint32_t index;
    bool exists;
    bool is_apart; // its mirror images are another series' own points
} pow2_results;

// In a tile of whole transforms.
TC_DEVICE pow2_results pow2_results_of(const pow2_arguments *pass, const pow2_tile *tile,
                                       uint32_t transform, uint32_t index) {
    const pow2_point start = {0, 0, transform, 0};
    pow2_results results = {tile->out + pow2_offset(pass, tile, &start, FFT_OUTPUT), index,
                            transform < tile->transforms, true};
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

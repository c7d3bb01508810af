// The real steps of transforms that no one block holds find points by their dense index [z][y][k].
// A thread takes a series of them at equal steps along one axis, so their mirror images and roots
// lie at equal steps too.
#ifndef FFT_KERNELS_POW2_DEVICE_SERIES_H
#define FFT_KERNELS_POW2_DEVICE_SERIES_H

#include "fft/kernels/pow2/device/real.h"

enum { POW2_LONGEST_SERIES = 1 << POW2_SERIES_BITS };

// All but `step` are constants.
typedef struct {
    int count;
    bool by_product;       // four neighbouring lanes hold one transform
    const uint32_t *slots; // what each point flips in the first one's slot
    fft_complex rotation;  // from one point's root to the next, if the series runs along k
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

// The root of point i, for each i in turn: r[i] = 2 cos(angle) r[i - 1] - r[i - 2]. It starts with
// point 0's in `roots[0]`.
TC_DEVICE fft_complex pow2_next_root(fft_complex roots[2], fft_complex rotation, int i) {
    const fft_complex last = roots[(i + 1) % 2];
    const fft_complex next = {fmaf(2 * rotation.re, last.re, -roots[i % 2].re),
                              fmaf(2 * rotation.re, last.im, -roots[i % 2].im)};
    if (i)
        roots[i % 2] = i == 1 ? fft_product(last, rotation) : next;
    return roots[i % 2];
}

#endif

// Loads from any format and layout: offset, windows, padding, shift, frames and chirp.
#ifndef FFT_KERNELS_IO_LOAD_H
#define FFT_KERNELS_IO_LOAD_H

#include "fft/kernels/io/row.h"

// `bytes` is a constant. Each element gets one word, from `word` on, or two.
TC_DEVICE void fft_read_run(fft_run run, int bytes, int word, uint32_t words[FFT_BURST][2]) {
    TC_UNROLL
    for (int i = 0; i < FFT_BURST; i++, run.data += run.step)
        if (run.mask >> i & 1)
            tc_global_read(&words[i][word], run.data, bytes);
}

// `bytes`, of a number, is a constant. Returns the mask of the elements that it has read.
TC_DEVICE uint32_t fft_read_burst(const fft_operand *operand, const fft_row *row, fft_burst burst,
                                  int bytes, uint32_t words[FFT_BURST][2]) {
    const bool is_apart = !operand->joined && operand->packing == FFT_COMPLEX;
    uint32_t mask = 0;
    FFT_FOR_EACH_RUN(operand) {
        fft_run run = fft_find_run(operand, row, burst, wrapped);
        mask |= run.mask;
        if (operand->joined)
            fft_read_run(run, 2 * bytes, 0, words);
        else
            fft_read_run(run, bytes, 0, words);
        run.data += operand->imaginary;
        if (is_apart)
            fft_read_run(run, bytes, 1, words);
    }
    TC_UNROLL
    for (int i = 0; i < FFT_BURST && bytes < 4 && is_apart; i++)
        words[i][0] |= words[i][1] << 8 * (bytes % 4);
    return mask;
}

// DC and Nyquist of a half spectrum.
TC_DEVICE uint32_t fft_real_elements(const fft_map *map, fft_burst burst) {
    const int32_t nyquist = map->real_length % 2 ? 0 : map->real_length / 2;
    return fft_mask_below(burst, 1) |
           (fft_mask_below(burst, nyquist + 1) ^ fft_mask_below(burst, nyquist));
}

// Asks L2 for `count` elements from the coordinate x on, which the thread's neighbours will load.
TC_DEVICE void fft_prefetch_row(const fft_operand *operand, const fft_row *row, int32_t x,
                                int32_t count) {
    const fft_map *map = &operand->maps[2];
    const int32_t index = fft_index_of(map, x) - row->first;
    if (x >= map->length || (uint32_t)index >= (uint32_t)row->count)
        return;
    const uint8_t *from = row->data + index * map->stride;
    tc_prefetch_l2(from);
    tc_prefetch_l2(from + (operand->joined ? count / 2 * map->stride : operand->imaginary));
}

// The window takes `gain` before the numbers take it, so that no product is subnormal on the way.
// Edge elements come out wrong.
TC_DEVICE void fft_load_burst(const fft_operand *operand, const fft_row *row, fft_burst burst,
                              float gain, fft_complex values[FFT_BURST]) {
    uint32_t words[FFT_BURST][2] = {{0}};
    const uint32_t mask =
        FFT_FORMAT_BYTES(operand->format) == 4   ? fft_read_burst(operand, row, burst, 4, words)
        : FFT_FORMAT_BYTES(operand->format) == 2 ? fft_read_burst(operand, row, burst, 2, words)
                                                 : fft_read_burst(operand, row, burst, 1, words);
    float weights[FFT_BURST];
    TC_UNROLL
    for (int i = 0; i < FFT_BURST; i++)
        weights[i] = gain * row->weight;
    fft_apply_window(operand, row, burst, FFT_BURST, weights);
    TC_UNROLL
    for (int format = FFT_FP16; format < FFT_FORMATS; format++) {
        if (format != (int)operand->format)
            continue;
        TC_UNROLL
        for (int i = 0; i < FFT_BURST; i++) {
            fft_complex value = fft_decode(words[i], (fft_format)format);
            if (FFT_FORMAT_IS_INTEGER(format) && mask >> i & 1) {
                value.re -= operand->offset;
                value.im -= operand->packing == FFT_REAL ? 0 : operand->offset;
            }
            values[i] = fft_scaled(value, weights[i]);
        }
    }
    if (operand->maps[2].halved && operand->first_map == 2) { // each is its own mirror image
        const uint32_t real = fft_real_elements(&operand->maps[2], burst);
        TC_UNROLL
        for (int i = 0; i < FFT_BURST; i++) {
            values[i].re *= real >> i & 1 ? operand->edge_weight : 1;
            values[i].im = real >> i & 1 ? 0 : values[i].im;
        }
    }
    if (mask)
        fft_apply_chirp(operand, burst, FFT_BURST, values);
}

TC_DEVICE bool fft_has_edges(const fft_operand *operand) {
    return (operand->maps[2].halved && operand->first_map < 2) ||
           operand->maps[2].edges != FFT_ZEROS;
}

// Bit i is set if element i is an edge element: one that is reflected or wrapped, or that needs its
// mirror image in another row.
TC_DEVICE uint32_t fft_edge_elements(const fft_operand *operand, const fft_row *row,
                                     fft_burst burst) {
    const fft_map *map = &operand->maps[2];
    if (!fft_has_edges(operand) || (!map->halved && row->count == map->count))
        return 0;
    const uint32_t edges = map->halved ? fft_real_elements(map, burst)
                                       : ~(fft_find_run(operand, row, burst, false).mask |
                                           fft_find_run(operand, row, burst, true).mask);
    return edges & fft_mask_below(burst, burst.end);
}

// Of DC and Nyquist only the Hermitian part counts: (X[k] + conj X[-k]) / 2. What cancels in it may
// be far larger than the amax, so `gain` comes after.
TC_DEVICE fft_complex fft_load_edge(const fft_operand *operand, const fft_row_index *at, int32_t x,
                                    float gain) {
    const fft_map *map = &operand->maps[2];
    fft_complex parts[2] = {{0, 0}, {0, 0}};
    TC_ROLLED
    for (uint32_t mirrored = 0; mirrored <= map->halved; mirrored++) {
        const fft_element row = fft_find_row(operand, at, mirrored);
        const fft_element found = fft_find(map, x, at->batch[3] * operand->hop);
        const float weight = found.weight * row.weight * (map->halved ? 1 : gain);
        parts[1] = parts[0];
        parts[0].re = parts[0].im = 0;
        if (!found.exists || !row.exists)
            continue;
        const uint8_t *from = operand->data + row.address + found.address;
        parts[0].re = (fft_read_number(from, operand->format) - operand->offset) * weight;
        if (operand->packing == FFT_COMPLEX)
            parts[0].im =
                (fft_read_number(from + operand->imaginary, operand->format) - operand->offset) *
                weight;
    }
    fft_complex values[FFT_BURST] = {parts[0]};
    if (map->halved) {
        bool is_own_image = true;
        TC_UNROLL
        for (uint32_t axis = 0; axis < 2; axis++)
            is_own_image &= fft_mirrored(&operand->maps[axis], at->x[axis]) == at->x[axis];
        // The halves come first only where the sum could overflow.
        const float early = gain > 1 ? 1 : 0.5F;
        const fft_complex sum = {early * parts[1].re + early * parts[0].re,
                                 is_own_image ? 0 : early * parts[1].im - early * parts[0].im};
        values[0] = fft_scaled(sum, gain * operand->edge_weight * (0.5F / early));
    }
    const fft_burst alone = {x, x + 1, 0};
    fft_apply_chirp(operand, alone, 1, values);
    return values[0];
}

#endif

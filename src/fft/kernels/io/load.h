// Loads from any format and layout: offset, windows, padding, shift, frames and chirp.
#ifndef FFT_KERNELS_IO_LOAD_H
#define FFT_KERNELS_IO_LOAD_H

#include "fft/kernels/io/row.h"

// `bytes` is a constant. Each element gets one word, from `word` on, or two.
TC_DEVICE void fft_read_run(const uint8_t *from, int64_t step, int32_t count, int bytes, int word,
                            uint32_t words[FFT_BURST][2]) {
    TC_UNROLL
    for (int i = 0; i < FFT_BURST; i++, from += step)
        if (i < count)
            tc_global_read(&words[i][word], from, bytes);
}

// `bytes`, of a number, is a constant.
TC_DEVICE void fft_read_burst(const fft_operand *operand, const fft_span *span, int32_t count,
                              int bytes, uint32_t words[FFT_BURST][2]) {
    if (operand->joined) {
        fft_read_run(span->data, span->step, count, 2 * bytes, 0, words);
        return;
    }
    fft_read_run(span->data, span->step, count, bytes, 0, words);
    if (operand->packing != FFT_COMPLEX)
        return;
    fft_read_run(span->data + operand->imaginary, span->step, count, bytes, 1, words);
    TC_UNROLL
    for (int i = 0; i < FFT_BURST && bytes < 4; i++)
        words[i][0] |= words[i][1] << 8 * (bytes % 4);
}

// The window takes `gain` before the numbers take it, so that no product is subnormal on the way.
// Values past the burst's count mean nothing.
TC_DEVICE void fft_load_burst(const fft_operand *operand, const fft_span *span, fft_burst burst,
                              float gain, fft_complex values[FFT_BURST]) {
    if (!span->exists) {
        TC_UNROLL
        for (int i = 0; i < FFT_BURST; i++)
            values[i].re = values[i].im = 0;
        return;
    }
    uint32_t words[FFT_BURST][2] = {{0}};
    if (FFT_FORMAT_BYTES(operand->format) == 2)
        fft_read_burst(operand, span, burst.count, 2, words);
    else if (FFT_FORMAT_BYTES(operand->format) == 4)
        fft_read_burst(operand, span, burst.count, 4, words);
    else
        fft_read_burst(operand, span, burst.count, 1, words);
    float weights[FFT_BURST];
    fft_read_weights(operand, span, burst, FFT_BURST, gain, weights);
    TC_UNROLL
    for (int format = FFT_FP16; format < FFT_FORMATS; format++) {
        if (format != (int)operand->format)
            continue;
        TC_UNROLL
        for (int i = 0; i < FFT_BURST; i++) {
            fft_complex value = fft_decode(words[i], (fft_format)format);
            if (FFT_FORMAT_IS_INTEGER(format)) {
                value.re -= operand->offset;
                value.im -= operand->packing == FFT_REAL ? 0 : operand->offset;
            }
            values[i] = fft_scaled(value, weights[i]);
        }
    }
    fft_apply_chirp(operand, burst, FFT_BURST, values);
}

// Whether the coordinate is DC or Nyquist of a half spectrum.
TC_DEVICE bool fft_is_edge(const fft_operand *operand, int32_t x) {
    return operand->maps[2].halved && (x == 0 || 2 * x == operand->maps[2].real_length);
}

// Of DC and Nyquist only the Hermitian part counts: (X[k] + conj X[-k]) / 2. What cancels in it may
// be far larger than the amax, so `gain` comes after.
TC_DEVICE fft_complex fft_load_edge(const fft_operand *operand, const fft_row_index *at, int32_t x,
                                    float gain) {
    const fft_element found = fft_find(&operand->maps[2], x, 0);
    fft_complex parts[2] = {{0, 0}, {0, 0}};
    TC_ROLLED
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        const fft_row row = fft_open_row(operand, at, mirrored);
        const float weight = found.weight * row.weight;
        parts[1] = parts[0];
        parts[0].re = parts[0].im = 0;
        if (!found.exists || !row.exists)
            continue;
        const uint8_t *from = row.data + found.address;
        parts[0].re = (fft_read_number(from, operand->format) - operand->offset) * weight;
        parts[0].im =
            (fft_read_number(from + operand->imaginary, operand->format) - operand->offset) *
            weight;
    }
    bool is_own_image = true;
    TC_UNROLL
    for (uint32_t axis = 0; axis < 2; axis++)
        is_own_image &= fft_mirrored(&operand->maps[axis], at->x[axis]) == at->x[axis];
    // The halves come first only where the sum could overflow.
    const float early = gain > 1 ? 1 : 0.5F;
    const fft_complex sum = {early * parts[1].re + early * parts[0].re,
                             is_own_image ? 0 : early * parts[1].im - early * parts[0].im};
    fft_complex values[FFT_BURST] = {fft_scaled(sum, gain * operand->edge_weight * (0.5F / early))};
    const fft_burst alone = {x, 1, 0};
    fft_apply_chirp(operand, alone, 1, values);
    return values[0];
}

#endif

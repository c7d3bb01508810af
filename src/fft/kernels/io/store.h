// Stores to any format and layout: chirp, windows, crop, shift, frames, power and the overflow
// flag.
#ifndef FFT_KERNELS_IO_STORE_H
#define FFT_KERNELS_IO_STORE_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/row.h"

// `format` is a constant.
TC_DEVICE void fft_write_burst(const fft_operand *operand, const fft_span *span, int32_t count,
                               int most, const fft_complex values[FFT_BURST], fft_format format) {
    uint8_t *to = span->data;
    TC_UNROLL
    for (int i = 0; i < most && operand->joined; i++, to += span->step)
        if (i < count)
            fft_write_point(to, values[i], format);
    if (operand->joined)
        return;
    TC_UNROLL
    for (int i = 0; i < most; i++, to += span->step)
        if (i < count)
            fft_write_number(to, values[i].re, format);
    to = span->data + operand->imaginary;
    TC_UNROLL
    for (int i = 0; i < most && operand->packing == FFT_COMPLEX; i++, to += span->step)
        if (i < count)
            fft_write_number(to, values[i].im, format);
}

// By their bits, in which a NaN is the largest of magnitudes.
TC_DEVICE void fft_flag_burst(const fft_operand *operand, int32_t count, int most,
                              const fft_complex values[FFT_BURST], uint32_t *flag) {
    const uint32_t masks[2] = {0x7fffffffU, operand->packing == FFT_COMPLEX ? 0x7fffffffU : 0};
    uint32_t largest = 0;
    TC_UNROLL
    for (int i = 0; i < 2 * most; i++) {
        const uint32_t bits =
            tc_bits_of(i % 2 ? values[i / 2].im : values[i / 2].re) & masks[i % 2];
        largest = i / 2 < count && bits > largest ? bits : largest;
    }
    fft_flag_overflow(flag, tc_float_of(largest), operand->format);
}

// What a store does besides.
typedef struct {
    fft_factors factors;
    bool power;
    uint32_t *overflow_flag; // or NULL
} fft_epilogue;

// The span must exist. The factors come after the chirp, since a part that is not stored may
// overflow.
TC_DEVICE void fft_store_burst(const fft_operand *operand, const fft_span *span, fft_burst burst,
                               int most, const fft_epilogue *epilogue,
                               fft_complex values[FFT_BURST]) {
    float weights[FFT_BURST];
    fft_read_weights(operand, span, burst, most, epilogue->factors.second, weights);
    fft_apply_chirp(operand, burst, most, values);
    TC_UNROLL
    for (int i = 0; i < most; i++)
        values[i] = fft_scaled(fft_scaled(values[i], epilogue->factors.first), weights[i]);
    TC_UNROLL
    for (int i = 0; i < most && epilogue->power; i++)
        values[i].re = fft_power(values[i]);
    if (epilogue->overflow_flag)
        fft_flag_burst(operand, burst.count, most, values, epilogue->overflow_flag);
    if (operand->format == FFT_FP16)
        fft_write_burst(operand, span, burst.count, most, values, FFT_FP16);
    else if (operand->format == FFT_FP32)
        fft_write_burst(operand, span, burst.count, most, values, FFT_FP32);
    else
        fft_write_burst(operand, span, burst.count, most, values, FFT_BF16);
}

#endif

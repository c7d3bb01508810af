// Stores to any format and layout: chirp, windows, crop, shift, frames, power and the overflow
// flag.
#ifndef FFT_KERNELS_IO_STORE_H
#define FFT_KERNELS_IO_STORE_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/row.h"

// `count` and `format` are constants.
TC_DEVICE void fft_write_run(const fft_operand *operand, fft_run run, int count,
                             const fft_complex values[FFT_BURST], fft_format format) {
    uint8_t *to = run.data;
    TC_UNROLL
    for (int i = 0; i < count && operand->joined; i++, to += run.step)
        if (run.mask >> i & 1)
            fft_write_point(to, values[i], format);
    if (operand->joined)
        return;
    TC_UNROLL
    for (int i = 0; i < count; i++, to += run.step)
        if (run.mask >> i & 1)
            fft_write_number(to, values[i].re, format);
    to = run.data + operand->imaginary;
    TC_UNROLL
    for (int i = 0; i < count && operand->packing == FFT_COMPLEX; i++, to += run.step)
        if (run.mask >> i & 1)
            fft_write_number(to, values[i].im, format);
}

// What a store does besides.
typedef struct {
    fft_factors factors;
    bool power;
    uint32_t *overflow_flag; // or NULL
} fft_epilogue;

// `count` is a constant. Elements whose bit is set in `skipped` are left alone. The factors come
// after the chirp, since a part that is not stored may overflow.
TC_DEVICE void fft_store_burst(const fft_operand *operand, const fft_row *row, fft_burst burst,
                               int count, uint32_t skipped, const fft_epilogue *epilogue,
                               fft_complex values[FFT_BURST]) {
    float weights[FFT_BURST];
    TC_UNROLL
    for (int i = 0; i < count; i++)
        weights[i] = epilogue->factors.second * row->weight;
    fft_apply_window(operand, row, burst, count, weights);
    fft_apply_chirp(operand, burst, count, values);
    TC_UNROLL
    for (int i = 0; i < count; i++)
        values[i] = fft_scaled(fft_scaled(values[i], epilogue->factors.first), weights[i]);
    TC_UNROLL
    for (int i = 0; i < count && epilogue->power; i++)
        values[i].re = fft_power(values[i]);
    FFT_FOR_EACH_RUN(operand) {
        fft_run run = fft_find_run(operand, row, burst, wrapped);
        run.mask &= ~skipped;
        TC_UNROLL
        for (int i = 0; i < count && epilogue->overflow_flag; i++) {
            if (run.mask >> i & 1)
                fft_flag_overflow(epilogue->overflow_flag, values[i].re, operand->format);
            if (run.mask >> i & 1 && operand->packing == FFT_COMPLEX)
                fft_flag_overflow(epilogue->overflow_flag, values[i].im, operand->format);
        }
        if (operand->format == FFT_FP32)
            fft_write_run(operand, run, count, values, FFT_FP32);
        else if (operand->format == FFT_FP16)
            fft_write_run(operand, run, count, values, FFT_FP16);
        else
            fft_write_run(operand, run, count, values, FFT_BF16);
    }
}

#endif

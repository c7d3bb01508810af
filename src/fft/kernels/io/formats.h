// Reads and writes numbers of each format as floats.
#ifndef FFT_KERNELS_IO_FORMATS_H
#define FFT_KERNELS_IO_FORMATS_H

#include <stdbool.h>

#include "device/primitives.h"
#include "fft/kernels/common/arithmetic.h"
#include "fft/problem/format.h"

TC_DEVICE uint32_t fft_read(const void *from, int bytes) {
    uint32_t word;
    tc_global_read(&word, from, bytes);
    return word;
}

TC_DEVICE float fft_power(fft_complex value) {
    return value.re * value.re + value.im * value.im;
}

// Some of these bits are set in `fft_exponent_carries` of a word that holds an infinity or a NaN.
#define FFT_NOT_FINITE 0x80008000U

// Adding 1 to an exponent that is all ones carries into the sign.
TC_DEVICE uint32_t fft_exponent_carries(uint32_t word, fft_format format) {
    const uint32_t ones = format == FFT_FP16   ? 0x7c007c00U
                          : format == FFT_BF16 ? 0x7f807f80U
                                               : 0x7f800000U;
    return (word & ones) + (ones & ~(ones << 1));
}

// `words` hold two numbers as they lie in memory.
TC_DEVICE fft_complex fft_decode(const uint32_t words[2], fft_format format) {
    fft_complex value;
    if (format == FFT_FP16) {
        value = fft_unpack(words[0]);
    } else if (format == FFT_BF16) {
        tc_unpack_bf16(words[0], &value.re, &value.im);
    } else if (format == FFT_FP32) {
        value.re = tc_float_of(words[0]);
        value.im = tc_float_of(words[1]);
    } else if (format == FFT_INT8) {
        value.re = tc_float_of_part(words[0], 0, 8, true);
        value.im = tc_float_of_part(words[0], 8, 8, true);
    } else if (format == FFT_UINT8) {
        value.re = tc_float_of_part(words[0], 0, 8, false);
        value.im = tc_float_of_part(words[0], 8, 8, false);
    } else {
        value.re = tc_float_of_part(words[0], 0, 16, true);
        value.im = tc_float_of_part(words[0], 16, 16, true);
    }
    return value;
}

// Four points in one or two aligned accesses. `format` is a constant.
TC_DEVICE void fft_read_vector(uint32_t raw[8], const uint8_t *from, fft_format format) {
    tc_global_read(raw, from, FFT_FORMAT_BYTES(format) == 1 ? 8 : 16);
    if (format == FFT_FP32)
        tc_global_read(&raw[4], from + 16, 16);
}

TC_DEVICE void fft_decode_vector(fft_complex values[4], const uint32_t raw[8], fft_format format) {
    const int bytes = FFT_FORMAT_BYTES(format);
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        const uint32_t words[2] = {bytes == 1 ? raw[i / 2] >> 16 * (i % 2) : raw[i * bytes / 2],
                                   bytes == 4 ? raw[2 * i + 1] : 0};
        values[i] = fft_decode(words, format);
    }
}

// An integer of one byte is safe at a fixed scale.
TC_DEVICE bool fft_may_need_amax(int format) {
    return !FFT_FORMAT_IS_INTEGER(format) || FFT_FORMAT_BYTES(format) > 1;
}

TC_DEVICE float fft_absmax(fft_complex value, float offset) {
    return fmaxf(fabsf(value.re - offset), fabsf(value.im - offset));
}

TC_DEVICE float fft_read_number(const uint8_t *from, fft_format format) {
    uint32_t words[2] = {0, 0};
    if (FFT_FORMAT_BYTES(format) == 4)
        words[0] = fft_read(from, 4);
    else if (FFT_FORMAT_BYTES(format) == 2)
        words[0] = fft_read(from, 2);
    else
        words[0] = fft_read(from, 1);
    return fft_decode(words, format).re;
}

TC_DEVICE void fft_write_number(uint8_t *to, float value, fft_format format) {
    uint32_t bits = tc_bits_of(value);
    if (format == FFT_FP32)
        tc_global_store(to, &bits, 1);
    else
        tc_global_store_half(to, format == FFT_FP16 ? tc_pack(value, 0) : tc_pack_bf16(value, 0));
}

// Two numbers in one aligned access.
TC_DEVICE void fft_write_point(uint8_t *to, fft_complex value, fft_format format) {
    uint32_t words[2] = {tc_bits_of(value.re), tc_bits_of(value.im)};
    if (format == FFT_FP32) {
        tc_global_store(to, words, 2);
        return;
    }
    words[0] = format == FFT_FP16 ? fft_pack(value) : tc_pack_bf16(value.re, value.im);
    tc_global_store(to, words, 1);
}

// Sets the flag if the value is not finite once it is rounded to the format.
TC_DEVICE void fft_flag_overflow(uint32_t *flag, float value, fft_format format) {
    const uint32_t set = 1;
    uint32_t limit = format == FFT_FP16   ? 0x477ff000U
                     : format == FFT_BF16 ? 0x7f7f8000U
                                          : 0x7f800000U;
    if ((tc_bits_of(value) & 0x7fffffffU) >= limit)
        tc_global_store(flag, &set, 1);
}

#endif

// The two formats that only a few kernels know: int8 on store, and 4-bit parts on load.
#ifndef FFT_KERNELS_IO_INTEGERS_H
#define FFT_KERNELS_IO_INTEGERS_H

#include "device/bytes.h"
#include "fft/kernels/io/formats.h"

// The real part is in the high four bits of the byte. Both are in two's complement.
TC_DEVICE fft_complex fft_decode_nibbles(uint32_t byte) {
    const fft_complex value = {(float)((int32_t)(byte >> 4 ^ 8) - 8),
                               (float)((int32_t)((byte & 15) ^ 8) - 8)};
    return value;
}

// Whether the value is a number that rounds into [-128, 127], with ties to even.
TC_DEVICE bool fft_fits_int8(float value) {
    return value >= -128.5F && value < 127.5F;
}

// Rounds and saturates; a NaN becomes 0. Only the low eight bits count.
TC_DEVICE uint32_t fft_round_to_int8(float value) {
    return isnan(value) ? 0 : (uint32_t)(int32_t)rintf(fminf(fmaxf(value, -128), 127));
}

// Stores a number of any format that can be stored. Unless `flag` is NULL, one that does not fit
// sets it.
TC_DEVICE void fft_store_flagged(uint8_t *to, float value, fft_format format, uint32_t *flag) {
    const uint32_t set = 1;
    if (format != FFT_INT8) {
        if (flag)
            fft_flag_overflow(flag, value, format);
        fft_write_number(to, value, format);
        return;
    }
    if (flag && !fft_fits_int8(value))
        tc_global_store(flag, &set, 1);
    tc_global_store_byte(to, fft_round_to_int8(value));
}

#endif

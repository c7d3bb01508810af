// Reads a channel's taps as the entries of its matrix.
#ifndef FFT_KERNELS_SHORT_ROWS_TAPS_H
#define FFT_KERNELS_SHORT_ROWS_TAPS_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/formats.h"
#include "fft/kernels/short_rows/arguments.h"

TC_DEVICE float short_tap_number(const short_arguments *pass, const uint8_t *taps,
                                 uint32_t number) {
    const fft_format format = pass->sides[FFT_INPUT].format;
    if (format == FFT_FP32)
        return fft_read_number(taps + (size_t)4 * number, FFT_FP32);
    const uint32_t words[2] = {fft_read(taps + (size_t)2 * number, 2), 0};
    return format == FFT_FP16 ? fft_decode(words, FFT_FP16).re : fft_decode(words, FFT_BF16).re;
}

// The amax of every `step`th number from the `first` on.
TC_DEVICE uint32_t short_taps_amax(const short_arguments *pass, const uint8_t *taps, uint32_t first,
                                   uint32_t step) {
    float amax = 0;
    TC_ROLLED
    for (uint32_t i = first; i < pass->taps << pass->is_complex; i += step)
        amax = fmaxf(amax, fabsf(short_tap_number(pass, taps, i)));
    return tc_bits_of(amax);
}

// A real c[d], or a `part` of a complex one. Reversed taps are conjugated too.
TC_DEVICE float short_entry(const short_arguments *pass, const uint8_t *taps, int32_t d,
                            uint32_t part) {
    uint32_t tap = (uint32_t)(pass->direction * (d - pass->delays[0]));
    tap = tap < pass->taps ? tap : (uint32_t)(pass->direction * (d - pass->delays[1]));
    return tap < pass->taps ? short_tap_number(pass, taps, (tap << pass->is_complex) + part) *
                                  (float)(part ? pass->direction : 1)
                            : 0;
}

#endif

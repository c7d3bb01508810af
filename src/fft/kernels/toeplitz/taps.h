// Reads a filter's taps.
#ifndef FFT_KERNELS_TOEPLITZ_TAPS_H
#define FFT_KERNELS_TOEPLITZ_TAPS_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/formats.h"
#include "fft/kernels/toeplitz/arguments.h"

// Zeros lie on either side of a row.
TC_DEVICE float toeplitz_tap(const toeplitz_arguments *pass, uint32_t channel, uint32_t row,
                             int32_t column) {
    const fft_operand *taps = pass->sides;
    if ((uint32_t)column >= (uint32_t)taps->maps[2].count)
        return 0;
    return fft_read_number(taps->data + channel * taps->batch[0] + row * taps->maps[1].stride +
                               column * taps->maps[2].stride,
                           taps->format);
}

#endif

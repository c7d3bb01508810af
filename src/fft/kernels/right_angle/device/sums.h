// A square of FP32 sums in memory, in the order of the lanes.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_SUMS_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_SUMS_H

#include "fft/kernels/right_angle/device/square.h"

// `share` counts through all channels.
TC_DEVICE uint8_t *ra_sums_of(const ra_arguments *pass, uint32_t share, uint32_t k1) {
    return pass->spectra + ((uint64_t)share * pass->squares + k1) * RA_SUMS_BYTES + ra_lane() * 16;
}

TC_DEVICE void ra_write_sums(uint8_t *to, const fft_complex sums[RA_POINTS]) {
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i += 2) {
        const uint32_t words[4] = {tc_bits_of(sums[i].re), tc_bits_of(sums[i].im),
                                   tc_bits_of(sums[i + 1].re), tc_bits_of(sums[i + 1].im)};
        tc_global_store(to + i / 2 * RA_VECTOR_BYTES, words, 4);
    }
}

TC_DEVICE void ra_read_sums(const uint8_t *from, fft_complex sums[RA_POINTS]) {
    TC_UNROLL
    for (int i = 0; i < RA_POINTS; i += 2) {
        uint32_t words[4];
        tc_read_once(words, from + i / 2 * RA_VECTOR_BYTES, 16);
        sums[i] = fft_decode(&words[0], FFT_FP32);
        sums[i + 1] = fft_decode(&words[2], FFT_FP32);
    }
}

#endif

// Arithmetic on a point as a word of two halves.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_HALVES_H
#define FFT_KERNELS_SMOOTH_DEVICE_HALVES_H

#include "fft/kernels/smooth/device/tile.h"

#define SMOOTH_NEGATIVE_ZEROS 0x80008000U // adding them changes no halves

// 2^exponent in both halves.
TC_DEVICE uint32_t smooth_powers_of_two(int32_t exponent) {
    return (uint32_t)(exponent + 15) * 0x04000400U;
}

TC_DEVICE uint32_t smooth_conjugating_bit(const smooth_arguments *pass, fft_io io) {
    return tc_bits_of(pass->access[io].conjugation) & 0x80000000U;
}

TC_DEVICE uint32_t smooth_complex_product(uint32_t a, uint32_t b) {
    uint32_t i_times_b = tc_pick_halves(b, 1, 0) ^ 0x8000U;
    return tc_multiply_add_halves(
        tc_pick_halves(a, 0, 0), b,
        tc_multiply_add_halves(tc_pick_halves(a, 1, 1), i_times_b, SMOOTH_NEGATIVE_ZEROS));
}

#endif

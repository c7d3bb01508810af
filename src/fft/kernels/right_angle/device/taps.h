// Makes a channel's spectrum H from its taps, in FP16 and scaled to a modulus below 1.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_TAPS_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_TAPS_H

#include "fft/kernels/right_angle/device/complex_load.h"
#include "fft/kernels/right_angle/device/square.h"

// Each lane keeps its points in the tile until the amax is known, which this returns of them.
TC_DEVICE float ra_transform_taps(const ra_arguments *pass, ra_shape shape) {
    const ra_matrix third = ra_read_matrix(pass->third, RA_RIGHT);
    float amax = 0;
    RA_FOR_EACH_SQUARE(k1, pass, shape) {
        const ra_factors factors = ra_factors_of(pass, k1);
        fft_complex y[RA_POINTS];
        ra_square_forward(&factors, &third, ra_read_square(0, k1), y);
        uint32_t words[RA_POINTS];
        TC_UNROLL
        for (int i = 0; i < RA_POINTS; i++) {
            const fft_complex value = fft_product(y[i], ra_tap_factor(pass, k1, i));
            amax = fmaxf(amax, fft_absmax(value, 0));
            words[i] = tc_pack(value.re, value.im * pass->conjugation);
        }
        tc_warp_sync();
        tc_shared_store(k1 * RA_PITCH + ra_lane() * 16, &words[0], 4);
        tc_shared_store(k1 * RA_PITCH + ra_lane() * 16 + RA_VECTOR_BYTES, &words[4], 4);
    }
    return amax;
}

TC_DEVICE void ra_make_spectrum(const ra_arguments *pass, ra_shape shape, bool is_complex) {
    const uint32_t channel = tc_block();
    const int32_t loaded = is_complex
                               ? ra_complex_row_to_tile(pass, shape, channel, false)
                               : ra_row_to_tile(pass, shape, 0, &pass->rows[FFT_INPUT], channel);
    ra_sync(shape);
    const uint32_t amax = ra_block_amax(shape, 0, ra_transform_taps(pass, shape));
    const int32_t wanted = fft_exponent_for(amax) - 16; // for parts below a half
    const int32_t exponent = wanted < 0 ? wanted : 0;
    const uint32_t factor = ra_halves_of_power(exponent);
    uint8_t *spectrum = pass->spectra + (uint64_t)channel * RA_SPECTRUM_BYTES(pass->squares);
    RA_FOR_EACH_SQUARE(k1, pass, shape) {
        TC_UNROLL
        for (uint32_t vector = 0; vector < 2; vector++) {
            const uint32_t at = vector * RA_VECTOR_BYTES + ra_lane() * 16;
            uint32_t words[4];
            tc_shared_load(words, k1 * RA_PITCH + at, 4);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                words[i] = tc_multiply_add_halves(words[i], factor, 0);
            tc_global_store(spectrum + k1 * RA_SQUARE_BYTES + at, words, 4);
        }
    }
    const uint32_t total = (uint32_t)(loaded + exponent);
    if (tc_thread() == 0)
        tc_global_store(spectrum + pass->squares * RA_SQUARE_BYTES, &total, 1);
}

TC_DEVICE void ra_run_taps(const ra_arguments *pass, ra_shape shape) {
    ra_make_spectrum(pass, shape, false);
}

TC_DEVICE void ra_run_complex_taps(const ra_arguments *pass, ra_shape shape) {
    ra_make_spectrum(pass, shape, true);
}

#endif

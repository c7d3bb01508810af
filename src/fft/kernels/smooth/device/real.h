// C2R pre-processing and R2C post-processing in shared memory; common/real.h has the identity. With
// a and b at the frequencies k and M - k, and s = 1 for C2R and -1 for R2C, both are
//
//     a' = gain * (a + conj(b) + root * (a - conj(b)))        root = s i exp(s pi i k / M)
//     b' = gain * conj(a + conj(b) - root * (a - conj(b)))
//
// The table of pairs has the root's angle.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_REAL_H
#define FFT_KERNELS_SMOOTH_DEVICE_REAL_H

#include "fft/kernels/smooth/device/stage.h"

enum { SMOOTH_REAL_BURST = 4 };

// Frequency 0 pairs with the Nyquist value, which has a place of its own but no point of its own. A
// thread takes one pair in `burst` transforms. That and `postprocesses` are constants.
TC_DEVICE void smooth_real_step_by(const smooth_arguments *pass, bool postprocesses, int burst) {
    const uint32_t count = pass->transforms / (uint32_t)burst * pass->pair_count.divisor;
    const float gain = pass->real_gain;
    TC_ROLLED
    for (uint32_t index = tc_thread(); index < count; index += pass->threads) {
        const uint32_t group = smooth_quotient(index, &pass->pair_count);
        const uint32_t k = index - group * pass->pair_count.divisor;
        uint32_t entry[2];
        tc_global_read(entry, pass->tables + (pass->pairs + 8 * k), 8);
        const uint32_t origin = group * (uint32_t)burst * pass->transform_bytes;
        const uint32_t low = origin + 4 * (entry[0] & 0xffffU);
        const uint32_t high = origin + 4 * (entry[0] >> 16);
        const uint32_t real = k == 0 ? 0xffffU : 0xffffffffU;
        const fft_complex root = fft_scaled(smooth_root(tc_float_of(entry[1])), gain);
        uint32_t words[SMOOTH_REAL_BURST][2];
        TC_UNROLL
        for (int i = 0; i < burst; i++) {
            words[i][0] = smooth_shared_word(low + i * pass->transform_bytes);
            words[i][1] = smooth_shared_word((postprocesses && k == 0 ? low : high) +
                                             i * pass->transform_bytes);
        }
        TC_UNROLL
        for (int i = 0; i < burst; i++) {
            const fft_complex a = fft_unpack(postprocesses ? words[i][0] : words[i][0] & real);
            const fft_complex b = fft_unpack(postprocesses ? words[i][1] : words[i][1] & real);
            const fft_complex sum = {a.re + b.re, a.im - b.im};
            const fft_complex difference = {a.re - b.re, a.im + b.im};
            const fft_complex twiddled = fft_product(difference, root);
            const uint32_t kept = postprocesses ? real : 0xffffffffU;
            smooth_set_shared_word(
                high + i * pass->transform_bytes,
                kept & tc_pack(gain * sum.re - twiddled.re, twiddled.im - gain * sum.im));
            smooth_set_shared_word(
                low + i * pass->transform_bytes,
                kept & tc_pack(gain * sum.re + twiddled.re, gain * sum.im + twiddled.im));
        }
    }
}

// `postprocesses` is a constant. Starts with a barrier.
TC_DEVICE void smooth_real_step(const smooth_arguments *pass, bool postprocesses) {
    tc_block_sync();
    if (pass->transforms % SMOOTH_REAL_BURST == 0)
        smooth_real_step_by(pass, postprocesses, SMOOTH_REAL_BURST);
    else
        smooth_real_step_by(pass, postprocesses, 1);
}

#endif

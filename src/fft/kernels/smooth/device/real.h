// Between the half spectrum of 2M real values and the spectrum of the M points that they make, in
// shared memory. One formula serves both ways; the table's angles tell them apart.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_REAL_H
#define FFT_KERNELS_SMOOTH_DEVICE_REAL_H

#include "fft/kernels/smooth/device/stage.h"

enum { MIX_FOLD_BATCH = 4 };

// Frequency 0 pairs with the Nyquist value, which has a place of its own but no point of its own.
// A thread takes one pair in `batch` sides. That and `unfolds` are constants.
TC_DEVICE void mix_fold_by(const mix_pass *pass, bool unfolds, int batch) {
    const uint32_t count = pass->sides / (uint32_t)batch * pass->pair_count.divisor;
    const float gain = pass->folding_gain;
    TC_ROLLED
    for (uint32_t index = tc_thread(); index < count; index += pass->threads) {
        const uint32_t group = mix_quotient(index, &pass->pair_count);
        const uint32_t k = index - group * pass->pair_count.divisor;
        uint32_t entry[2];
        tc_global_read(entry, pass->tables + (pass->pairs + 8 * k), 8);
        const uint32_t origin = group * (uint32_t)batch * pass->side_bytes;
        const uint32_t low = origin + 4 * (entry[0] & 0xffffU);
        const uint32_t high = origin + 4 * (entry[0] >> 16);
        const uint32_t real = k == 0 ? 0xffffU : 0xffffffffU;
        const fft_complex root = fft_scaled(mix_root(tc_float_of(entry[1])), gain);
        uint32_t words[MIX_FOLD_BATCH][2];
        TC_UNROLL
        for (int i = 0; i < batch; i++) {
            words[i][0] = mix_shared_word(low + i * pass->side_bytes);
            words[i][1] = mix_shared_word((unfolds && k == 0 ? low : high) + i * pass->side_bytes);
        }
        TC_UNROLL
        for (int i = 0; i < batch; i++) {
            const fft_complex a = fft_unpack(unfolds ? words[i][0] : words[i][0] & real);
            const fft_complex b = fft_unpack(unfolds ? words[i][1] : words[i][1] & real);
            const fft_complex sum = {a.re + b.re, a.im - b.im};
            const fft_complex difference = {a.re - b.re, a.im + b.im};
            const fft_complex turned = fft_product(difference, root);
            const uint32_t kept = unfolds ? real : 0xffffffffU;
            mix_set_shared_word(high + i * pass->side_bytes,
                                kept &
                                    tc_pack(gain * sum.re - turned.re, turned.im - gain * sum.im));
            mix_set_shared_word(low + i * pass->side_bytes,
                                kept &
                                    tc_pack(gain * sum.re + turned.re, gain * sum.im + turned.im));
        }
    }
}

// `unfolds` is a constant. Starts with a barrier.
TC_DEVICE void mix_fold(const mix_pass *pass, bool unfolds) {
    tc_block_sync();
    if (pass->sides % MIX_FOLD_BATCH == 0)
        mix_fold_by(pass, unfolds, MIX_FOLD_BATCH);
    else
        mix_fold_by(pass, unfolds, 1);
}

#endif

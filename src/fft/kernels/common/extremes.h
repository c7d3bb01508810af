// The larger or the smaller: of two numbers, of packed ones, and over a block.
#ifndef FFT_KERNELS_COMMON_EXTREMES_H
#define FFT_KERNELS_COMMON_EXTREMES_H

#include "device/primitives.h"
#include "fft/problem/format.h"

TC_DEVICE uint32_t fft_smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// The larger magnitude in each half of a word of FP16 or BF16, with either sign.
TC_DEVICE uint32_t fft_absmax_halves(uint32_t most, uint32_t word, fft_format format) {
    return format == FFT_FP16 ? tc_absmax_f16x2(most, word) : tc_absmax_bf16x2(most, word);
}

// The largest of the words of a block's `warps`, which meet in so many words of shared memory. It
// is a barrier, and another must come before the mailbox is used again.
TC_DEVICE uint32_t fft_block_max(uint32_t of_warp, uint32_t mailbox, uint32_t warps) {
    tc_shared_store_if(tc_thread() % 32 == 0, mailbox + tc_thread() / 32 * 4, of_warp);
    tc_block_sync();
    tc_shared_load(&of_warp, mailbox + tc_thread() % warps * 4, 1);
    return tc_warp_max(of_warp);
}

#endif

// The complex FFTs of a round, in FP32: M = n / 2 = RADIX x LANES points on LANES lanes each.
//
//     Z[c + RADIX k] = sum_l W_LANES^(l k) W_M^(l c) sum_j W_RADIX^(j c) z[l + LANES j]
//
// Lane l does the inner sum. After an exchange through shared memory, it does the outer one for
// the columns c = l + LANES i. The kernel defines the constants, and the two DFTs.
#ifndef FFT_KERNELS_FRAMES_DEVICE_BUTTERFLIES_H
#define FFT_KERNELS_FRAMES_DEVICE_BUTTERFLIES_H

#include "fft/kernels/frames/device/warp.h"

enum {
    FRAMES_POINTS = FRAMES_LENGTH / 2,
    FRAMES_LANES = FRAMES_POINTS / FRAMES_RADIX,
    FRAMES_COLUMNS = (FRAMES_RADIX + FRAMES_LANES - 1) / FRAMES_LANES
};

// Lanes that are left over repeat the last frame, and keep nothing.
TC_DEVICE uint32_t frames_own_frame(void) {
    return fft_smaller(frames_lane() / FRAMES_LANES, FRAMES_ROUND - 1);
}

TC_DEVICE uint32_t frames_column(int i) {
    return frames_lane() % FRAMES_LANES + FRAMES_LANES * i;
}

TC_DEVICE bool frames_keeps_column(int i) {
    return frames_lane() < FRAMES_ROUND * FRAMES_LANES && frames_column(i) < FRAMES_RADIX;
}

// The first `count` points of the lane's list 0 or 1.
TC_DEVICE void frames_load_list(const frames_arguments *args, int list, fft_complex *points,
                                int count) {
    uint32_t words[2 * FRAMES_LIST_POINTS];
    fft_load_matrix(words, args->constants + (ptrdiff_t)list * 32 * 2 * FRAMES_LIST_POINTS,
                    (count + 1) / 2, 0);
    TC_UNROLL
    for (int i = 0; i < 2 * count; i += 2)
        points[i / 2] = fft_decode(&words[i], FFT_FP32);
}

// Takes z[l + LANES j] in x[j], and leaves the columns in `exchange`.
TC_DEVICE void frames_first_stage(fft_complex x[FRAMES_RADIX], const fft_complex *twiddles,
                                  uint32_t exchange) {
    FRAMES_FIRST_DFT(x);
    TC_UNROLL
    for (int c = 0; c < FRAMES_RADIX; c++) {
        const fft_complex value = c ? fft_product(x[c], twiddles[c]) : x[c];
        const float parts[2] = {value.re, value.im};
        frames_put(exchange + 8 * frames_lane() + c * FRAMES_EXCHANGE_PITCH, parts, 2);
    }
    tc_warp_sync();
}

// Gives Z[c + RADIX k] in z[i][k]. The exchange is then free.
TC_DEVICE void frames_second_stage(fft_complex z[FRAMES_COLUMNS][FRAMES_LANES], uint32_t exchange) {
    TC_UNROLL
    for (int i = 0; i < FRAMES_COLUMNS; i++) {
        const uint32_t column =
            exchange + fft_smaller(frames_column(i), FRAMES_RADIX - 1) * FRAMES_EXCHANGE_PITCH +
            8 * FRAMES_LANES * frames_own_frame();
        TC_UNROLL
        for (int l = 0; l < FRAMES_LANES; l += 2) {
            uint32_t words[4];
            tc_shared_load(words, column + 8 * l, 4);
            z[i][l] = fft_decode(words, FFT_FP32);
            z[i][l + 1] = fft_decode(&words[2], FFT_FP32);
        }
    }
    tc_warp_sync();
    TC_UNROLL
    for (int i = 0; i < FRAMES_COLUMNS; i++)
        FRAMES_SECOND_DFT(z[i]);
}

#endif

// A warp multiplies 16 segments by a block of banded.h's matrix. With g = lane / 4 and
// t = lane % 4, a lane has words 4 t to 4 t + 3 of segments g and g + 8, before and after.
#ifndef FFT_KERNELS_SHORT_ROWS_BANDED_PRODUCT_H
#define FFT_KERNELS_SHORT_ROWS_BANDED_PRODUCT_H

#include "fft/kernels/common/arithmetic.h"
#include "fft/kernels/short_rows/banded.h"

typedef struct {
    float at[2][8];
} banded_sums;

// A lane's part of a block.
typedef struct {
    uint32_t words[8];
} banded_block;

// From a table's start to that part of its first block.
TC_DEVICE uint32_t banded_lane_offset(uint32_t diagonals) {
    const uint32_t lane = tc_thread() % 32;
    return lane / 4 % 2 * 4 * BANDED_RUN_WORDS(diagonals) + 16 * (lane % 4 + 3 - lane / 8);
}

TC_DEVICE banded_block banded_read(const uint8_t *from) {
    banded_block block;
    tc_global_read(&block.words[0], from, 16);
    tc_global_read(&block.words[4], from + 16, 16);
    return block;
}

TC_DEVICE void banded_multiply(banded_sums *sums, const uint32_t upper[4], const uint32_t lower[4],
                               const banded_block *block) {
    TC_UNROLL
    for (int k = 0; k < 4; k += 2) {
        const uint32_t data[4] = {upper[k], lower[k], upper[k + 1], lower[k + 1]};
        TC_UNROLL
        for (int n = 0; n < 4; n += 2) {
            const uint32_t *w = &block->words[2 + k - n];
            const uint32_t matrix[4] = {w[1], w[2], w[0], w[1]};
            tc_mma(sums->at[n / 2], data, matrix);
        }
    }
}

// Both halves of one of the lane's words, in the upper or the `lower` segment.
TC_DEVICE fft_complex banded_result(const banded_sums *sums, int lower, int word) {
    const float *own = &sums->at[word / 2][word % 2 * 4 + 2 * lower];
    const fft_complex halves = {own[0], own[1]};
    return halves;
}

// Stores word `index` of both runs.
TC_DEVICE void banded_write(uint8_t *table, uint32_t diagonals, uint32_t index, fft_complex low,
                            fft_complex high) {
    const uint32_t words[2] = {fft_pack(low), fft_pack(high)};
    tc_global_store(table + (size_t)4 * index, &words[0], 1);
    tc_global_store(table + (size_t)4 * (index + BANDED_RUN_WORDS(diagonals)), &words[1], 1);
}

// The same for a complex entry.
TC_DEVICE void banded_write_complex(uint8_t *table, uint32_t diagonals, uint32_t index,
                                    fft_complex entry) {
    const fft_complex low = {entry.re, -entry.im}, high = {entry.im, entry.re};
    banded_write(table, diagonals, index, low, high);
}

#endif

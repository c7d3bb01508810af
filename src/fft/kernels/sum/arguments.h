// Launch arguments of the kernel that adds frames up.
#ifndef FFT_KERNELS_SUM_ARGUMENTS_H
#define FFT_KERNELS_SUM_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/problem/format.h"

// It adds rows of FP32 values, each `hop` further along the output than the last.
enum { SUM_THREADS = 256, SUM_SHARED_BYTES = 4 * SUM_THREADS };

typedef struct {
    const float *in; // [signal][row][value][part]
    uint8_t *out;
    const float *window; // NULL for ones
    uint32_t *overflow_flag;
    int64_t rows, hop;
    int64_t first; // where the first row starts in the output
    int64_t length;
    int64_t stride, imaginary; // bytes
    int64_t batch_stride[3];
    fft_divider batch[3]; // fastest first
    fft_divider blocks;   // for each signal
    uint32_t width, parts;
    uint32_t value_bits; // log2 of the values in a block; its threads share their rows
    uint32_t divides;
    fft_format format;
} sum_arguments;

#endif

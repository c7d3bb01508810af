// Launch arguments of the kernel that adds frames up.
#ifndef FFT_KERNELS_SUM_ARGUMENTS_H
#define FFT_KERNELS_SUM_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/io/operand.h"

// It adds rows of FP32 values, each `hop` further along the output than the last.
enum { SUM_THREADS = 256, SUM_SHARED_BYTES = 8 * SUM_THREADS };

typedef struct {
    const float *in;               // [signal][row][value][part], or with the first two exchanged
    const float *conjugate;        // NULL, or complex values that lie alike, and multiply them
    int64_t signal_step, row_step; // in values
    fft_operand out;               // whose map has a row's width, and where the first row starts
    uint32_t *overflow_flag;
    int64_t rows, length;
    fft_divider batch[3];
    fft_divider blocks;  // for each signal
    uint32_t value_bits; // log2 of the values in a block; its threads share their rows
    uint32_t continues;  // it adds to what earlier chunks have left in the output, which is FP32
    uint32_t divides;    // by the sum of the squares of the map's weights
} sum_arguments;

#endif

// Launch arguments of the kernels that only load and store.
#ifndef FFT_KERNELS_COPY_ARGUMENTS_H
#define FFT_KERNELS_COPY_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/io/operand.h"

enum { COPY_THREADS = 256, COPY_BLOCKS = 3, COPY_MAX_UNDONE = 3 };

// One word for each transform, or each channel.
typedef struct {
    uint32_t *words; // or NULL
    uint32_t steps[4];
} copy_amax;

// A thread's number has these digits, lowest first: the innermost batch axis, if one lies closer
// together than a row's elements; its lane; the segment of the row; the slower axes; the batch.
typedef struct {
    fft_operand operands[FFT_IO];
    uint32_t thread_count, transforms;
    int32_t innermost; // or -1
    fft_divider inner, segments, lengths[3], batch[4];
    uint32_t lane_bits;
    uint32_t is_usual; // each side is FP16 in whole words, without a chirp, power or the flag
    int32_t bursts;    // of a thread
    int32_t first[3];  // coordinates

    uint8_t *spectrum; // of complex FP16 to multiply by, or NULL
    int64_t spectrum_steps[4], spectrum_rows[3];

    copy_amax amax; // that it finds, or scales by
    float least;    // that it may find
    copy_amax undone[COPY_MAX_UNDONE];
    float gain; // times 2^exponent
    int32_t exponent;
    uint32_t power;
    uint32_t *overflow_flag;
} copy_arguments;

#endif

// Launch arguments of a prologue and an epilogue. Each goes between the caller's array and a dense
// one of FP32, with a thread for a few elements of the latter's shape.
#ifndef FFT_KERNELS_ENDS_ARGUMENTS_H
#define FFT_KERNELS_ENDS_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/io/operand.h"

enum { ENDS_THREADS = 256, ENDS_BURST = 4, ENDS_BLOCKS = 4 };

// The values from `first` on that have a weight in a band. Its weights start at the table's word
// `weights`.
typedef struct {
    uint32_t first, count, weights, unused;
} ends_band;

typedef struct {
    fft_operand side;
    const uint8_t *gate; // lies as `side.data` does; or NULL
    float *rows;         // [batch][axes][part]
    uint32_t elements;
    fft_divider batch[4], lengths[3];
    // Of a prologue.
    uint32_t nibbles;
    // Of an epilogue. With bands, a row has `row_values` for the last of `lengths` to be made of.
    uint32_t *overflow_flag;
    const ends_band *bands; // or NULL
    uint32_t row_values;
    float log_floor;
} ends_arguments;

#endif

// What the host files of the two families share.
#ifndef FFT_KERNELS_SHORT_ROWS_FILTER_H
#define FFT_KERNELS_SHORT_ROWS_FILTER_H

#include "fft/kernels/short_rows/arguments.h"
#include "fft/kernels/short_rows/family.h"

// In a row. A complex value is two.
int64_t short_numbers(const fft_pass *pass, fft_io io);
// Whether the arguments can count so many rows, taps and results.
bool short_can_count(const fft_pass *pass);

// The filter as a matrix of square blocks, each of `segment` numbers.
short_arguments short_matrix_of(const fft_pass *pass, int64_t segment);
// Those of its blocks that are not all zeros.
int64_t short_blocks(const fft_pass *pass, int64_t segment);

// The widest access, up to a vector, that every row is made of. `address` is where the call has the
// array.
uint32_t short_access_bytes(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                            uintptr_t address);

// Binds the arrays, the batch and the scale.
void short_bind(const fft_pass *pass, const fft_binding *call, short_arguments *args);

#endif

// GPU buffers and kernels over them, asynchronous on the default stream.
#ifndef BENCH_SUPPORT_BUFFERS_H
#define BENCH_SUPPORT_BUFFERS_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#include "bench/support/numbers.h"

#ifdef __cplusplus
extern "C" {
#endif

// From a pool that keeps what is freed: the driver scrubs memory that it gets back, which would
// slow the next timing. They end the program if they fail.
void *buffer_allocate(size_t bytes);
void buffer_free(void *buffer);

enum { NOISE_AXES = 6 };

// Axes are slowest first, and distances count numbers.
typedef struct {
    int format;
    int count;
    long long length[NOISE_AXES], stride[NOISE_AXES];
    long long imaginary; // from a real part; 0 for real data
    // Unless `rank` is 0, so many last axes are the half spectrum of real rows of `row` values.
    int rank;
    long long row;
    bool empties_edges; // its DC and Nyquist bins are then 0, and not just Hermitian
    unsigned seed;
} noise_layout;

// Uniform in [-1, 1], or over an integer format's range; the same on every run.
cudaError_t buffer_noise(void *to, const noise_layout *layout);

// 16 bytes a thread; a last partial group is left out.
cudaError_t buffer_copy(void *to, const void *from, size_t bytes);

// Waits for the GPU. The relative L2 error against `exact` × `gain`, of the square roots if
// `is_power`. Gaps are NaN in `exact`, and the error is NaN unless `numbers` others remain.
cudaError_t buffer_error(const void *result, int format, const double *exact, size_t extent,
                         size_t numbers, double gain, bool is_power, double *error);

#ifdef __cplusplus
}
#endif

#endif

// Whole jobs in one kernel each, written with cuFFTDx. The kernels are a library of their own, so
// that the benchmark builds and runs without NVIDIA's headers.
#ifndef BENCH_CUFFTDX_FUSED_H
#define BENCH_CUFFTDX_FUSED_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#include "tcfft.h"

#ifdef __cplusplus
extern "C" {
#endif

// Both sides are dense, and apart.
typedef struct {
    unsigned n, items;  // signals, or the rows of each channel
    tcfftFormat format; // of the input, and of a convolution's output
    tcfftFormat arithmetic;
    const void *in;
    void *out;
    float scale;

    const float *window;
    int hop, frames, samples;
    int first; // the sample at which frame 0 starts
    bool reflects, shifts;

    const void *taps;
    tcfftFormat tap_format;
    unsigned tap_numbers, channels; // a complex tap is two numbers
    void *responses;                // room for n + 1 complex floats a channel
} fused_job;

// Asynchronous, on the default stream. cudaErrorNotSupported is for a length, a format or an
// arithmetic that was not compiled.
typedef cudaError_t fused_kernel(const fused_job *job);

fused_kernel fused_stft_power;   // of real samples
fused_kernel fused_spectrometer; // of complex int8, in frames that lie inside the signal
fused_kernel fused_circular;     // convolution of complex rows
fused_kernel fused_causal;       // convolution of real rows

#ifdef __cplusplus
}
#endif

#endif

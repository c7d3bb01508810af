// The API's formats, and float64 after them.
#ifndef BENCH_SUPPORT_NUMBERS_H
#define BENCH_SUPPORT_NUMBERS_H

#include "tcfft.h"

enum { FP64 = TCFFT_INT4 + 1 };

static inline size_t number_bytes(int format) {
    static const size_t bytes[] = {2, 2, 4, 1, 1, 2, 1, 8};
    return bytes[format];
}

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr unsigned THREADS = 256;

inline unsigned blocks_for(size_t threads) {
    return unsigned((threads + THREADS - 1) / THREADS);
}

inline __device__ size_t thread_index() {
    return size_t(blockIdx.x) * THREADS + threadIdx.x;
}

// Both call `use` with a value of the format's type.
#pragma nv_exec_check_disable
template <class Use> __host__ __device__ void with_float(int format, Use use) {
    if (format == TCFFT_FP16)
        use(__half());
    else if (format == TCFFT_BF16)
        use(__nv_bfloat16());
    else if (format == TCFFT_FP32)
        use(float());
    else
        use(double());
}

#pragma nv_exec_check_disable
template <class Use> __host__ __device__ void with_number(int format, Use use) {
    if (format == TCFFT_INT8 || format == TCFFT_INT4) // the latter's two parts as one number
        use(int8_t());
    else if (format == TCFFT_UINT8)
        use(uint8_t());
    else if (format == TCFFT_INT16)
        use(int16_t());
    else
        with_float(format, use);
}
#endif

#endif

// What the fused kernels share. Element i of a thread is value threadIdx.x + i × stride of its FFT,
// and threadIdx.y picks the FFT. In FP16 a number is a __half2, whose two lanes are two FFTs.
#ifndef BENCH_CUFFTDX_BLOCK_FFT_CUH
#define BENCH_CUFFTDX_BLOCK_FFT_CUH

#include <algorithm>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cufftdx.hpp>
#include <type_traits>

#include "bench/cufftdx/fused.h"

template <class Real> constexpr unsigned LANES = std::is_same_v<Real, __half2> ? 2 : 1;
template <class Real> using lane_of = std::conditional_t<LANES<Real> == 2, __half, float>;

template <class Real, unsigned N>
using sized_fft = decltype(cufftdx::Size<N>() + cufftdx::Precision<lane_of<Real>>() +
                           cufftdx::SM<10 * FUSED_ARCH>());

template <class Real, unsigned N, cufftdx::fft_direction DIRECTION>
using complex_fft = decltype(sized_fft<Real, N>() + cufftdx::Type<cufftdx::fft_type::c2c>() +
                             cufftdx::Direction<DIRECTION>() + cufftdx::Block());

// With the elements a thread and the FFTs a block that cuFFTDx suggests for `Like`.
template <class Fft, class Like = Fft>
using as_suggested = decltype(Fft() + cufftdx::ElementsPerThread<Like::elements_per_thread>() +
                              cufftdx::FFTsPerBlock<Like::suggested_ffts_per_block>());

extern __shared__ uint4 exchange[];

// Which row of threads this is, of the whole grid.
inline __device__ unsigned slot_index() {
    return blockIdx.x * blockDim.y + threadIdx.y;
}

// With one lane, it is `first`.
template <class Real, class Number> __device__ Real from_lanes(Number first, Number last) {
    if constexpr (LANES<Real> == 1)
        return float(first);
    else if constexpr (std::is_same_v<Number, __half>)
        return __halves2half2(first, last);
    else
        return __floats2half2_rn(float(first), float(last));
}

template <class Real, class Number> __device__ Real in_all_lanes(Number number) {
    return from_lanes<Real>(number, number);
}

template <class Real> __device__ lane_of<Real> in_lane(Real number, unsigned lane) {
    if constexpr (LANES<Real> == 1)
        return number;
    else
        return lane ? __high2half(number) : __low2half(number);
}

// In FP32, where it cannot overflow.
template <class Real> __device__ float add_power(float sum, Real re, Real im, unsigned lane) {
    float x = in_lane(re, lane), y = in_lane(im, lane);
    return sum + x * x + y * y;
}

inline __host__ __device__ unsigned divide_up(unsigned count, unsigned each) {
    return (count + each - 1) / each;
}

// The last block may have more slots than were asked for.
template <class Fft, class... Arguments>
cudaError_t launch(void (*kernel)(Arguments...), unsigned slots, unsigned shared_bytes,
                   Arguments... arguments) {
    constexpr dim3 threads = Fft::block_dim;
    shared_bytes = std::max(shared_bytes, +Fft::shared_memory_size);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    kernel<<<divide_up(slots, threads.y), threads, shared_bytes>>>(arguments...);
    return cudaGetLastError();
}

// Calls `use` with `n` as a constant, if it is one of LENGTHS.
template <unsigned... LENGTHS, class Use> cudaError_t with_length(unsigned n, Use use) {
    cudaError_t result = cudaErrorNotSupported;
    ((result = n == LENGTHS ? use(std::integral_constant<unsigned, LENGTHS>()) : result), ...);
    return result;
}

#endif

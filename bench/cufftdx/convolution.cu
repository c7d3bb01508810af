// Convolution: one kernel for the taps' spectra, and one for forward, product and inverse. A causal
// one pads to 2n, and takes cuFFTDx's folded real transforms, which hold two samples to an element.
// So a row is pairs of numbers either way.
#include "bench/cufft/elements.cuh"
#include "bench/cufftdx/block_fft.cuh"

namespace {

using cufftdx::fft_direction;

template <class Number> __device__ pair<Number> load_pair(const pair<Number> *from) {
    return reinterpret<pair<Number>>(__ldg((const word<sizeof *from> *)from));
}

template <class Number> __device__ void store_pair(pair<Number> *to, pair<Number> value) {
    *(word<sizeof value> *)to = reinterpret<word<sizeof value>>(value);
}

template <class Real, unsigned N, cufftdx::fft_type TYPE>
using real_fft = decltype(sized_fft<Real, N>() + cufftdx::Type<TYPE>() +
                          cufftdx::RealFFTOptions<cufftdx::complex_layout::natural,
                                                  cufftdx::real_mode::folded>() +
                          cufftdx::Block());

template <class Real, unsigned N> struct circular {
    static constexpr unsigned PAIRS = N;
    using Forward = as_suggested<complex_fft<Real, N, fft_direction::forward>>;
    using Inverse = as_suggested<complex_fft<Real, N, fft_direction::inverse>, Forward>;
};

template <class Real, unsigned N> struct causal {
    static constexpr unsigned PAIRS = N / 2;
    using Forward = as_suggested<real_fft<Real, 2 * N, cufftdx::fft_type::r2c>>;
    using Inverse = as_suggested<real_fft<Real, 2 * N, cufftdx::fft_type::c2r>, Forward>;
};

__device__ float tap_at(const fused_job &job, size_t index) {
    return job.tap_format == TCFFT_FP16   ? float(((const __half *)job.taps)[index])
           : job.tap_format == TCFFT_BF16 ? float(((const __nv_bfloat16 *)job.taps)[index])
                                          : ((const float *)job.taps)[index];
}

// Always in FP32, since it is a small share of the work.
template <class Method>
__global__ void __launch_bounds__(Method::Forward::max_threads_per_block)
    transform_taps(fused_job job, float gain) {
    using Fft = typename Method::Forward;
    unsigned channel = slot_index(), numbers = job.tap_numbers;
    size_t first = size_t(min(channel, job.channels - 1)) * numbers;
    typename Fft::value_type values[Fft::storage_size] = {};
#pragma unroll
    for (unsigned i = 0; i < Method::PAIRS / Fft::stride; i++) {
        unsigned at = 2 * (threadIdx.x + i * Fft::stride);
        values[i].x = at < numbers ? gain * tap_at(job, first + at) : 0;
        values[i].y = at + 1 < numbers ? gain * tap_at(job, first + at + 1) : 0;
    }
    Fft().execute(values, exchange);
#pragma unroll
    for (unsigned i = 0; i < Fft::output_ept; i++) {
        unsigned k = threadIdx.x + i * Fft::stride;
        size_t at = size_t(channel) * Fft::output_length + k;
        if (k >= Fft::output_length || channel >= job.channels)
            continue;
        if (job.arithmetic == TCFFT_FP16)
            ((pair<__half> *)job.responses)[at] = {__half(values[i].x), __half(values[i].y)};
        else
            ((pair<float> *)job.responses)[at] = {values[i].x, values[i].y};
    }
}

// A slot's lanes are rows of one channel, and so are its neighbours', which share the response.
template <class Method, class Number>
__global__ void __launch_bounds__(Method::Forward::max_threads_per_block)
    convolve(fused_job job, float gain) {
    using Fft = typename Method::Forward;
    using Value = typename Fft::value_type;
    using Real = typename Value::value_type;
    constexpr unsigned ELEMENTS = Method::PAIRS / Fft::stride, LAST = LANES<Real> - 1;
    static_assert(ELEMENTS * Fft::stride == Method::PAIRS &&
                  Method::Inverse::stride == Fft::stride &&
                  Method::Inverse::storage_size <= Fft::storage_size);
    unsigned groups = divide_up(job.items, LANES<Real>), item = slot_index() % groups * LANES<Real>;
    unsigned channel = min(slot_index() / groups, job.channels - 1);
    size_t rows[LANES<Real>];
    for (unsigned lane = 0; lane <= LAST; lane++)
        rows[lane] =
            (size_t(min(item + lane, job.items - 1)) * job.channels + channel) * Method::PAIRS +
            threadIdx.x;

    Value values[Fft::storage_size] = {};
    const auto *in = (const pair<Number> *)job.in;
#pragma unroll
    for (unsigned i = 0; i < ELEMENTS; i++) {
        pair<Number> a = load_pair(in + rows[0] + i * Fft::stride);
        pair<Number> b = load_pair(in + rows[LAST] + i * Fft::stride);
        values[i] = Value(from_lanes<Real>(a.re, b.re), from_lanes<Real>(a.im, b.im));
    }
    Fft().execute(values, exchange);

    const auto *response =
        (const pair<lane_of<Real>> *)job.responses + size_t(channel) * Fft::output_length;
#pragma unroll
    for (unsigned i = 0; i < Fft::output_ept; i++) {
        unsigned k = threadIdx.x + i * Fft::stride;
        bool all_have_one = (i + 1) * Fft::stride <= Fft::output_length;
        auto h = load_pair(response + (all_have_one ? k : Fft::output_length - 1));
        Real re = in_all_lanes<Real>(h.re), im = in_all_lanes<Real>(h.im);
        values[i] = Value(values[i].x * re - values[i].y * im, values[i].x * im + values[i].y * re);
    }
    __syncthreads();
    typename Method::Inverse().execute(values, exchange);

    if (slot_index() / groups >= job.channels)
        return;
    Real factor = in_all_lanes<Real>(gain);
#pragma unroll
    for (unsigned i = 0; i < ELEMENTS; i++)
        for (unsigned lane = 0; lane <= LAST; lane++)
            if (item + lane < job.items)
                store_pair((pair<Number> *)job.out + rows[lane] + i * Fft::stride,
                           {Number(in_lane(values[i].x * factor, lane)),
                            Number(in_lane(values[i].y * factor, lane))});
}

// The division by the FFT's length comes in two steps, or FP16 responses would be subnormal.
template <template <class, unsigned> class Method, class Real, class Number>
cudaError_t run(const fused_job &job) {
    return with_length<1024, 2048, 4096, 8192, 16384>(job.n, [&](auto n) {
        using Taps = Method<float, n.value>;
        using Rows = Method<Real, n.value>;
        constexpr float LATER = 1.F / 64;
        cudaError_t result = launch<typename Taps::Forward>(
            transform_taps<Taps>, job.channels, 0, job,
            job.scale / (LATER * cufftdx::size_of_v<typename Taps::Forward>));
        return result != cudaSuccess
                   ? result
                   : launch<typename Rows::Forward>(
                         convolve<Rows, Number>, job.channels * divide_up(job.items, LANES<Real>),
                         Rows::Inverse::shared_memory_size, job, LATER);
    });
}

template <template <class, unsigned> class Method> cudaError_t run_on_fp16(const fused_job &job) {
    return job.format != TCFFT_FP16       ? cudaErrorNotSupported
           : job.arithmetic == TCFFT_FP16 ? run<Method, __half2, __half>(job)
                                          : run<Method, float, __half>(job);
}

} // namespace

cudaError_t fused_circular(const fused_job *job) {
    return run_on_fp16<circular>(*job);
}

// FP16 arithmetic lacks BF16's range.
cudaError_t fused_causal(const fused_job *job) {
    return job->format == TCFFT_BF16 && job->arithmetic == TCFFT_FP32
               ? run<causal, float, __nv_bfloat16>(*job)
               : run_on_fp16<causal>(*job);
}

// Summed power of int8 frames. A slot sums a run of frames in registers, and adds that to the
// output.
#include "bench/cufftdx/block_fft.cuh"

namespace {

constexpr unsigned RUN = 32; // frames

// Byte `part` of each lane's sample.
template <class Real> __device__ Real from_bytes(unsigned first, unsigned last, unsigned part) {
    if constexpr (LANES<Real> == 1) {
        return float(int8_t(first >> 8 * part));
    } else {
        // With 0x64 above it, a byte b is the FP16 number 1024 + b. That beats a conversion.
        unsigned both = __byte_perm(first, last, 0x5410) ^ 0x80808080;
        unsigned bits = __byte_perm(both, 0x64646464, part ? 0x4341 : 0x4240);
        __half2 biased;
        memcpy(&biased, &bits, sizeof biased);
        return biased - in_all_lanes<Real>(1024.F + 128);
    }
}

template <class Fft>
__global__ void __launch_bounds__(Fft::max_threads_per_block) spectrometer(fused_job job) {
    using Value = typename Fft::value_type;
    using Real = typename Value::value_type;
    constexpr unsigned N = cufftdx::size_of_v<Fft>, ELEMENTS = Fft::elements_per_thread;
    static_assert(ELEMENTS * Fft::stride == N);
    unsigned runs = divide_up(job.frames, RUN), item = slot_index() / runs;
    int first_frame = slot_index() % runs * RUN;
    const uint16_t *signal =
        (const uint16_t *)job.in + size_t(min(item, job.items - 1)) * job.samples + threadIdx.x;
    auto weight_at = [&](unsigned i) {
        return in_all_lanes<Real>((job.window + threadIdx.x)[i * Fft::stride] * job.scale);
    };
    // A larger block has no registers for the window.
    constexpr bool KEEPS_WINDOW = Fft::max_threads_per_block <= 256;
    Real weights[ELEMENTS];
    float sums[ELEMENTS] = {};
#pragma unroll
    for (unsigned i = 0; i < ELEMENTS; i++)
        weights[i] = weight_at(i);

        // Every slot takes every turn, since the FFT has barriers.
#pragma unroll 1
    for (unsigned turn = 0; turn < RUN; turn += LANES<Real>) {
        int frame = first_frame + turn;
        const uint16_t *first = signal + min(frame, job.frames - 1) * job.hop;
        const uint16_t *last = signal + min(frame + int(LANES<Real>) - 1, job.frames - 1) * job.hop;
        Value values[Fft::storage_size];
#pragma unroll
        for (unsigned i = 0; i < ELEMENTS; i++) {
            unsigned a = first[i * Fft::stride], b = last[i * Fft::stride];
            Real weight = KEEPS_WINDOW ? weights[i] : weight_at(i);
            values[i].x = weight * from_bytes<Real>(a, b, 0);
            values[i].y = weight * from_bytes<Real>(a, b, 1);
        }
        __syncthreads();
        Fft().execute(values, exchange);
#pragma unroll
        for (int lane = 0; lane < int(LANES<Real>); lane++)
            if (frame + lane < job.frames)
#pragma unroll
                for (unsigned i = 0; i < ELEMENTS; i++)
                    sums[i] = add_power(sums[i], values[i].x, values[i].y, lane);
    }
    if (item >= job.items)
        return;
    unsigned shifted = threadIdx.x + (job.shifts ? N / 2 : 0);
#pragma unroll
    for (unsigned i = 0; i < ELEMENTS; i++)
        atomicAdd((float *)job.out + size_t(item) * N + (shifted + i * Fft::stride) % N, sums[i]);
}

template <class Real> cudaError_t run(const fused_job &job) {
    return with_length<512, 1024, 2048, 4096, 8192, 16384>(job.n, [&](auto n) {
        using Fft = as_suggested<complex_fft<Real, n.value, cufftdx::fft_direction::forward>>;
        cudaMemsetAsync(job.out, 0, size_t(job.items) * n * sizeof(float));
        return launch<Fft>(spectrometer<Fft>, job.items * divide_up(job.frames, RUN), 0, job);
    });
}

} // namespace

cudaError_t fused_spectrometer(const fused_job *job) {
    return job->format != TCFFT_INT8       ? cudaErrorNotSupported
           : job->arithmetic == TCFFT_FP16 ? run<__half2>(*job)
                                           : run<float>(*job);
}

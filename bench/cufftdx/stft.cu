// The power of an STFT. Two real frames are the parts of one complex FFT, which takes fewer trips
// through shared memory than cuFFTDx's real transform of each.
#include "bench/cufftdx/block_fft.cuh"

namespace {

template <class Sample>
__device__ Sample sample_at(const fused_job &job, const Sample *signal, int at) {
    if (job.reflects)
        at = at < 0 ? -at : at >= job.samples ? 2 * (job.samples - 1) - at : at;
    return at >= 0 && at < job.samples ? signal[at] : Sample(0.F);
}

// Lane l has frame 2l as its real part, and frame 2l + 1 as its imaginary part.
template <class Fft, class Read>
__device__ void load_frames(const fused_job &job, typename Fft::value_type *values, Read read) {
    using Real = typename Fft::value_type::value_type;
    int last_lane = 2 * (LANES<Real> - 1) * job.hop;
#pragma unroll
    for (unsigned i = 0; i < Fft::elements_per_thread; i++) {
        int at = i * Fft::stride;
        // Telling the two frames apart doubles them.
        Real weight = in_all_lanes<Real>((job.window + threadIdx.x)[at] * (job.scale / 2));
        values[i].x = weight * from_lanes<Real>(read(0, at), read(last_lane, at));
        values[i].y = weight * from_lanes<Real>(read(job.hop, at), read(last_lane + job.hop, at));
    }
}

template <class Fft, class Sample>
__global__ void __launch_bounds__(Fft::max_threads_per_block) stft_power(fused_job job) {
    using Value = typename Fft::value_type;
    using Real = typename Value::value_type;
    constexpr int N = cufftdx::size_of_v<Fft>, BINS = N / 2 + 1, FRAMES = 2 * LANES<Real>;
    static_assert(Fft::elements_per_thread * Fft::stride == N);
    unsigned groups = divide_up(job.frames, FRAMES), item = slot_index() / groups;
    int frame = slot_index() % groups * FRAMES, start = job.first + frame * job.hop;
    int own_frames = item < job.items ? job.frames - frame : 0;
    const Sample *signal = (const Sample *)job.in + size_t(min(item, job.items - 1)) * job.samples;
    int own = start + int(threadIdx.x);

    Value values[Fft::storage_size];
    if (start >= 0 && start + (FRAMES - 1) * job.hop + N <= job.samples)
        load_frames<Fft>(job, values, [&](int hops, int at) { return (signal + own + hops)[at]; });
    else
        load_frames<Fft>(job, values,
                         [&](int hops, int at) { return sample_at(job, signal, own + hops + at); });
    Fft().execute(values, exchange);

    Value *mirrored = (Value *)exchange + threadIdx.y * BINS;
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < Fft::elements_per_thread; i++)
        if (unsigned k = threadIdx.x + i * Fft::stride; (i + 1) * Fft::stride > N / 2 && k >= N / 2)
            mirrored[N - k] = values[i];
    __syncthreads();
    float *power = (float *)job.out + (size_t(item) * job.frames + frame) * BINS + threadIdx.x;
#pragma unroll
    for (unsigned i = 0; i * Fft::stride < BINS; i++) {
        unsigned at = i * Fft::stride, k = threadIdx.x + at;
        if (k >= BINS)
            break;
        Value z = values[i], w = k ? mirrored[k] : z;
#pragma unroll
        for (int f = 0; f < FRAMES; f++)
            if (f < own_frames)
                power[f * BINS + at] = f % 2 ? add_power(0, z.x - w.x, z.y + w.y, f / 2)
                                             : add_power(0, z.x + w.x, z.y - w.y, f / 2);
    }
}

template <class Real, class Sample> cudaError_t run(const fused_job &job) {
    // At 800 and 960, cuFFTDx would take Bluestein's algorithm.
    return with_length<256, 320, 400, 512, 1024, 2048>(job.n, [&](auto n) {
        using Fft = as_suggested<complex_fft<Real, n.value, cufftdx::fft_direction::forward>>;
        return launch<Fft>(stft_power<Fft, Sample>,
                           job.items * divide_up(job.frames, 2 * LANES<Real>),
                           Fft::ffts_per_block * (n / 2 + 1) * 2 * sizeof(lane_of<Real>), job);
    });
}

template <class Sample> cudaError_t run_on(const fused_job &job) {
    return job.arithmetic == TCFFT_FP16 ? run<__half2, Sample>(job) : run<float, Sample>(job);
}

} // namespace

cudaError_t fused_stft_power(const fused_job *job) {
    return job->format == TCFFT_FP16   ? run_on<__half>(*job)
           : job->format == TCFFT_FP32 ? run_on<float>(*job)
                                       : cudaErrorNotSupported;
}

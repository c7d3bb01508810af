// The glue kernels that combine values. move.cu has the one that moves them.
#include "bench/cufft/elements.cuh"

namespace {

// A thread has one value of the target, and every gridDim.y-th run of frames.
template <class Source> __global__ void sum_power(const __grid_constant__ glue work, size_t all) {
    if (thread_index() >= all)
        return;
    constexpr unsigned RUN = 2 * IN_FLIGHT;
    int last = work.count - 1;
    const glue_axis &frames = work.axes[last - 1];
    unsigned flat = thread_index(), length = work.axes[last].length;
    place at = locate(work, 0, last - 2, flat / length) + locate(work, last, last, flat % length);
    real_for<Source> sum = 0;
    for (unsigned first = blockIdx.y * RUN; first < frames.length; first += gridDim.y * RUN) {
        word<sizeof(pair<Source>)> raw[RUN];
        const auto *from = (const word<sizeof(pair<Source>)> *)work.from.data + at.from;
#pragma unroll
        for (unsigned k = 0; k < RUN; k++)
            raw[k] = first + k < frames.length ? from[(first + k) * frames.from]
                                               : word<sizeof(pair<Source>)>();
#pragma unroll
        for (auto bits : raw) {
            auto value = widen<real_for<Source>>(reinterpret<pair<Source>>(bits));
            sum += value.re * value.re + value.im * value.im;
        }
    }
    real_for<Source> factor = at.factor * work.scale;
    atomicAdd((real_for<Source> *)work.to.data + at.to, sum * factor * factor);
    if (work.overflow_flag && !isfinite(sum))
        *work.overflow_flag = 1;
}

// A thread has the same phase of IN_FLIGHT hops in a row. Frame f's value i falls on time
// f × hop + i, so one value of the window serves all of them.
template <class Source>
__global__ void overlap_add(const __grid_constant__ glue work, unsigned runs, size_t all) {
    using Real = real_for<Source>;
    if (thread_index() >= all)
        return;
    int last = work.count - 1;
    const glue_axis &frames = work.axes[last - 1];
    unsigned hop = frames.time, phase = unsigned(thread_index()) % hop;
    unsigned run = unsigned(thread_index()) / hop, first_hop = run % runs * IN_FLIGHT;
    place signal = locate(work, 0, last - 2, run / runs);
    pair<Real> sums[IN_FLIGHT] = {};
    Real weights[IN_FLIGHT] = {};
    for (unsigned i = phase, frame = first_hop; i < work.axes[last].length; i += hop, frame--) {
        place at = signal + locate(work, last, last, i);
        word<sizeof(pair<Source>)> raw[IN_FLIGHT];
        load_all<Source>(work.from, raw, [&](unsigned k) {
            return at.from + min(frame + k, frames.length - 1) * frames.from;
        });
#pragma unroll
        for (unsigned k = 0; k < IN_FLIGHT; k++) {
            Real factor = frame + k < frames.length ? at.factor : 0;
            pair<Real> term = widen<Real>(reinterpret<pair<Source>>(raw[k]));
            sums[k] = {sums[k].re + term.re * factor, sums[k].im + term.im * factor};
            weights[k] += factor * factor;
        }
    }
    with_float(work.to.format, [&](auto zero) {
#pragma unroll
        for (unsigned k = 0; k < IN_FLIGHT; k++) {
            unsigned sample = (first_hop + k) * hop + phase + work.first;
            Real gain = Real(work.scale) / (work.divides && weights[k] != 0 ? weights[k] : 1);
            if (sample < work.samples)
                store<decltype(zero)>(work, signal.to + sample * work.sample_stride,
                                      pair<Real>{sums[k].re * gain, sums[k].im * gain});
        }
    });
}

template <class Number> __global__ void multiply(const __grid_constant__ glue work, unsigned all) {
    using Real = real_for<Number>;
    auto *data = (pair<Number> *)work.to.data;
    unsigned first = blockIdx.x * TILE + threadIdx.x, bins = work.axes[3].length;
    unsigned channels = work.axes[1].length, channel_values = work.axes[2].length * bins;
    pair<Number> values[IN_FLIGHT], gains[IN_FLIGHT];
#pragma unroll
    for (unsigned i = 0; i < IN_FLIGHT; i++) {
        unsigned index = min(first + i * THREADS, all - 1);
        unsigned channel = channels > 1 ? index / channel_values % channels : 0;
        values[i] = data[index];
        gains[i] = ((const pair<Number> *)work.response)[channel * bins + index % bins];
    }
    Real scale = work.scale, imaginary_scale = work.conjugates ? -scale : scale;
#pragma unroll
    for (unsigned i = 0; i < IN_FLIGHT; i++) {
        pair<Real> x = widen<Real>(values[i]), h = widen<Real>(gains[i]);
        h = {h.re * scale, h.im * imaginary_scale};
        if (first + i * THREADS < all)
            data[first + i * THREADS] = {Number(x.re * h.re - x.im * h.im),
                                         Number(x.re * h.im + x.im * h.re)};
    }
}

} // namespace

cudaError_t glue_sum_power(const glue *work) {
    size_t all = values_in(*work, work->count - 2) * work->axes[work->count - 1].length;
    // Few sums would leave the GPU idle, so several threads share each.
    size_t shares = std::min<size_t>((1 << 21) / all, work->axes[work->count - 2].length / 32);
    dim3 grid(blocks_for(all), std::clamp<size_t>(shares, 1, 1 << 15));
    with_float(work->from.format,
               [&](auto source) { sum_power<decltype(source)><<<grid, THREADS>>>(*work, all); });
    return cudaGetLastError();
}

cudaError_t glue_overlap_add(const glue *work) {
    size_t hop = work->axes[work->count - 2].time, span = hop * IN_FLIGHT;
    size_t runs = (work->samples - work->first + span - 1) / span;
    size_t all = values_in(*work, work->count - 2) * runs * hop;
    with_float(work->from.format, [&](auto source) {
        overlap_add<decltype(source)><<<blocks_for(all), THREADS>>>(*work, runs, all);
    });
    return cudaGetLastError();
}

cudaError_t glue_multiply(const glue *work) {
    size_t all = values_in(*work, work->count);
    with_float(work->to.format, [&](auto zero) {
        multiply<decltype(zero)><<<unsigned((all + TILE - 1) / TILE), THREADS>>>(*work, all);
    });
    return cudaGetLastError();
}

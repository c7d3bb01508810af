// How the glue kernels find, load and store an element.
#ifndef BENCH_CUFFT_ELEMENTS_CUH
#define BENCH_CUFFT_ELEMENTS_CUH

#include <algorithm>
#include <type_traits>

#include "bench/cufft/glue.h"

constexpr unsigned IN_FLIGHT = 8; // loads that a thread starts before it uses the first
constexpr unsigned TILE = IN_FLIGHT * THREADS;
constexpr unsigned NOWHERE = ~0U;

template <class Number> struct alignas(2 * sizeof(Number)) pair { Number re, im; };
template <class Number>
using real_for = std::conditional_t<std::is_same_v<Number, double>, double, float>;

// Through a built-in type, or nvcc splits the access, or unpacks it before the next load starts.
template <unsigned BYTES>
using word = std::conditional_t<
    BYTES == 16, uint4,
    std::conditional_t<BYTES == 8, uint2,
                       std::conditional_t<BYTES == 4, unsigned, unsigned short>>>;

template <class To, class From> __device__ To reinterpret(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// What some of the axes add to an element's two positions, its time and its factor.
struct alignas(16) place {
    unsigned from, to;
    int time;
    float factor;
};

inline __device__ place locate(const glue &work, int slowest, int fastest, unsigned flat) {
    place at = {0, 0, 0, 1};
    for (int number = fastest; number >= slowest; number--) {
        const glue_axis &axis = work.axes[number];
        unsigned rest = number == slowest ? 0 : flat / axis.length;
        unsigned i = flat - rest * axis.length;
        unsigned j = i + axis.shift - (i + axis.shift >= axis.period ? axis.period : 0);
        unsigned own = work.loads ? j : i;
        at = {at.from + j * axis.from, at.to + i * axis.to, at.time + int(own) * axis.time,
              axis.doubles && j && 2 * j < axis.period ? 2 * at.factor : at.factor};
        if (axis.present && j >= axis.present)
            at.factor = 0;
        else if (axis.window)
            at.factor *= axis.window[own];
        flat = rest;
    }
    return at;
}

inline __device__ place operator+(place a, place b) {
    return {a.from + b.from, a.to + b.to, a.time + b.time, a.factor * b.factor};
}

inline __device__ place apply_edge(const glue &work, place at) {
    if (work.edge == NO_SIGNAL || unsigned(at.time) < work.samples)
        return at;
    if (work.edge != LOAD_MIRROR)
        return {0, work.edge == STORE_NOTHING ? NOWHERE : at.to, 0, 0};
    at.from += 2 * ((at.time < 0 ? 0 : work.samples - 1) - at.time) * work.sample_stride;
    return at;
}

template <class Number> __device__ pair<Number> load(const glue_array &from, unsigned index) {
    if (from.interleaved)
        return ((const pair<Number> *)from.data)[index];
    const Number *real = (const Number *)from.data + index;
    return {*real, from.plane ? real[from.plane] : Number()};
}

// The branch is outside the loops, so that every load starts before the first is used.
template <class Number, class Raw, class Index>
__device__ void load_all(const glue_array &from, Raw (&raw)[IN_FLIGHT], Index index) {
    if (from.interleaved) {
#pragma unroll
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            raw[i] = ((const Raw *)from.data)[index(i)];
    } else {
#pragma unroll
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            raw[i] = reinterpret<Raw>(load<Number>({from.data, 0, false, from.plane}, index(i)));
    }
}

template <class Real, class Number> __device__ pair<Real> widen(pair<Number> value) {
    return {Real(real_for<Number>(value.re)), Real(real_for<Number>(value.im))};
}

template <class Real>
__device__ pair<Real> finish(const glue &work, pair<Real> value, Real factor) {
    value = {value.re * factor, value.im * factor};
    return work.power ? pair<Real>{value.re * value.re + value.im * value.im, 0} : value;
}

template <class Number, class Real>
__device__ void store(const glue &work, unsigned index, pair<Real> value) {
    pair<Number> rounded = {Number(value.re), Number(value.im)};
    if (work.overflow_flag && !(isfinite(float(rounded.re)) && isfinite(float(rounded.im))))
        *work.overflow_flag = 1;
    if (!work.to.data)
        return;
    if (work.to.interleaved) {
        ((pair<Number> *)work.to.data)[index] = rounded;
        return;
    }
    Number *real = (Number *)work.to.data + index;
    *real = rounded.re;
    if (work.to.plane)
        real[work.to.plane] = rounded.im;
}

inline size_t values_in(const glue &work, int axes) {
    size_t values = 1;
    for (int axis = 0; axis < axes; axis++)
        values *= work.axes[axis].length;
    return values;
}

#endif

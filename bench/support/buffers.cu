#include "bench/support/buffers.h"

#include <type_traits>

namespace {

constexpr unsigned SUM_BLOCKS = 2048;

__device__ double sums[3]; // of the squared differences, of the squares, and the count

// MurmurHash3's finaliser: any value can be drawn without those before it.
__device__ uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 33) * 0xff51afd7ed558ccdULL;
    bits = (bits ^ bits >> 33) * 0xc4ceb9fe1a85ec53ULL;
    return bits ^ bits >> 33;
}

__device__ void store_noise(void *to, int format, size_t index, double value) {
    with_number(format, [&](auto zero) {
        using Number = decltype(zero);
        if constexpr (std::is_integral_v<Number>)
            value = floor(ldexp(value + std::is_unsigned_v<Number>, 8 * sizeof zero - 1));
        ((Number *)to)[index] = Number(value);
    });
}

// In the DC and Nyquist bins, X[-k] = conj(X[k]) over the slower axes.
__global__ void noise(void *to, const __grid_constant__ noise_layout layout, size_t values) {
    size_t own = thread_index(), rest = own, position = 0, mirror = 0, weight = 1;
    if (own >= values)
        return;
    for (int axis = layout.count - 1, from_last = 0; axis >= 0; axis--, from_last++) {
        size_t length = layout.length[axis], index = rest % length;
        position += index * layout.stride[axis];
        mirror += weight * (from_last && from_last < layout.rank && index ? length - index : index);
        weight *= length;
        rest /= length;
    }
    size_t bin = own % layout.length[layout.count - 1];
    bool is_edge = layout.rank && (bin == 0 || 2 * bin == layout.row);
    uint64_t bits = scramble(scramble((is_edge ? min(own, mirror) : own) + 1) + layout.seed);
    double level = is_edge && layout.empties_edges ? 0 : 0x1p-31;
    int sign = is_edge ? (own < mirror) - (own > mirror) : 1;
    store_noise(to, layout.format, position, level * int32_t(bits));
    if (layout.imaginary)
        store_noise(to, layout.format, position + layout.imaginary,
                    level * sign * int32_t(bits >> 32));
}

__global__ void copy_groups(uint4 *to, const uint4 *from, size_t groups) {
    size_t i = thread_index();
    if (i < groups)
        to[i] = from[i];
}

__global__ void compare(const void *result, int format, const double *exact, size_t extent,
                        double gain, bool is_power) {
    double own[3] = {};
    for (size_t i = thread_index(); i < extent; i += size_t(SUM_BLOCKS) * THREADS) {
        if (isnan(exact[i]))
            continue;
        double got;
        with_float(format, [&](auto zero) { got = float(((const decltype(zero) *)result)[i]); });
        double want = gain * (is_power ? sqrt(exact[i]) : exact[i]);
        double miss = (is_power ? sqrt(got) : got) - want;
        own[0] += miss * miss;
        own[1] += want * want;
        own[2]++;
    }
    for (int i = 0; i < 3; i++) {
        for (int distance = 16; distance > 0; distance /= 2)
            own[i] += __shfl_down_sync(~0U, own[i], distance);
        if (threadIdx.x % 32 == 0)
            atomicAdd(&sums[i], own[i]);
    }
}

} // namespace

cudaError_t buffer_noise(void *to, const noise_layout *layout) {
    size_t values = 1;
    for (int axis = 0; axis < layout->count; axis++)
        values *= layout->length[axis];
    noise<<<blocks_for(values), THREADS>>>(to, *layout, values);
    return cudaGetLastError();
}

cudaError_t buffer_copy(void *to, const void *from, size_t bytes) {
    size_t groups = bytes / sizeof(uint4);
    copy_groups<<<blocks_for(groups + !groups), THREADS>>>((uint4 *)to, (const uint4 *)from,
                                                           groups);
    return cudaGetLastError();
}

cudaError_t buffer_error(const void *result, int format, const double *exact, size_t extent,
                         size_t numbers, double gain, bool is_power, double *error) {
    double total[3] = {};
    cudaError_t status = cudaMemcpyToSymbol(sums, total, sizeof total);
    if (status != cudaSuccess)
        return status;
    compare<<<SUM_BLOCKS, THREADS>>>(result, format, exact, extent, gain, is_power);
    status = cudaGetLastError();
    if (status == cudaSuccess)
        status = cudaMemcpyFromSymbol(total, sums, sizeof total);
    *error = total[2] != numbers ? NAN : total[0] == 0 ? 0 : sqrt(total[0] / total[1]);
    return status;
}

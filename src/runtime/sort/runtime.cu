#include "runtime/sort/runtime.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

// The library has its own copy of the runtime, so the error that this clears is not the caller's.
static const char *explain(cudaError_t error) {
    if (error == cudaSuccess)
        return nullptr;
    (void)cudaGetLastError();
    return cudaGetErrorString(error);
}

// Without scratch, these two only set `bytes`.
static cudaError_t sort_pairs(const tc_sort &sort, size_t &bytes, void *stream) {
    return tc_sorting::cub::DeviceRadixSort::SortPairs(
        sort.scratch, bytes, sort.keys, sort.sorted_keys, sort.values, sort.sorted_values,
        sort.count, 0, sort.key_bits, static_cast<cudaStream_t>(stream));
}

static cudaError_t keep_distinct(const tc_sort &sort, size_t &bytes, uint64_t *to, uint32_t *kept,
                                 void *stream) {
    return tc_sorting::cub::DeviceSelect::Unique(sort.scratch, bytes, sort.sorted_keys, to, kept,
                                                 sort.count, static_cast<cudaStream_t>(stream));
}

const char *tc_runtime_scratch_bytes(uint32_t count, size_t *bytes) {
    tc_sort widest = {};
    widest.count = count;
    widest.key_bits = 64;
    size_t to_sort = 0;
    size_t to_select = 0;
    cudaError_t error = sort_pairs(widest, to_sort, nullptr);
    if (error == cudaSuccess)
        error = keep_distinct(widest, to_select, nullptr, nullptr, nullptr);
    *bytes = to_sort > to_select ? to_sort : to_select;
    return explain(error);
}

const char *tc_runtime_sort_pairs(const tc_sort *sort, void *stream) {
    size_t bytes = sort->scratch_bytes;
    return explain(sort_pairs(*sort, bytes, stream));
}

const char *tc_runtime_keep_distinct(const tc_sort *sort, uint64_t *to, uint32_t *kept,
                                     void *stream) {
    size_t bytes = sort->scratch_bytes;
    return explain(keep_distinct(*sort, bytes, to, kept, stream));
}

const char *tc_runtime_read(void *to, const void *from, size_t bytes, void *stream) {
    cudaStream_t queue = static_cast<cudaStream_t>(stream);
    cudaError_t error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, queue);
    return explain(error == cudaSuccess ? cudaStreamSynchronize(queue) : error);
}

// Sorting, as an operation of the device. On a GPU it is CUB's, which needs the C++ and CUDA
// runtimes, so its back ends stand apart in sort/ and only the libraries that sort link them.
#ifndef TC_RUNTIME_SORT_H
#define TC_RUNTIME_SORT_H

#include "runtime/device.h"

// The arrays do not overlap.
typedef struct {
    uint64_t *keys, *sorted_keys;
    uint32_t *values, *sorted_values;
    uint32_t count; // at least 1
    int key_bits;   // at least 1; higher bits are not compared
    void *scratch;
    size_t scratch_bytes;
} tc_sort;

// Enough scratch for either operation on `count` keys of any width.
tc_status tc_sort_scratch_bytes(const tc_device *device, uint32_t count, size_t *bytes);

// These two are asynchronous. The first is stable and ascending, and keeps its input. The second
// copies one of each run of equal `sorted_keys` to `to`, and writes how many there are to `kept`.
tc_status tc_sort_pairs(const tc_device *device, const tc_sort *sort, void *stream);
tc_status tc_sort_keep_distinct(const tc_device *device, const tc_sort *sort, uint64_t *to,
                                uint32_t *kept, void *stream);

// Waits for the stream, and brings a small result such as `kept` to any memory of the host's.
tc_status tc_read_result(const tc_device *device, void *to, const void *from, size_t bytes,
                         void *stream);

#endif

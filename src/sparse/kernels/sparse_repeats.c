// Looks for equal neighbours among sorted keys.
#include "sparse/kernels/common.h"

TC_DEVICE void body(const sparse_repeats_arguments *job) {
    const uint64_t *keys = job->sites.keys;
    uint32_t position = sparse_item() + 1;
    if (position >= job->sites.count)
        return;
    uint64_t before = tc_global_load_long(keys + position - 1);
    if (tc_global_load_long(keys + position) == before)
        tc_global_atomic_max(job->repeat, position);
}

SPARSE_KERNEL(sparse_repeats, sparse_repeats_arguments)

#include "sparse/launch.h"

#include "runtime/code.h"
#include "runtime/sizes.h"

#define KERNEL(name, threads, shared_bytes, arguments_type)       \
    TC_DECLARE_KERNEL(name);                                      \
    const tc_kernel name = {#name, TC_KERNEL_CODE(name), threads, \
                            1,     shared_bytes,         sizeof(arguments_type)}
#define ITEM_KERNEL(name, arguments_type) KERNEL(name, SPARSE_THREADS, 0, arguments_type)
#define SEARCH_KERNEL(name)                                                     \
    KERNEL(name, SPARSE_SEARCH_THREADS,                                         \
           sizeof(uint64_t) * SPARSE_BLOCK_KEYS * (SPARSE_SEARCH_THREADS / 32), \
           sparse_search_arguments)

ITEM_KERNEL(sparse_arrange, sparse_group_arguments);
ITEM_KERNEL(sparse_bounds, sparse_coords_arguments);
ITEM_KERNEL(sparse_classify, sparse_group_arguments);
ITEM_KERNEL(sparse_coarsen, sparse_coarsen_arguments);
ITEM_KERNEL(sparse_count_pairs, sparse_pairs_arguments);
ITEM_KERNEL(sparse_decode, sparse_coords_arguments);
ITEM_KERNEL(sparse_encode, sparse_coords_arguments);
ITEM_KERNEL(sparse_fill, sparse_fill_arguments);
ITEM_KERNEL(sparse_list_pairs, sparse_pairs_arguments);
ITEM_KERNEL(sparse_neighbors, sparse_neighbors_arguments);
ITEM_KERNEL(sparse_repeats, sparse_repeats_arguments);
ITEM_KERNEL(sparse_round, sparse_copy_arguments);
KERNEL(sparse_measure, SPARSE_MEASURE_THREADS, sizeof(uint32_t) * 32, sparse_copy_arguments);
KERNEL(sparse_sum_parts, SPARSE_THREADS, sizeof(float) * 4 * SPARSE_THREADS,
       sparse_gradient_arguments);
KERNEL(sparse_sum_rows, SPARSE_THREADS, sizeof(float) * 8 * SPARSE_THREADS, sparse_rows_arguments);
SEARCH_KERNEL(sparse_search);
SEARCH_KERNEL(sparse_search_near);

tc_status sparse_launch(sparse_queue queue, const tc_kernel *kernel, size_t blocks,
                        const void *arguments) {
    if (blocks == 0)
        return TC_OK;
    if (blocks > INT32_MAX)
        return TC_FAIL(TC_INVALID_SIZE,
                       "kernel %s would need %zu blocks, and the limit is 2^31 - 1", kernel->name,
                       blocks);
    const tc_device *device = &queue.home->device;
    tc_function function;
    TC_TRY(tc_device_load(device, kernel, &function));
    return tc_device_launch(device, &function, (uint32_t)blocks, arguments, queue.stream,
                            queue.is_followed);
}

tc_status sparse_launch_items(sparse_queue queue, const tc_kernel *kernel, size_t items,
                              const void *arguments) {
    return sparse_launch(queue, kernel, tc_ceil_div(items, SPARSE_THREADS), arguments);
}

tc_status sparse_fill_ones(sparse_queue queue, void *memory, size_t bytes) {
    sparse_fill_arguments fill = {memory, bytes / 16};
    return sparse_launch_items(queue, &sparse_fill, fill.count, &fill);
}

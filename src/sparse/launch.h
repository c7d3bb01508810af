// The kernels that are not generated, and how any kernel is loaded and launched.
#ifndef SPARSE_LAUNCH_H
#define SPARSE_LAUNCH_H

#include "sparse/kernels/arguments.h"
#include "sparse/queue.h"

extern const tc_kernel sparse_arrange, sparse_bounds, sparse_classify, sparse_coarsen,
    sparse_count_pairs, sparse_decode, sparse_encode, sparse_list_pairs, sparse_measure,
    sparse_neighbors, sparse_repeats, sparse_round, sparse_search, sparse_search_near,
    sparse_sum_parts, sparse_sum_rows;

// With no blocks, or no items, these do nothing.
tc_status sparse_launch(sparse_queue queue, const tc_kernel *kernel, size_t blocks,
                        const void *arguments);
tc_status sparse_launch_items(sparse_queue queue, const tc_kernel *kernel, size_t items,
                              const void *arguments);

// Sets every bit. The address and the size are multiples of 16.
tc_status sparse_fill_ones(sparse_queue queue, void *memory, size_t bytes);

#endif

// A map's pairs, offset by offset, over which the weights' gradient is summed.
#ifndef SPARSE_PAIRS_H
#define SPARSE_PAIRS_H

#include "sparse/kernels/arguments.h"
#include "sparse/queue.h"

typedef struct {
    sparse_pairs rows;
    uint64_t counts[SPARSE_MAX_OFFSETS];
    void *memory;
} sparse_pair_lists;

size_t sparse_pairs_scratch_bytes(uint32_t offsets);

// From the table that `grouped` was made of. This waits for the queue, and then queues work that
// uses the table and the scratch. The memory is the caller's to release, even if this fails.
tc_status sparse_pairs_list(sparse_queue queue, const sparse_group_arguments *grouped,
                            void *scratch, sparse_pair_lists *lists);

#endif

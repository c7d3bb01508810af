// Shares out a call's work area, and copies there the operands that products cannot read in place.
#ifndef SPARSE_STAGING_H
#define SPARSE_STAGING_H

#include "sparse/array.h"
#include "sparse/queue.h"

typedef struct {
    sparse_copy_arguments job;
    uintptr_t area; // may be 0, when only `bytes` matters
    size_t bytes;
    size_t blocks;
    bool pads; // whether to copy an operand whose only fault is its alignment
} sparse_staging;

// `format` is that of the products.
sparse_staging sparse_staging_in(void *area, sparse_format format, bool pads);

// `bytes` is a multiple of 16.
void *sparse_reserve(sparse_staging *staging, size_t bytes);

// The first two fields of a copy. `gate` may be NULL.
sparse_copy sparse_source(sparse_view view, const sparse_view *gate);

// The view's matrices as one operand. See sparse_copy for the gate and the scaling.
sparse_operand sparse_stage(sparse_staging *staging, sparse_view view, const sparse_view *gate,
                            bool scaled);

// Queues the copies. Another kernel must follow.
tc_status sparse_staging_run(sparse_queue queue, const sparse_staging *staging);

#endif

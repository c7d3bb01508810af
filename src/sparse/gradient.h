// The gradients of the weights and the bias: how their sums are split among blocks, and run.
#ifndef SPARSE_GRADIENT_H
#define SPARSE_GRADIENT_H

#include "sparse/layer.h"

typedef struct {
    sparse_gradient_arguments job;
    const tc_kernel *kernel;
    size_t work_bytes; // for job.sums
} sparse_gradient;

// Either result may be NULL. The job's operands and its sums are left to the caller.
tc_status sparse_gradient_plan(const sparse_layer *layer, float *weights, float *bias,
                               sparse_gradient *gradient);

tc_status sparse_gradient_run(sparse_queue queue, const sparse_gradient *gradient);

#endif

// The gradients of the weights and the bias: how their sums are split among blocks, and run.
#ifndef SPARSE_GRADIENT_H
#define SPARSE_GRADIENT_H

#include "sparse/layer.h"
#include "sparse/staging.h"

typedef struct {
    sparse_gradient_arguments job;
    const tc_kernel *kernel;
    sparse_rows_arguments rows; // has no parts where the weights' serve the bias
} sparse_gradient;

// Reserves room for the sums. Either result may be NULL. `given` is the output's gradient as the
// caller has it, and the job's operands are left to be set.
tc_status sparse_gradient_plan(const sparse_layer *layer, const sparse_copy *given, float *weights,
                               float *bias, sparse_staging *staging, sparse_gradient *gradient);

tc_status sparse_gradient_run(sparse_queue queue, const sparse_gradient *gradient);

#endif

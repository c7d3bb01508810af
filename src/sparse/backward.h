// A layer's backward pass.
#ifndef SPARSE_BACKWARD_H
#define SPARSE_BACKWARD_H

#include "sparse/layer.h"

// Looks at the addresses of the arrays, but does not need them to be valid.
tc_status sparse_backward_work_bytes(const sparse_layer *layer, const tcsparseGradients *gradients,
                                     size_t *bytes);

// Unless `fastest` is NULL, also waits and times the tiles of the input's gradient.
tc_status sparse_backward(const sparse_layer *layer, const tcsparseGradients *gradients,
                          long long *fastest, void *stream);

#endif

// A layer's forward pass.
#ifndef SPARSE_FORWARD_H
#define SPARSE_FORWARD_H

#include "sparse/layer.h"

// Looks at the addresses of the layer's arrays, but does not need them to be valid.
size_t sparse_forward_work_bytes(const sparse_layer *layer);

// Unless `fastest` is NULL, also waits and times the tiles.
tc_status sparse_forward(const sparse_layer *layer, long long *fastest, void *stream);

#endif

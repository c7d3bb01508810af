// A layer, checked against its map.
#ifndef SPARSE_LAYER_H
#define SPARSE_LAYER_H

#include "sparse/array.h"
#include "sparse/map.h"

typedef struct {
    const sparse_map *map;
    tcsparseLayer fields; // with those past the caller's size as zeros
    bool reversed;
    sparse_format format; // of the products
    bool scaled;          // whether operands are scaled to fit it
    sparse_array input, weights, bias, output;
    int64_t offset_step, input_step, output_step; // from one weight to the next
} sparse_layer;

// Checks shapes, but not addresses.
tc_status sparse_layer_from(const sparse_map *map, const tcsparseLayer *given, sparse_layer *layer);

// `owner` and `side` name the field.
tc_status sparse_check_pitch(int pitch, size_t channels, const char *owner, const char *side);

// A matrix for each offset of `way`: [in][out], or [out][in] if `transposed`.
sparse_view sparse_layer_weights(const sparse_layer *layer, const sparse_way *way, bool transposed);

#endif

// Chooses a product's tile, and runs it. Tiles are numbered from 1.
#ifndef SPARSE_PRODUCT_H
#define SPARSE_PRODUCT_H

#include "sparse/array.h"
#include "sparse/kernels/registry.h"
#include "sparse/map.h"

typedef struct {
    sparse_product_arguments job; // all but what depends on the tile
    sparse_format format;         // of the operands
    uint32_t outputs;
    const sparse_tile *tile;
} sparse_product;

// With no bias and no ReLU. `channels` are the input's.
sparse_product sparse_product_of(const sparse_way *way, sparse_format format, sparse_operand input,
                                 sparse_operand weights, size_t channels,
                                 const sparse_array *output);

// Tile 0, or one that cannot take these arrays, gives way to the one that suits the shapes best.
// `owner` is the struct that asked for it.
tc_status sparse_product_choose(const tc_device *device, sparse_product *product, long long tile,
                                const char *owner);

tc_status sparse_product_run(sparse_queue queue, const sparse_product *product);

// Times `run(queue, pass)` with each tile in `product`, which is a part of `pass`.
typedef tc_status sparse_pass(sparse_queue queue, const void *pass);
tc_status sparse_product_tune(sparse_queue queue, sparse_product *product, sparse_pass *run,
                              const void *pass, long long *tile);

#endif

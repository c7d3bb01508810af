// The product and gradient kernels of this build. The generator writes the tables.
#ifndef SPARSE_KERNELS_REGISTRY_H
#define SPARSE_KERNELS_REGISTRY_H

#include "runtime/device.h"

typedef struct {
    tc_kernel code[4];        // for FP16 and BF16, and then both for transposed weights
    int rows, columns, depth; // slots, output channels, and input channels of a step
    bool any_alignment;       // the others read only whole chunks
} sparse_tile;

typedef struct {
    tc_kernel code[2];
    int rows, columns, depth; // input channels, output channels, and pairs of a step
    int blocks;               // that a multiprocessor has registers for
} sparse_gradient_tile;

extern const sparse_tile sparse_tiles[];
extern const sparse_gradient_tile sparse_gradient_tiles[];
extern const int sparse_tile_count, sparse_gradient_tile_count;

#endif

// The product kernels of this build. The generator writes the table.
#ifndef SPARSE_KERNELS_REGISTRY_H
#define SPARSE_KERNELS_REGISTRY_H

#include "runtime/device.h"

typedef struct {
    tc_kernel code;
    int rows, columns, depth; // slots, output channels, and input channels of a step
    bool any_alignment;       // the others read only whole chunks
} sparse_tile;

extern const sparse_tile sparse_tiles[];
extern const int sparse_tile_count;

#endif

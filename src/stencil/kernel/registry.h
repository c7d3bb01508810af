// The stencil kernels. The generator writes the table.
#ifndef STENCIL_KERNEL_REGISTRY_H
#define STENCIL_KERNEL_REGISTRY_H

#include "runtime/device.h"
#include "stencil/kernel/arguments.h"

typedef struct {
    tc_kernel code;
    int tile_vectors, tile_rows;
} stencil_step_kernel;

typedef struct {
    stencil_step_kernel steps[STENCIL_MAX_RADIUS]; // by radius, from 1
    tc_kernel encode, decode;
} stencil_kernel_set;

// FP32's, then FP64's.
extern const stencil_kernel_set stencil_kernels[2];

#endif

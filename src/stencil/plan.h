// A problem on a device: its kernels and its memory.
#ifndef STENCIL_PLAN_H
#define STENCIL_PLAN_H

#include "runtime/pipeline/pipeline.h"
#include "stencil/kernel/registry.h"
#include "stencil/layout.h"

typedef struct {
    stencil_problem problem;
    stencil_layout layout;
    tc_device device;
    const stencil_step_kernel *step_kernel;
    tc_function step, encode, decode;

    // One allocation. The first two rings take turns to hold the current level.
    char *rings, *slots;
    uint32_t *not_finite;
    // One pinned allocation: the flag as each slot last saw it, and each field's packed layers.
    uint32_t *flags_seen;
    char *store;
    tc_staging staging;
} stencil_plan;

// After a failure there is nothing to release.
tc_status stencil_plan_make(const stencil_problem *problem, stencil_plan *plan);
void stencil_plan_release(stencil_plan *plan);

// A field's ring, once `steps` have been taken since the upload.
static inline char *stencil_ring(const stencil_plan *plan, int field, size_t steps) {
    size_t number = field == STENCIL_FACTORS ? 2 : ((size_t)field + steps) % 2;
    return plan->rings + number * plan->layout.ring * plan->layout.plane_bytes;
}

#endif

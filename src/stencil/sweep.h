// One trip of the whole grid over the link, a slab at a time.
//
// Each step trails the one before it by the radius, so it finds all that it reads still in the
// rings: no plane is sent or computed twice. Results leave once the last step has passed them.
#ifndef STENCIL_SWEEP_H
#define STENCIL_SWEEP_H

#include "runtime/pipeline/progress.h"
#include "stencil/plan.h"

typedef struct {
    stencil_plan *plan;
    char *arrays[STENCIL_FIELDS];
    double factor;
    tc_progress progress;
    bool not_finite;
} stencil_call;

// Where the grid is, before or after.
typedef enum { STENCIL_IN_RINGS, STENCIL_IN_ARRAYS, STENCIL_IN_STORE } stencil_home;

typedef struct {
    stencil_call *call;
    stencil_home homes[2]; // by direction
    size_t steps_before;   // taken in the rings already
    size_t steps;
    double done_before, done_after; // for progress
} stencil_sweep;

// A sweep always runs to its end, since the grid is not whole before that.
tc_status stencil_sweep_run(stencil_sweep *sweep);

// Has a chunk bring back the device's flag, and notes it once the chunk is back.
void stencil_watch_flag(const stencil_plan *plan, tc_chunk *chunk);
void stencil_note_flag(stencil_call *call, size_t chunk_index);

#endif

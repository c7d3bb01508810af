// The plans of libtcfft's that do a process's own transforms. Equal problems share one.
#ifndef MP_PLAN_LOCAL_H
#define MP_PLAN_LOCAL_H

#include <stdbool.h>

#include "mp/plan/list.h"
#include "tcfft.h"

typedef struct {
    tcfftProblem problem;
    tcfftHandle plan;
    size_t work_bytes; // which it does not allocate
    bool is_used;
} mp_local;

typedef MP_LIST(mp_local) mp_locals;

// The entry is good until the next call.
tc_status mp_find_local(mp_locals *locals, const tcfftProblem *problem, mp_local **local);
// Destroys the plans that were only tried, or all.
void mp_prune_locals(mp_locals *locals);
void mp_release_locals(mp_locals *locals);

// Takes over the message of a failure.
tc_status mp_local_status(tcfftResult result);

#endif

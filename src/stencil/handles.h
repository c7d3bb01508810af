// The plans behind tcstencilHandle. No handle is issued twice, so a stale one stays invalid.
#ifndef STENCIL_HANDLES_H
#define STENCIL_HANDLES_H

#include "stencil/plan.h"

tc_status stencil_handle_create(const stencil_problem *problem, tcstencilHandle *id);
tc_status stencil_handle_destroy(tcstencilHandle id);
tc_status stencil_handle_layout(tcstencilHandle id, stencil_layout *layout);

// A plan serves one call at a time, and cannot be destroyed meanwhile.
tc_status stencil_handle_take(tcstencilHandle id, stencil_plan **plan);
void stencil_handle_give_back(tcstencilHandle id);

#endif

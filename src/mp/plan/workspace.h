// Places a program's arrays in its workspace, in the order in which its steps take and drop them.
#ifndef MP_PLAN_WORKSPACE_H
#define MP_PLAN_WORKSPACE_H

#include <stddef.h>

enum { MP_MOST_HELD = 12 };

typedef struct {
    size_t offset, bytes;
} mp_span;

// Start it with zeros, and `data_bytes`.
typedef struct {
    size_t data_bytes; // the budget is twice this
    size_t peak;
    mp_span held[MP_MOST_HELD];
} mp_workspace;

// At most one of `parts` parts of the data. It starts where such a part would, so that any other
// fits in its place.
mp_span mp_workspace_take(mp_workspace *workspace, size_t bytes, int parts);
void mp_workspace_drop(mp_workspace *workspace, mp_span span);

// The largest gap within the budget.
size_t mp_workspace_room(const mp_workspace *workspace);
// The offset of bytes that one step uses. They pass the budget if they must.
size_t mp_workspace_borrow(mp_workspace *workspace, size_t bytes);

#endif

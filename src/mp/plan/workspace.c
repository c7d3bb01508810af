#include "mp/plan/workspace.h"

#include <stdint.h>

#include "mp/plan/route.h"
#include "runtime/sizes.h"

enum { ALIGNMENT = 256 };

static size_t whole_bytes(const mp_workspace *workspace) {
    return tc_round_up(workspace->data_bytes, (size_t)MP_MOST_PARTS * ALIGNMENT);
}

// Free bytes from the offset on.
static size_t gap_at(const mp_workspace *workspace, size_t offset) {
    size_t gap = SIZE_MAX;
    for (const mp_span *held = workspace->held; held < workspace->held + MP_MOST_HELD; held++)
        if (held->bytes && held->offset + held->bytes > offset)
            gap = tc_min(gap, held->offset > offset ? held->offset - offset : 0);
    return gap;
}

// A gap starts at 0, or after something held. An entry that is not in use stands for 0.
static size_t after(const mp_span *held, size_t grain) {
    return tc_round_up(held->offset + held->bytes, grain);
}

static size_t first_fit(mp_workspace *workspace, size_t bytes, size_t grain) {
    if (bytes == 0)
        return 0;
    size_t first = SIZE_MAX;
    for (const mp_span *held = workspace->held; held < workspace->held + MP_MOST_HELD; held++)
        if (gap_at(workspace, after(held, grain)) >= bytes)
            first = tc_min(first, after(held, grain));
    workspace->peak = tc_max(workspace->peak, first + bytes);
    return first;
}

mp_span mp_workspace_take(mp_workspace *workspace, size_t bytes, int parts) {
    const mp_span span = {first_fit(workspace, bytes, whole_bytes(workspace) / (size_t)parts),
                          bytes};
    mp_span *unused = workspace->held;
    while (unused->bytes)
        unused++;
    *unused = span;
    return span;
}

void mp_workspace_drop(mp_workspace *workspace, mp_span span) {
    for (mp_span *held = workspace->held; held < workspace->held + MP_MOST_HELD; held++)
        if (span.bytes && held->offset == span.offset)
            *held = (mp_span){0};
}

size_t mp_workspace_room(const mp_workspace *workspace) {
    const size_t budget = 2 * whole_bytes(workspace);
    size_t room = 0;
    for (const mp_span *held = workspace->held; held < workspace->held + MP_MOST_HELD; held++) {
        const size_t offset = tc_min(after(held, ALIGNMENT), budget);
        room = tc_max(room, tc_min(gap_at(workspace, offset), budget - offset));
    }
    return room;
}

size_t mp_workspace_borrow(mp_workspace *workspace, size_t bytes) {
    return first_fit(workspace, bytes, ALIGNMENT);
}

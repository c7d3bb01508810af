// Runs a process's program.
#ifndef MP_RUN_CALL_H
#define MP_RUN_CALL_H

#include "mp/run/share.h"

typedef struct {
    const void *in;
    void *out;
    int direction; // from mp_direction
    double scale;
    void *stream;
    bool in_place;
} mp_call;

// Sets `in_place`, and whether the pointers can tell that: not if a box is empty.
tc_status mp_call_check(const mp_share *share, mp_call *call, bool *shows_placement);

// After a failure it goes on with the exchanges, for which the peers are waiting.
tc_status mp_call_run(mp_share *share, mp_transport *transport, const mp_call *call);

#endif

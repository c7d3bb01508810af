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
} mp_call;

tc_status mp_call_check(const mp_share *share, const mp_call *call);

// After a failure it goes on with the exchanges, for which the peers are waiting.
tc_status mp_call_run(mp_share *share, mp_transport *transport, const mp_call *call);

#endif

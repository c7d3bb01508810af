// What carries an exchange's messages to other processes.
#ifndef MP_RUN_TRANSPORT_H
#define MP_RUN_TRANSPORT_H

#include "mp/plan/program.h"
#include "runtime/device.h"

typedef struct {
    const tc_device *device;
    // At the start, the lane's stream follows all that wrote or read the buffers. After the finish
    // it must hold whatever is left of the transfer.
    int lane;
    void *stream;
    struct {
        char *buffer;
        const mp_message *messages;
        size_t count;
        mp_message own; // which the caller copies
    } sides[MP_SIDES];
} mp_transfer;

// The first member of a transport's own struct. Even after a failure, `start` and `finish` do what
// they can, so that no peer waits for ever.
typedef struct mp_transport {
    tcfftMpTransport kind;
    size_t pinned_bytes;
    tc_status (*start)(struct mp_transport *transport, const mp_transfer *transfer);
    tc_status (*finish)(struct mp_transport *transport, const mp_transfer *transfer);
    void (*close)(struct mp_transport *transport);
    bool has_succeeded; // in the last call, everywhere; otherwise peers may never answer
} mp_transport;

#endif

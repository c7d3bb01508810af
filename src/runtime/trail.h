// Marks where calls end on the caller's streams, so that a later call or the host can wait for just
// those. A stream may be gone by then, so each call leaves an event behind it.
#ifndef TC_RUNTIME_TRAIL_H
#define TC_RUNTIME_TRAIL_H

#include "runtime/device.h"

enum { TC_TRAIL_MARKS = 8 };

typedef struct {
    unsigned long long id; // of the stream or the capture
    void *event;
} tc_mark;

// Start it with zeros, and `in_turn` if each call must follow the one before. One thread at a time.
typedef struct {
    bool in_turn;
    tc_mark streams[TC_TRAIL_MARKS];
    unsigned oldest;
    // A graph cannot wait for work outside it, so captured calls follow only each other.
    tc_mark capture;
    unsigned captures; // how many it has met
    tc_mark *joined;   // by the call that is being queued
} tc_trail;

// A call queues its work between these two. Leaving returns `status` if that is a failure.
tc_status tc_trail_join(const tc_device *device, tc_trail *trail, void *stream);
tc_status tc_trail_leave(const tc_device *device, tc_trail *trail, void *stream, tc_status status);

bool tc_trail_is_busy(const tc_device *device, const tc_trail *trail);
// Waits for the calls. Returns whether none can run any more, as one in a graph still could.
bool tc_trail_finish(const tc_device *device, const tc_trail *trail);
// Forgets the calls.
void tc_trail_clear(const tc_device *device, tc_trail *trail);

#endif

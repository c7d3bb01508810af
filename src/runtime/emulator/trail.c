// Launches run at once, so no call is ever pending.
#include "runtime/trail.h"

tc_status tc_trail_join(const tc_device *device, tc_trail *trail, void *stream) {
    (void)device;
    (void)stream;
    trail->joined = trail->streams;
    return TC_OK;
}

tc_status tc_trail_leave(const tc_device *device, tc_trail *trail, void *stream, tc_status status) {
    (void)device;
    (void)stream;
    trail->joined = NULL;
    return status;
}

bool tc_trail_is_busy(const tc_device *device, const tc_trail *trail) {
    (void)device;
    (void)trail;
    return false;
}

bool tc_trail_finish(const tc_device *device, const tc_trail *trail) {
    return !tc_trail_is_busy(device, trail);
}

void tc_trail_clear(const tc_device *device, tc_trail *trail) {
    (void)device;
    *trail = (tc_trail){.in_turn = trail->in_turn};
}

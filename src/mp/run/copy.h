// Copies of a message's runs, on a stream.
#ifndef MP_RUN_COPY_H
#define MP_RUN_COPY_H

#include "runtime/streams.h"

// As tc_stream_copy, with any pitches.
static inline tc_status mp_copy_runs(const tc_device *device, void *stream, tc_direction direction,
                                     tc_copy copy) {
    if (copy.to_pitch <= TC_MAX_PITCH && copy.from_pitch <= TC_MAX_PITCH)
        return tc_stream_copy(device, stream, direction, &copy);
    for (size_t row = 0; row < copy.rows; row++) {
        const tc_copy one = {.to = (char *)copy.to + row * copy.to_pitch,
                             .from = (const char *)copy.from + row * copy.from_pitch,
                             .width = copy.width,
                             .rows = 1};
        TC_TRY(tc_stream_copy(device, stream, direction, &one));
    }
    return TC_OK;
}

#endif

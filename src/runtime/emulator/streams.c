// Streams over host memory. Launches run at once, but a copy poisons its destination and lands only
// when something waits for it, so that a missing wait or a buffer reused too soon shows.
#include "runtime/streams.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/emulator/machine.h"

typedef struct pending_copy {
    tc_copy copy;
    struct pending_copy *next;
} pending_copy;

typedef struct {
    pending_copy *first, *last;
    uint64_t queued, landed;
} emu_stream;

typedef struct {
    emu_stream *stream;
    uint64_t copies;
} emu_event;

static tc_status allocate_zeroed(size_t bytes, void **memory) {
    *memory = calloc(1, bytes);
    return *memory ? TC_OK : TC_FAIL(TC_ALLOC_FAILED, "no host memory to emulate a stream");
}

tc_status tc_device_available_bytes(const tc_device *device, size_t *bytes) {
    (void)device;
    *bytes = (size_t)4 << 30;
    return TC_OK;
}

tc_status tc_device_uuid(const tc_device *device, char uuid[TC_UUID_BYTES]) {
    (void)device;
    memset(uuid, 0, TC_UUID_BYTES);
    return TC_OK;
}

tc_status tc_pinned_allocate(const tc_device *device, size_t bytes, void **memory) {
    return tc_device_allocate(device, bytes, memory);
}

void tc_pinned_free(const tc_device *device, void *memory) {
    tc_device_free(device, memory);
}

tc_memory_kind tc_memory_kind_of(const tc_device *device, const void *memory, size_t bytes) {
    (void)device;
    (void)memory;
    (void)bytes;
    return tc_emu_control()->pins_host_memory ? TC_PINNED : TC_PAGEABLE;
}

static void land(emu_stream *stream, uint64_t copies) {
    for (; stream->first && stream->landed < copies; stream->landed++) {
        pending_copy *pending = stream->first;
        const tc_copy *copy = &pending->copy;
        for (size_t row = 0; row < copy->rows; row++)
            memcpy((char *)copy->to + row * copy->to_pitch,
                   (const char *)copy->from + row * copy->from_pitch, copy->width);
        stream->first = pending->next;
        free(pending);
    }
}

tc_status tc_stream_create(const tc_device *device, void **stream) {
    (void)device;
    return allocate_zeroed(sizeof(emu_stream), stream);
}

tc_status tc_stream_create_urgent(const tc_device *device, void **stream) {
    return tc_stream_create(device, stream);
}

void tc_stream_destroy(const tc_device *device, void *stream) {
    if (stream)
        (void)tc_stream_finish(device, stream);
    free(stream);
}

tc_status tc_stream_finish(const tc_device *device, void *stream) {
    (void)device;
    land(stream, UINT64_MAX);
    return TC_OK;
}

tc_status tc_stream_finish_foreign(const tc_device *device, void *stream) {
    (void)device;
    (void)stream;
    return TC_OK;
}

tc_status tc_event_create(const tc_device *device, void **event) {
    (void)device;
    return allocate_zeroed(sizeof(emu_event), event);
}

void tc_event_destroy(const tc_device *device, void *event) {
    (void)device;
    free(event);
}

tc_status tc_event_record(const tc_device *device, void *event, void *stream) {
    (void)device;
    *(emu_event *)event = (emu_event){stream, ((emu_stream *)stream)->queued};
    return TC_OK;
}

tc_status tc_event_record_foreign(const tc_device *device, void *event, void *stream) {
    (void)device;
    (void)stream;
    *(emu_event *)event = (emu_event){0};
    return TC_OK;
}

tc_status tc_event_finish(const tc_device *device, void *event) {
    (void)device;
    const emu_event *mark = event;
    if (mark->stream)
        land(mark->stream, mark->copies);
    return TC_OK;
}

tc_status tc_stream_follow(const tc_device *device, void *stream, void *event) {
    (void)stream;
    return tc_event_finish(device, event);
}

static bool is_pitch(size_t pitch, size_t width) {
    return pitch >= width && pitch <= TC_MAX_PITCH;
}

tc_status tc_stream_copy(const tc_device *device, void *stream, tc_direction direction,
                         const tc_copy *copy) {
    (void)device;
    if (copy->rows > 1 &&
        !(is_pitch(copy->to_pitch, copy->width) && is_pitch(copy->from_pitch, copy->width)))
        return TC_FAIL(TC_EXEC_FAILED, "rows of %zu bytes cannot have pitches of %zu and %zu",
                       copy->width, copy->from_pitch, copy->to_pitch);
    void *memory = NULL;
    TC_TRY(allocate_zeroed(sizeof(pending_copy), &memory));
    pending_copy *pending = memory;
    pending->copy = *copy;
    emu_stream *queue = stream;
    *(queue->first ? &queue->last->next : &queue->first) = pending;
    queue->last = pending;
    queue->queued++;

    for (size_t row = 0; row < copy->rows; row++)
        memset((char *)copy->to + row * copy->to_pitch, (unsigned char)EMU_POISON, copy->width);
    tc_emu_counters *counts = tc_emu_counts();
    if (direction != TC_WITHIN_DEVICE)
        *(direction == TC_UPLOAD ? &counts->bytes_uploaded : &counts->bytes_downloaded) +=
            copy->width * copy->rows;
    return TC_OK;
}

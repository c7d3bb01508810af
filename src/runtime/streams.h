// What moving data over the link asks of a processor, beyond device.h.
#ifndef TC_RUNTIME_STREAMS_H
#define TC_RUNTIME_STREAMS_H

#include "runtime/device.h"

tc_status tc_device_available_bytes(const tc_device *device, size_t *bytes);

// No other device in any machine has the same one. Emulated devices all have zeros.
enum { TC_UUID_BYTES = 16 };
tc_status tc_device_uuid(const tc_device *device, char uuid[TC_UUID_BYTES]);

// Host memory that copies reach at the link's full rate.
tc_status tc_pinned_allocate(const tc_device *device, size_t bytes, void **memory);
void tc_pinned_free(const tc_device *device, void *memory);

// Memory-mapped files and managed memory are pageable, and so is a range that is pinned in part.
typedef enum { TC_PAGEABLE, TC_PINNED, TC_ON_DEVICE } tc_memory_kind;
tc_memory_kind tc_memory_kind_of(const tc_device *device, const void *memory, size_t bytes);

// A new stream's work follows what the default stream already holds.
tc_status tc_stream_create(const tc_device *device, void **stream);
// This one follows only what it is told to, and its kernels go ahead of other streams'.
tc_status tc_stream_create_urgent(const tc_device *device, void **stream);
void tc_stream_destroy(const tc_device *device, void *stream);
// The host waits for a stream of tc_stream_create's, or for one of the library's caller.
tc_status tc_stream_finish(const tc_device *device, void *stream);
tc_status tc_stream_finish_foreign(const tc_device *device, void *stream);

// An event marks the work that a stream held when it was last recorded.
tc_status tc_event_create(const tc_device *device, void **event);
void tc_event_destroy(const tc_device *device, void *event);
tc_status tc_event_record(const tc_device *device, void *event, void *stream);
tc_status tc_event_record_foreign(const tc_device *device, void *event, void *stream);
// The host waits for that work, or a stream's later work does.
tc_status tc_event_finish(const tc_device *device, void *event);
tc_status tc_stream_follow(const tc_device *device, void *stream, void *event);

typedef enum { TC_UPLOAD, TC_DOWNLOAD, TC_WITHIN_DEVICE } tc_direction;

// Rows of `width` bytes. With several, both pitches are from `width` to TC_MAX_PITCH.
typedef struct {
    void *to;
    const void *from;
    size_t width, rows;
    size_t to_pitch, from_pitch;
} tc_copy;

#define TC_MAX_PITCH ((size_t)INT32_MAX)

// Asynchronous, so neither end may be pageable.
tc_status tc_stream_copy(const tc_device *device, void *stream, tc_direction direction,
                         const tc_copy *copy);

#endif

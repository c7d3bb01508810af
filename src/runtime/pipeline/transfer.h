// A piece of the caller's array, and its place on the device.
#ifndef TC_RUNTIME_PIPELINE_TRANSFER_H
#define TC_RUNTIME_PIPELINE_TRANSFER_H

#include "runtime/streams.h"

enum { TC_TRANSFER_AXES = 6 };

// Rows of `width` bytes. On the device they follow each other, in the order of the axes.
typedef struct {
    void *host;
    void *device;
    size_t width;
    size_t device_pitch; // 0 means `width`
    int rank;
    struct {
        size_t count;
        size_t step;          // bytes on the host
    } axes[TC_TRANSFER_AXES]; // fastest first
} tc_transfer;

// Adds a slower axis, joined to the last one or to the rows where it only continues them.
void tc_transfer_repeat(tc_transfer *transfer, size_t count, size_t step);

size_t tc_transfer_rows(const tc_transfer *transfer);
// From the first byte on the host to the last.
size_t tc_transfer_span(const tc_transfer *transfer);

// Gathers the host's rows into `packed` for an upload, or scatters them after a download. Large
// transfers take several threads, since one cannot keep up with the link.
void tc_transfer_stage(const tc_transfer *transfer, tc_direction direction, void *packed);

#endif

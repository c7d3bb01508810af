// Takes data through the device a chunk at a time, so that one chunk's upload, another's kernels
// and a third's download overlap. It knows nothing of what the kernels compute.
#ifndef TC_RUNTIME_PIPELINE_PIPELINE_H
#define TC_RUNTIME_PIPELINE_PIPELINE_H

#include "runtime/pipeline/transfer.h"

enum { TC_PIPELINE_DEPTH = 3, TC_CHUNK_TRANSFERS = 8 };

typedef struct {
    size_t index;
    int slot; // the index modulo the job's depth: no other chunk in flight has it
    int counts[2];
    tc_transfer transfers[2][TC_CHUNK_TRANSFERS]; // by direction
} tc_chunk;

static inline void tc_chunk_add(tc_chunk *chunk, tc_direction direction, tc_transfer transfer) {
    chunk->transfers[direction][chunk->counts[direction]++] = transfer;
}

// Chunks are uploaded, computed and downloaded in order. One starts only when the chunk `depth`
// before it is back in the caller's memory.
typedef struct {
    size_t chunks;
    int depth; // 1 to TC_PIPELINE_DEPTH
    void *context;
    // Adds the chunk's transfers, none of them empty.
    void (*describe)(void *context, tc_chunk *chunk);
    // Optional: queues its kernels.
    tc_status (*compute)(void *context, const tc_chunk *chunk, void *stream);
    // Optional: told how many chunks are back. Once it returns false no more are started.
    bool (*proceed)(void *context, size_t finished);
} tc_job;

// The pinned buffers through which pageable memory passes. They grow on demand, and are kept from
// job to job because pinning is slow. Start with all zeros.
typedef struct {
    void *memory[TC_PIPELINE_DEPTH];
    size_t bytes[TC_PIPELINE_DEPTH];
} tc_staging;

void tc_staging_release(const tc_device *device, tc_staging *staging);

// Returns when nothing is in flight, even after a failure. `*finished` chunks are then whole, and
// unless it failed the rest are untouched.
tc_status tc_pipeline_run(const tc_device *device, tc_staging *staging, const tc_job *job,
                          size_t *finished);

#endif

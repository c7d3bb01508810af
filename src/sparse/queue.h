// Where a call's work and memory go.
#ifndef SPARSE_QUEUE_H
#define SPARSE_QUEUE_H

#include "runtime/sort.h"
#include "tcsparse.h"

// The failures that only this library has.
#define SPARSE_DUPLICATE_COORDS ((tc_status)TCSPARSE_DUPLICATE_COORDS)
#define SPARSE_RANGE_TOO_WIDE ((tc_status)TCSPARSE_RANGE_TOO_WIDE)
#define SPARSE_SHAPE_MISMATCH ((tc_status)TCSPARSE_SHAPE_MISMATCH)

// A device, and the caller's pool on it if there is one.
typedef struct {
    tc_device device;
    void *(*allocate)(void *pool, size_t bytes);
    void (*release)(void *pool, void *memory);
    void *pool;
} sparse_home;

typedef struct {
    const sparse_home *home;
    void *stream;
    bool is_followed; // as in tc_device_launch; CUB's kernels do not count
} sparse_queue;

static inline sparse_queue sparse_queue_on(const sparse_home *home, void *stream) {
    return (sparse_queue){home, stream, false};
}

// For a launch that another of this call's follows at once.
static inline sparse_queue sparse_followed(sparse_queue queue) {
    queue.is_followed = true;
    return queue;
}

// One of the arrays that share an allocation. `pointer` is the address of a pointer to it.
typedef struct {
    void *pointer;
    size_t bytes;
} sparse_part;

// `parts` ends with one whose pointer is NULL. Each is aligned to 256 bytes.
tc_status sparse_allocate(const sparse_home *home, const sparse_part *parts, void **memory);
void sparse_release(const sparse_home *home, void *memory);

// The arrays of a sort that the caller does not bring, and what its kernels report to the host.
typedef struct {
    tc_sort sort;
    void *report; // SPARSE_REPORT_BYTES
    void *extra;
    void *memory;
} sparse_scratch;

enum { SPARSE_REPORT_BYTES = 64 };

// For `count` keys, at least 1. The sort's results have room only `with_results`. The report
// starts as zeros.
tc_status sparse_scratch_open(sparse_queue queue, uint32_t count, bool with_results,
                              size_t extra_bytes, sparse_scratch *scratch);
// Waits for the queue and releases the scratch. Returns `status`, or else how the wait went.
tc_status sparse_scratch_close(sparse_queue queue, sparse_scratch *scratch, tc_status status);

// Waits for the queue.
tc_status sparse_read(sparse_queue queue, void *to, const void *from, size_t bytes);

#endif

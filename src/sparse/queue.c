#include "sparse/queue.h"

#include <string.h>

#include "runtime/sizes.h"
#include "runtime/streams.h"

enum { ALIGNMENT = 256 };

static tc_status take_from_pool(const sparse_home *home, size_t bytes, void **memory) {
    *memory = home->allocate(home->pool, bytes);
    if (!*memory)
        return TC_FAIL(TC_ALLOC_FAILED, "the cloud's pool could not give %zu bytes", bytes);
    tc_status status = tc_device_check_pointer(&home->device, *memory, "the pool's memory");
    if (status == TC_OK && (uintptr_t)*memory % ALIGNMENT)
        status = TC_FAIL(TC_INVALID_VALUE, "the cloud's pool gave %p, which is not aligned to %d",
                         *memory, ALIGNMENT);
    if (status != TC_OK) {
        sparse_release(home, *memory);
        *memory = NULL;
    }
    return status;
}

tc_status sparse_allocate(const sparse_home *home, const sparse_part *parts, void **memory) {
    size_t bytes = 0;
    for (const sparse_part *part = parts; part->pointer; part++)
        bytes += tc_round_up(part->bytes, ALIGNMENT);
    TC_TRY(home->allocate ? take_from_pool(home, bytes, memory)
                          : tc_device_allocate(&home->device, bytes, memory));
    char *next = *memory;
    for (const sparse_part *part = parts; part->pointer; part++) {
        memcpy(part->pointer, &next, sizeof next);
        next += tc_round_up(part->bytes, ALIGNMENT);
    }
    return TC_OK;
}

void sparse_release(const sparse_home *home, void *memory) {
    if (!home->release)
        tc_device_free(&home->device, memory);
    else if (memory)
        home->release(home->pool, memory);
}

tc_status sparse_scratch_open(sparse_queue queue, uint32_t count, bool with_results,
                              size_t extra_bytes, sparse_scratch *scratch) {
    const tc_device *device = &queue.home->device;
    *scratch = (sparse_scratch){.sort.count = count};
    tc_sort *sort = &scratch->sort;
    TC_TRY(tc_sort_scratch_bytes(device, count, &sort->scratch_bytes));
    size_t results = with_results ? count : 0;
    const sparse_part parts[] = {{&scratch->report, SPARSE_REPORT_BYTES},
                                 {&sort->keys, count * sizeof(uint64_t)},
                                 {&sort->values, count * sizeof(uint32_t)},
                                 {&sort->sorted_keys, results * sizeof(uint64_t)},
                                 {&sort->sorted_values, results * sizeof(uint32_t)},
                                 {&sort->scratch, sort->scratch_bytes},
                                 {&scratch->extra, extra_bytes},
                                 {NULL, 0}};
    TC_TRY(sparse_allocate(queue.home, parts, &scratch->memory));
    tc_status status = tc_device_zero(device, scratch->report, SPARSE_REPORT_BYTES, queue.stream);
    return status == TC_OK ? TC_OK : sparse_scratch_close(queue, scratch, status);
}

tc_status sparse_scratch_close(sparse_queue queue, sparse_scratch *scratch, tc_status status) {
    tc_status waited = tc_stream_finish_foreign(&queue.home->device, queue.stream);
    sparse_release(queue.home, scratch->memory);
    return status == TC_OK ? waited : status;
}

tc_status sparse_read(sparse_queue queue, void *to, const void *from, size_t bytes) {
    return tc_read_result(&queue.home->device, to, from, bytes, queue.stream);
}

// Sorting on a GPU. The runtime works in whichever context is current, so each call enters ours.
#include "runtime/cuda/context.h"
#include "runtime/sort/runtime.h"

static tc_status leave(tc_visit *visit, const char *error, const char *what) {
    tc_context_leave(visit);
    return error ? TC_FAIL(TC_EXEC_FAILED, "%s failed: %s", what, error) : TC_OK;
}

tc_status tc_sort_scratch_bytes(const tc_device *device, uint32_t count, size_t *bytes) {
    tc_visit visit;
    TC_TRY(tc_context_enter(device->context, &visit));
    return leave(&visit, tc_runtime_scratch_bytes(count, bytes), "sizing a sort");
}

tc_status tc_sort_pairs(const tc_device *device, const tc_sort *sort, void *stream) {
    tc_visit visit;
    TC_TRY(tc_context_enter(device->context, &visit));
    return leave(&visit, tc_runtime_sort_pairs(sort, stream), "sorting keys");
}

tc_status tc_sort_keep_distinct(const tc_device *device, const tc_sort *sort, uint64_t *to,
                                uint32_t *kept, void *stream) {
    tc_visit visit;
    TC_TRY(tc_context_enter(device->context, &visit));
    return leave(&visit, tc_runtime_keep_distinct(sort, to, kept, stream), "dropping equal keys");
}

tc_status tc_read_result(const tc_device *device, void *to, const void *from, size_t bytes,
                         void *stream) {
    tc_visit visit;
    TC_TRY(tc_context_enter(device->context, &visit));
    return leave(&visit, tc_runtime_read(to, from, bytes, stream), "waiting for the GPU's result");
}

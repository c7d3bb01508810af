// The calls of runtime/sort.h that go through the CUDA runtime, for a context that is current.
// Each returns NULL, or the runtime's words for what went wrong.
#ifndef TC_RUNTIME_SORT_RUNTIME_H
#define TC_RUNTIME_SORT_RUNTIME_H

#ifdef __cplusplus
extern "C" {
#endif

#include "runtime/sort.h"

const char *tc_runtime_scratch_bytes(uint32_t count, size_t *bytes);
const char *tc_runtime_sort_pairs(const tc_sort *sort, void *stream);
const char *tc_runtime_keep_distinct(const tc_sort *sort, uint64_t *to, uint32_t *kept,
                                     void *stream);
const char *tc_runtime_read(void *to, const void *from, size_t bytes, void *stream);

#ifdef __cplusplus
}
#endif

#endif

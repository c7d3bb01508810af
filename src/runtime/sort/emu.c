// Sorting on the emulator.
#include <stdlib.h>
#include <string.h>

#include "runtime/sort.h"

typedef struct {
    uint64_t key;
    uint32_t place; // makes qsort stable
} entry;

static int compare(const void *left, const void *right) {
    const entry *one = left;
    const entry *other = right;
    if (one->key != other->key)
        return one->key < other->key ? -1 : 1;
    return (one->place > other->place) - (one->place < other->place);
}

tc_status tc_sort_scratch_bytes(const tc_device *device, uint32_t count, size_t *bytes) {
    (void)device;
    *bytes = count * sizeof(entry);
    return TC_OK;
}

tc_status tc_sort_pairs(const tc_device *device, const tc_sort *sort, void *stream) {
    (void)device;
    (void)stream;
    // A radix sort does not look at the higher bits.
    uint64_t sorted_bits = UINT64_MAX >> (64 - sort->key_bits);
    entry *entries = sort->scratch;
    for (uint32_t i = 0; i < sort->count; i++)
        entries[i] = (entry){sort->keys[i] & sorted_bits, i};
    qsort(entries, sort->count, sizeof *entries, compare);
    for (uint32_t i = 0; i < sort->count; i++) {
        sort->sorted_keys[i] = sort->keys[entries[i].place];
        sort->sorted_values[i] = sort->values[entries[i].place];
    }
    return TC_OK;
}

tc_status tc_sort_keep_distinct(const tc_device *device, const tc_sort *sort, uint64_t *to,
                                uint32_t *kept, void *stream) {
    (void)device;
    (void)stream;
    *kept = 0;
    for (uint32_t i = 0; i < sort->count; i++)
        if (i == 0 || sort->sorted_keys[i] != sort->sorted_keys[i - 1])
            to[(*kept)++] = sort->sorted_keys[i];
    return TC_OK;
}

tc_status tc_read_result(const tc_device *device, void *to, const void *from, size_t bytes,
                         void *stream) {
    (void)device;
    (void)stream;
    memcpy(to, from, bytes);
    return TC_OK;
}

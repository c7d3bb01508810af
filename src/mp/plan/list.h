// An array that grows.
#ifndef MP_PLAN_LIST_H
#define MP_PLAN_LIST_H

#include <stdlib.h>
#include <string.h>

#include "runtime/status.h"

#define MP_NO_MEMORY TC_FAIL(TC_ALLOC_FAILED, "the host has no memory left for the plan")

#define MP_LIST(type) \
    struct {          \
        type *items;  \
        size_t count; \
    }

// Appends a copy of *item. The list's room is the next power of two.
#define MP_APPEND(list, item) \
    mp_append((void *)&(list).items, &(list).count, item, sizeof *(list).items)

static inline tc_status mp_append(void *items_pointer, size_t *count, const void *item,
                                  size_t bytes) {
    char *items = NULL;
    memcpy(&items, items_pointer, sizeof items);
    if ((*count & (*count - 1)) == 0) {
        items = realloc(items, (*count ? 2 * *count : 1) * bytes);
        if (!items)
            return MP_NO_MEMORY;
        memcpy(items_pointer, &items, sizeof items);
    }
    memcpy(items + (*count)++ * bytes, item, bytes);
    return TC_OK;
}

#endif

#include "fft/kernels/common/tables.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 128, FIRST_CAPACITY = 64 << 10 };

static tc_status out_of_memory(size_t bytes) {
    return TC_FAIL(TC_ALLOC_FAILED, "the host has no %zu bytes free for the plan", bytes);
}

tc_status fft_zeros(size_t bytes, void **memory) {
    *memory = calloc(1, bytes ? bytes : 1);
    return *memory ? TC_OK : out_of_memory(bytes);
}

tc_status fft_tables_add(fft_tables *tables, size_t bytes, uint32_t *table, void **memory) {
    size_t start = (tables->size / ALIGNMENT + 1) * ALIGNMENT;
    if (start + bytes > UINT32_MAX)
        return TC_FAIL(TC_INVALID_SIZE, "the plan's windows pass the limit of 4 GiB of tables");
    if (start + bytes > tables->capacity) {
        size_t capacity = start + bytes + tables->capacity + FIRST_CAPACITY;
        uint8_t *grown = realloc(tables->bytes, capacity);
        if (!grown)
            return out_of_memory(capacity);
        tables->bytes = grown;
        tables->capacity = capacity;
    }
    memset(tables->bytes + tables->size, 0, start - tables->size);
    memcpy(tables->bytes, &(float){1}, sizeof(float));
    tables->size = start + bytes;
    *table = (uint32_t)start;
    *memory = tables->bytes + start;
    return TC_OK;
}

void fft_tables_free(fft_tables *tables) {
    free(tables->bytes);
    *tables = (fft_tables){0};
}

#include "tests/support/backend.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/suites.h"

bool backend_is_gpu(void) {
    return false;
}

void *backend_allocate(size_t bytes) {
    void *memory = NULL;
    REQUIRE(posix_memalign(&memory, 256, bytes) == 0, "no memory for %zu bytes", bytes);
    return memory;
}

void backend_free(void *memory) {
    free(memory);
}

void backend_fill(void *memory, int byte, size_t bytes) {
    memset(memory, byte, bytes);
}

void backend_copy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}

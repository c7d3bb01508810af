#include <stdlib.h>
#include <string.h>

#include "examples/support/fail.h"
#include "examples/support/processor.h"

bool processor_is_gpu(void) {
    return false;
}

const char *processor_open(void) {
    return "the CPU emulator";
}

const char *processor_open_nth(int n) {
    (void)n;
    return processor_open();
}

void *processor_allocate(size_t bytes) {
    return allocate_or_fail(bytes, 1);
}

void processor_free(void *memory) {
    free(memory);
}

void processor_upload(void *memory, const void *host, size_t bytes) {
    memcpy(memory, host, bytes);
}

void processor_download(void *host, const void *memory, size_t bytes) {
    memcpy(host, memory, bytes);
}

void processor_wait(void) {
    // The emulator finishes a launch before it returns.
}

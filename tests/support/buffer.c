#include "tests/support/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "tests/reference/numbers.h"
#include "tests/support/backend.h"
#include "tests/support/suites.h"

enum { GUARD_BYTES = 16384 };

test_buffer buffer_create_at(size_t bytes, size_t offset, bool guarded) {
    size_t guard = guarded ? GUARD_BYTES : 0;
    size_t before = guard + offset;
    char *memory = backend_allocate(before + bytes + guard);
    backend_fill(memory, UNWRITTEN_BYTE, before + bytes + guard);
    return (test_buffer){memory + before, bytes, before, guard};
}

test_buffer buffer_create(size_t bytes) {
    return buffer_create_at(bytes, 0, true);
}

bool buffer_release(test_buffer buffer) {
    if (!buffer.data)
        return true;
    test_buffer before = {.data = buffer.data - buffer.guard_before, .bytes = buffer.guard_before};
    test_buffer after = {.data = buffer.data + buffer.bytes, .bytes = buffer.guard_after};
    bool intact = buffer_is_unwritten(before) && buffer_is_unwritten(after);
    backend_free(before.data);
    return intact;
}

void buffer_destroy(test_buffer buffer) {
    REQUIRE(buffer_release(buffer), "a write fell outside a buffer of %zu bytes", buffer.bytes);
}

void buffer_write(test_buffer buffer, const void *from) {
    backend_copy(buffer.data, from, buffer.bytes);
}

void *buffer_read(test_buffer buffer) {
    void *image = test_allocate(buffer.bytes, 1);
    if (buffer.bytes > 0)
        backend_copy(image, buffer.data, buffer.bytes);
    return image;
}

bool buffer_equals(test_buffer buffer, const void *image) {
    void *held = buffer_read(buffer);
    bool equal = buffer.bytes == 0 || memcmp(held, image, buffer.bytes) == 0;
    free(held);
    return equal;
}

bool image_is_unwritten(const char *image, size_t bytes) {
    return bytes == 0 ||
           ((unsigned char)*image == UNWRITTEN_BYTE && memcmp(image, image + 1, bytes - 1) == 0);
}

bool buffer_is_unwritten(test_buffer buffer) {
    char *held = buffer_read(buffer);
    bool unwritten = image_is_unwritten(held, buffer.bytes);
    free(held);
    return unwritten;
}

// Memory of the back end, between guard zones. All that is not written holds a NaN, so
// a stray read spoils the result and a missing write shows in it.
#ifndef TESTS_SUPPORT_BUFFER_H
#define TESTS_SUPPORT_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

enum { UNWRITTEN_BYTE = 0xff };

typedef struct {
    char *data;
    size_t bytes, guard_before, guard_after;
} test_buffer;

// `offset` bytes past a 256-byte boundary. Without guards the allocation ends where the data
// does, which lets a memory checker see stray reads.
test_buffer buffer_create_at(size_t bytes, size_t offset, bool guarded);
test_buffer buffer_create(size_t bytes);
// Frees it, and returns whether its guard zones were intact.
bool buffer_release(test_buffer buffer);
// Frees it, and fails the test if they were not.
void buffer_destroy(test_buffer buffer);

// `from` may be in the host's memory or the back end's.
void buffer_write(test_buffer buffer, const void *from);
// Free the result.
void *buffer_read(test_buffer buffer);
bool buffer_equals(test_buffer buffer, const void *image);
bool buffer_is_unwritten(test_buffer buffer);
// For a copy on the host.
bool image_is_unwritten(const char *image, size_t bytes);

#endif

#include "runtime/arguments.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// A larger size is an uninitialised field, not a newer header, and must not be read that far.
enum { MAX_STRUCT_BYTES = 4096 };

tc_status tc_check_alignment(const void *pointer, size_t alignment, const char *name) {
    if (((uintptr_t)pointer & (alignment - 1)) == 0)
        return TC_OK;
    return TC_FAIL(TC_INVALID_VALUE, "%s is %p, which is misaligned; it must be a multiple of %zu",
                   name, pointer, alignment);
}

tc_status tc_check_flags(unsigned long long flags, unsigned long long known, const char *name) {
    if ((flags & ~known) == 0)
        return TC_OK;
    return TC_FAIL(TC_INVALID_VALUE, "%s is %#llx; only the bits in %#llx have a meaning", name,
                   flags, known);
}

tc_status tc_check_scale(double scale, const char *name) {
    double magnitude = scale < 0 ? -scale : scale;
    if (magnitude == 0 || (magnitude >= 0x1p-60 && magnitude <= 0x1p60))
        return TC_OK;
    return TC_FAIL(TC_INVALID_VALUE,
                   "%s is %g; a scale must be 0, or finite with a magnitude from 2^-60 to 2^60",
                   name, scale);
}

tc_status tc_check_struct_size(const void *fields, size_t first_bytes, size_t known_bytes,
                               const char *name, const char *type) {
    size_t bytes;
    memcpy(&bytes, fields, sizeof bytes);
    bool cuts_a_field = bytes < known_bytes && bytes % sizeof(long long) != 0;
    if (bytes < first_bytes || cuts_a_field || bytes > MAX_STRUCT_BYTES)
        return TC_FAIL(TC_INVALID_VALUE, "%s->size is %zu; set it to sizeof(%s), which is %zu",
                       name, bytes, type, known_bytes);
    for (size_t i = known_bytes; i < bytes; i++)
        if (((const unsigned char *)fields)[i] != 0)
            return TC_FAIL(TC_NOT_SUPPORTED,
                           "%s->size is %zu and byte %zu is set, but this library knows only the "
                           "first %zu bytes of %s; leave the newer fields zero or update it",
                           name, bytes, i, known_bytes, type);
    return TC_OK;
}

tc_status tc_read_struct(void *to, const void *given, size_t first_bytes, size_t known_bytes,
                         const char *name, const char *type) {
    TC_TRY(tc_check_struct_size(given, first_bytes, known_bytes, name, type));
    size_t bytes;
    memcpy(&bytes, given, sizeof bytes);
    memset(to, 0, known_bytes);
    memcpy(to, given, bytes < known_bytes ? bytes : known_bytes);
    return TC_OK;
}

// Checks on single arguments that every library makes. `name` is what the caller's header says.
#ifndef TC_RUNTIME_ARGUMENTS_H
#define TC_RUNTIME_ARGUMENTS_H

#include <stddef.h>

#include "runtime/status.h"

// A macro, so that the static analyser sees the test in each caller.
#define TC_CHECK_NOT_NULL(pointer, name, wanted) \
    ((pointer) ? TC_OK : TC_FAIL(TC_INVALID_VALUE, "%s is NULL; pass %s", name, wanted))

tc_status tc_check_alignment(const void *pointer, size_t alignment, const char *name);
tc_status tc_check_flags(unsigned long long flags, unsigned long long known, const char *name);
tc_status tc_check_scale(double scale, const char *name);

// For a struct that starts with its own size, and has grown from `first_bytes`. One from a newer
// header is accepted as long as the fields that this version does not know are zero.
tc_status tc_check_struct_size(const void *fields, size_t first_bytes, size_t known_bytes,
                               const char *name, const char *type);
// That check, and then a copy of `known_bytes` to `to`, with zeros for fields that `given` lacks.
tc_status tc_read_struct(void *to, const void *given, size_t first_bytes, size_t known_bytes,
                         const char *name, const char *type);

#endif

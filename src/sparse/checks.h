// Checks on arguments that several calls share.
#ifndef SPARSE_CHECKS_H
#define SPARSE_CHECKS_H

#include "runtime/arguments.h"
#include "runtime/device.h"

// For a struct whose fields are all needed.
#define SPARSE_CHECK_STRUCT(pointer, name, type)                                        \
    ((pointer) ? tc_check_struct_size(pointer, sizeof(type), sizeof(type), name, #type) \
               : TC_FAIL(TC_INVALID_VALUE, "%s is NULL; pass the address of a %s", name, #type))

// An array that kernels will use. Any pointer will do for one that is empty.
static inline tc_status sparse_check_array(const tc_device *device, const void *array, bool empty,
                                           size_t alignment, const char *name) {
    if (empty)
        return TC_OK;
    TC_TRY(tc_device_check_pointer(device, array, name));
    return tc_check_alignment(array, alignment, name);
}

#endif

// The caller's arrays: whether kernels can use them, and how they read them.
#ifndef SPARSE_ARRAY_H
#define SPARSE_ARRAY_H

#include "runtime/device.h"
#include "sparse/kernels/arguments.h"

// One with no rows is not used, and may start anywhere.
typedef struct {
    const char *name;
    const void *start;
    sparse_format format;
    size_t rows, width, pitch;
} sparse_array;

// What the caller gave as the work area of the struct `owner`, and what `asker` says it needs.
typedef struct {
    const char *name, *owner, *asker;
    void *start;
    size_t bytes, needed;
} sparse_work_area;

static inline size_t sparse_value_bytes(sparse_format format) {
    return format == SPARSE_FP32 ? sizeof(float) : sizeof(uint16_t);
}

// Checks a call's arrays. The last `results` of them, and the work area, may overlap no other.
tc_status sparse_check_arrays(const tc_device *device, const sparse_array *arrays, int count,
                              int results, const sparse_work_area *work);

sparse_view sparse_view_of(const sparse_array *array);

// In values. Columns that lie apart are read one by one.
sparse_access sparse_widest_access(const sparse_view *view);

#endif

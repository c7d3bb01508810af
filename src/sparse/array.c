#include "sparse/array.h"

#include "sparse/checks.h"

enum { CHUNK_BYTES = 16 };

// Rows of bytes.
typedef struct {
    uintptr_t start;
    size_t rows, width, pitch;
} extent;

static extent extent_of(const sparse_array *array) {
    size_t bytes = sparse_value_bytes(array->format);
    return (extent){(uintptr_t)array->start, array->rows, bytes * array->width,
                    bytes * array->pitch};
}

// Different columns of one wider array do not overlap.
static bool overlap(extent one, extent other) {
    if (one.rows == 0 || other.rows == 0)
        return false;
    extent low = one.start <= other.start ? one : other;
    extent high = one.start <= other.start ? other : one;
    if (low.start + (low.rows - 1) * low.pitch + low.width <= high.start)
        return false;
    size_t column = (high.start - low.start) % low.pitch;
    return low.pitch != high.pitch || column < low.width || column + high.width > low.pitch;
}

static tc_status check_apart(extent result, const char *name, const sparse_array *others,
                             int count) {
    for (int i = 0; i < count; i++)
        if (overlap(result, extent_of(&others[i])))
            return TC_FAIL(TC_INVALID_VALUE, "%s overlaps %s; a layer cannot run in place", name,
                           others[i].name);
    return TC_OK;
}

tc_status sparse_check_arrays(const tc_device *device, const sparse_array *arrays, int count,
                              int results, const sparse_work_area *work) {
    if (work->needed && !work->start)
        return TC_FAIL(TC_INVALID_VALUE, "%s is NULL, but this call needs the %zu bytes of %s",
                       work->name, work->needed, work->asker);
    if (work->bytes < work->needed)
        return TC_FAIL(TC_INVALID_VALUE, "%s->workBytes is %zu, but %s asks for %zu", work->owner,
                       work->bytes, work->asker, work->needed);
    for (int i = 0; i < count; i++) {
        TC_TRY(sparse_check_array(device, arrays[i].start, arrays[i].rows == 0,
                                  sparse_value_bytes(arrays[i].format), arrays[i].name));
        if (i >= count - results)
            TC_TRY(check_apart(extent_of(&arrays[i]), arrays[i].name, arrays, i));
    }
    TC_TRY(sparse_check_array(device, work->start, work->needed == 0, CHUNK_BYTES, work->name));
    extent area = {(uintptr_t)work->start, work->needed != 0, work->needed, work->needed};
    return check_apart(area, work->name, arrays, count);
}

sparse_view sparse_view_of(const sparse_array *array) {
    return (sparse_view){.start = array->start,
                         .row_step = (int64_t)array->pitch,
                         .column_step = 1,
                         .matrices = 1,
                         .rows = (uint32_t)array->rows,
                         .columns = (uint32_t)array->width,
                         .format = array->format};
}

sparse_access sparse_widest_access(const sparse_view *view) {
    uint64_t values = (uintptr_t)view->start / sparse_value_bytes(view->format) | view->columns |
                      (uint64_t)view->row_step | (uint64_t)view->matrix_step;
    if (view->column_step != 1 || values % SPARSE_WORDS)
        return SPARSE_HALVES;
    return values % SPARSE_CHUNKS ? SPARSE_WORDS : SPARSE_CHUNKS;
}

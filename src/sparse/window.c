#include "sparse/window.h"

#include <limits.h>

#include "sparse/checks.h"

enum { DEFAULT_KERNEL = 3, MAX_STEP = 65536, MAX_PADDING = 1 << 20 };

static tc_status take_sizes(const int given[3], int usual, int most, const char *name,
                            int sizes[SPARSE_AXES]) {
    sizes[SPARSE_BATCH] = usual != 0;
    for (int i = 0; i < 3; i++) {
        if (given[i] < 0 || given[i] > most)
            return TC_FAIL(TC_INVALID_SIZE, "window->%s[%d] is %d; it must be from %d to %d", name,
                           i, given[i], usual != 0, most);
        sizes[SPARSE_X + i] = given[i] ? given[i] : usual;
    }
    return TC_OK;
}

static tc_status take_padding(const tcsparseWindow *given, sparse_window *window) {
    TC_TRY(take_sizes(given->padding, 0, MAX_PADDING, "padding", window->padding));
    for (int axis = SPARSE_X; axis < SPARSE_AXES && !(given->flags & TCSPARSE_PADDED); axis++) {
        if (window->padding[axis])
            return TC_FAIL(TC_INVALID_VALUE,
                           "window->padding is set, but window->flags lacks TCSPARSE_PADDED");
        window->padding[axis] = window->kernel[axis] / 2 * window->dilation[axis];
    }
    return TC_OK;
}

tc_status sparse_window_from(const tcsparseWindow *given, sparse_window *window) {
    tcsparseWindow fields = {0};
    if (given)
        TC_TRY(tc_read_struct(&fields, given, offsetof(tcsparseWindow, padding), sizeof fields,
                              "window", "tcsparseWindow"));
    TC_TRY(tc_check_flags(fields.flags,
                          TCSPARSE_TRANSPOSED | TCSPARSE_PADDED | TCSPARSE_GROW | TCSPARSE_BACKWARD,
                          "window->flags"));
    window->flags = fields.flags;
    TC_TRY(take_sizes(fields.kernel, DEFAULT_KERNEL, SPARSE_MAX_KERNEL, "kernel", window->kernel));
    TC_TRY(take_sizes(fields.stride, 1, MAX_STEP, "stride", window->stride));
    TC_TRY(take_sizes(fields.dilation, 1, MAX_STEP, "dilation", window->dilation));
    TC_TRY(take_sizes(fields.outputShape, 0, INT_MAX, "outputShape", window->output_shape));
    return take_padding(&fields, window);
}

uint32_t sparse_window_offsets(const sparse_window *window) {
    return (uint32_t)(window->kernel[SPARSE_X] * window->kernel[SPARSE_Y] *
                      window->kernel[SPARSE_Z]);
}

int sparse_window_index(const sparse_window *window, uint32_t offset, int axis) {
    for (int faster = SPARSE_Z; faster > axis; faster--)
        offset /= (uint32_t)window->kernel[faster];
    return (int)offset % window->kernel[axis];
}

int sparse_window_span(const sparse_window *window, int axis) {
    return (window->kernel[axis] - 1) * window->dilation[axis];
}

bool sparse_window_is_centred(const sparse_window *window) {
    for (int axis = SPARSE_X; axis < SPARSE_AXES; axis++)
        if (window->stride[axis] != 1 ||
            sparse_window_span(window, axis) != 2 * window->padding[axis])
            return false;
    return true;
}

// A cell that began at its centre could end past the window, whose inputs would then feed nothing.
int sparse_window_cell_shift(const sparse_window *window, int axis) {
    int before = window->padding[axis];
    int after = sparse_window_span(window, axis) - before;
    int overhang = window->stride[axis] - 1 - after;
    if (overhang <= 0)
        return 0;
    return overhang < before ? overhang : before;
}

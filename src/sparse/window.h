// A convolution's geometry, checked and with its defaults filled in.
#ifndef SPARSE_WINDOW_H
#define SPARSE_WINDOW_H

#include "sparse/kernels/arguments.h"
#include "sparse/queue.h"

// Along the batch, the first three are 1 and the others 0.
typedef struct {
    int kernel[SPARSE_AXES], stride[SPARSE_AXES], dilation[SPARSE_AXES];
    int padding[SPARSE_AXES], output_shape[SPARSE_AXES];
    unsigned flags;
} sparse_window;

// `given` may be NULL.
tc_status sparse_window_from(const tcsparseWindow *given, sparse_window *window);

uint32_t sparse_window_offsets(const sparse_window *window);

// The kernel's index along `axis` for an offset's number.
int sparse_window_index(const sparse_window *window, uint32_t offset, int axis);

// From the window's first index to its last.
int sparse_window_span(const sparse_window *window, int axis);

// Whether it has stride 1, and reaches as far each way.
bool sparse_window_is_centred(const sparse_window *window);

// How far before its centre a cell of the coarse grid starts.
int sparse_window_cell_shift(const sparse_window *window, int axis);

#endif

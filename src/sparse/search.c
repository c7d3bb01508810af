#include "sparse/search.h"

#include "runtime/sizes.h"
#include "sparse/launch.h"

enum { BLOCK_QUERIES = SPARSE_SEARCH_THREADS / 32 * SPARSE_SEARCH_QUERIES };

static bool stays_within_margin(const sparse_keys *input, const sparse_keys *output,
                                const sparse_window *window) {
    int margin = (int)input->box.margin;
    for (int axis = SPARSE_X; axis < SPARSE_AXES; axis++)
        if (window->stride[axis] != 1 || window->padding[axis] > margin ||
            sparse_window_span(window, axis) - window->padding[axis] > margin)
            return false;
    return input->keys == output->keys && !(window->flags & TCSPARSE_TRANSPOSED);
}

static void describe_axis(const sparse_window *window, int axis, sparse_search_arguments *job) {
    int reach = window->padding[axis];
    job->stride[axis] = (uint32_t)window->stride[axis];
    job->dilation[axis] = (uint32_t)window->dilation[axis];
    job->first[axis] =
        job->queries.box.low[axis] * window->stride[axis] - reach - job->targets.box.low[axis];
    for (uint32_t segment = 0; segment < job->segments; segment++) {
        int index = sparse_window_index(window, segment * job->run, axis);
        int64_t step = index * window->dilation[axis] - reach;
        job->index[segment][axis] = (uint8_t)index;
        job->key_step[segment] += (uint64_t)step << job->targets.box.shift[axis];
    }
}

tc_status sparse_search_neighbors(sparse_queue queue, const sparse_keys *input,
                                  const sparse_keys *output, const sparse_window *window,
                                  uint32_t *table, uint32_t pitch) {
    uint32_t offsets = sparse_window_offsets(window);
    bool transposed = window->flags & TCSPARSE_TRANSPOSED;
    if (transposed || input->count == 0)
        TC_TRY(sparse_fill_ones(queue, table, sizeof *table * offsets * pitch));
    if (input->count == 0 || output->count == 0)
        return TC_OK;

    // The coarser side asks, since multiplying by the stride keeps its sites in order.
    sparse_search_arguments job = {
        .queries = transposed ? *input : *output,
        .targets = transposed ? *output : *input,
        .run = window->dilation[SPARSE_Z] == 1 ? (uint32_t)window->kernel[SPARSE_Z] : 1,
        .table = table,
        .pitch = pitch,
        .transposed = transposed,
    };
    job.segments = offsets / job.run;
    for (int axis = 0; axis < SPARSE_AXES; axis++)
        describe_axis(window, axis, &job);
    size_t blocks = tc_ceil_div(job.queries.count, BLOCK_QUERIES) * job.segments;
    bool near = stays_within_margin(input, output, window);
    return sparse_launch(queue, near ? &sparse_search_near : &sparse_search, blocks, &job);
}

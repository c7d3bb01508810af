#include "sparse/staging.h"

#include "runtime/sizes.h"
#include "sparse/launch.h"

enum { CHUNK_BYTES = 16, LINE_BYTES = 128 };

sparse_staging sparse_staging_in(void *area, sparse_format format, bool pads) {
    return (sparse_staging){.job.format = format, .area = (uintptr_t)area, .pads = pads};
}

void *sparse_reserve(sparse_staging *staging, size_t bytes) {
    uintptr_t start = staging->area + staging->bytes;
    staging->bytes += bytes;
    return (void *)start; // NOLINT(performance-no-int-to-ptr): the area may be NULL
}

static bool is_one_matrix(const sparse_view *view) {
    return view->column_step == 1 &&
           (view->matrices == 1 || view->matrix_step == view->rows * view->row_step);
}

static sparse_view with_access(sparse_view view) {
    view.in_chunks = sparse_widest_access(&view) == SPARSE_CHUNKS;
    return view;
}

sparse_copy sparse_source(sparse_view view, const sparse_view *gate) {
    return (sparse_copy){.from = with_access(view),
                         .gate = gate ? with_access(*gate) : (sparse_view){0}};
}

sparse_operand sparse_stage(sparse_staging *staging, sparse_view view, const sparse_view *gate,
                            bool scaled) {
    sparse_access access = sparse_widest_access(&view);
    bool is_readable = view.format == staging->job.format && is_one_matrix(&view) && !gate;
    if (is_readable && !scaled && (access == SPARSE_CHUNKS || !staging->pads))
        return (sparse_operand){(const uint16_t *)view.start, NULL, (int32_t)view.row_step, access};

    sparse_copy *copy = &staging->job.copies[staging->job.count++];
    size_t row_chunks = tc_ceil_div(view.columns, SPARSE_CHUNKS);
    size_t chunks = row_chunks * view.matrices * view.rows;
    *copy = sparse_source(view, gate);
    copy->to = sparse_reserve(staging, chunks * CHUNK_BYTES);
    copy->first_block = (uint32_t)staging->blocks;
    if (scaled) {
        copy->peaks = sparse_reserve(staging, SPARSE_PEAKS * sizeof *copy->peaks);
        copy->exponent = sparse_reserve(staging, LINE_BYTES);
    }
    // An empty array still needs its exponent.
    staging->blocks += tc_max(tc_ceil_div(chunks, SPARSE_THREADS), 1);
    return (sparse_operand){copy->to, copy->exponent, (int32_t)(row_chunks * SPARSE_CHUNKS),
                            SPARSE_CHUNKS};
}

tc_status sparse_staging_run(sparse_queue queue, const sparse_staging *staging) {
    const sparse_copy_arguments *job = &staging->job;
    size_t measured = job->count;
    while (measured && !job->copies[measured - 1].peaks)
        measured--;
    TC_TRY(sparse_launch(sparse_followed(queue), &sparse_measure, measured * SPARSE_PEAKS, job));
    return sparse_launch(sparse_followed(queue), &sparse_round, staging->blocks, job);
}

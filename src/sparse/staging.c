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

static sparse_view transpose(sparse_view view) {
    sparse_view turned = view;
    turned.rows = view.columns;
    turned.columns = view.rows;
    turned.row_step = view.column_step;
    turned.column_step = view.row_step;
    return turned;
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
    // Only weights can have columns that lie apart, and then their rows are adjacent.
    bool transposed = view.column_step != 1;
    sparse_view lying = transposed ? transpose(view) : view;
    sparse_access access = sparse_widest_access(&lying);
    bool is_readable = view.format == staging->job.format && !gate && !scaled;
    if (is_readable && (access == SPARSE_CHUNKS || !staging->pads))
        return (sparse_operand){.rows = (const uint16_t *)view.start,
                                .matrix_step = view.matrix_step,
                                .pitch = (int32_t)lying.row_step,
                                .access = access,
                                .transposed = transposed};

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
    size_t pitch = row_chunks * SPARSE_CHUNKS;
    return (sparse_operand){.rows = copy->to,
                            .exponent = copy->exponent,
                            .matrix_step = (int64_t)(view.rows * pitch),
                            .pitch = (int32_t)pitch,
                            .access = SPARSE_CHUNKS};
}

tc_status sparse_staging_run(sparse_queue queue, const sparse_staging *staging) {
    const sparse_copy_arguments *job = &staging->job;
    size_t measured = job->count;
    while (measured && !job->copies[measured - 1].peaks)
        measured--;
    TC_TRY(sparse_launch(sparse_followed(queue), &sparse_measure, measured * SPARSE_PEAKS, job));
    return sparse_launch(sparse_followed(queue), &sparse_round, staging->blocks, job);
}

// The parts of the bias's gradient, summed from the caller's own values. A block takes one part of
// up to 32 chunks, with `row_lanes` threads on each row. It starts from the last rows, which the
// weights' gradient has just left in L2.
#include "sparse/kernels/common.h"
#include "sparse/kernels/view.h"

enum { ROWS_AT_ONCE = 4 };

TC_DEVICE void add_rows(const sparse_rows_arguments *job, sparse_chunk_place place, float sums[8]) {
    uint32_t stride = job->parts * (SPARSE_THREADS / job->row_lanes);
    uint32_t rows = job->source.from.rows;
    for (; place.row < rows; place.row += ROWS_AT_ONCE * stride) {
        float values[ROWS_AT_ONCE][8] = {{0}};
        TC_UNROLL
        for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
            sparse_chunk_place next = {rows - 1 - (place.row + i * stride), place.chunk};
            if (place.row + i * stride < rows)
                load_gated(&job->source, next, values[i]);
        }
        TC_UNROLL
        for (int i = 0; i < 8 * ROWS_AT_ONCE; i++)
            sums[i % 8] += values[i / 8][i % 8];
    }
}

TC_DEVICE void body(const sparse_rows_arguments *job) {
    uint32_t part = tc_block() % job->parts;
    uint32_t first_chunk = tc_block() / job->parts * job->row_lanes;
    uint32_t chunks = row_chunks(&job->source.from);
    sparse_chunk_place place = {(part * SPARSE_THREADS + tc_thread()) / job->row_lanes,
                                first_chunk + tc_thread() % job->row_lanes};
    float sums[8] = {0};
    if (place.chunk < chunks)
        add_rows(job, place, sums);

    // First over a warp's rows, and then over the warps, with a thread for each column.
    uint32_t words[8];
    TC_UNROLL
    for (int i = 0; i < 8; i++) {
        for (uint32_t lanes = job->row_lanes; lanes < 32; lanes *= 2)
            sums[i] += tc_float_of(tc_shuffle(tc_bits_of(sums[i]), lanes));
        words[i] = tc_bits_of(sums[i]);
    }
    tc_shared_store(16 * tc_thread(), words, 4);
    tc_shared_store(16 * (SPARSE_THREADS + tc_thread()), words + 4, 4);
    tc_block_sync();
    uint32_t lane = tc_thread() / 4 % 32;
    uint32_t half = tc_thread() / 128;
    float total = 0;
    TC_UNROLL
    for (uint32_t warp = 0; warp < SPARSE_THREADS / 32; warp++) {
        tc_shared_load(words, 16 * (half * SPARSE_THREADS + 32 * warp + lane) + tc_thread() % 4 * 4,
                       1);
        total += tc_float_of(words[0]);
    }
    size_t chunk = (size_t)part * chunks + first_chunk + lane;
    if (lane < job->row_lanes && first_chunk + lane < chunks)
        sparse_store(job->sums + 8 * chunk + (4 * half + tc_thread() % 4), tc_bits_of(total));
}

TC_KERNEL(sparse_sum_rows, body, sparse_rows_arguments, SPARSE_THREADS, 3)

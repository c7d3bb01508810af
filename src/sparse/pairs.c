#include "sparse/pairs.h"

#include "runtime/sizes.h"
#include "sparse/launch.h"

size_t sparse_pairs_scratch_bytes(uint32_t offsets) {
    return offsets * (sizeof(uint64_t) + SPARSE_STRETCHES * sizeof(uint32_t));
}

tc_status sparse_pairs_list(sparse_queue queue, const sparse_group_arguments *grouped,
                            void *scratch, sparse_pair_lists *lists) {
    size_t offsets = grouped->schedule.offsets;
    uint64_t *totals = scratch;
    sparse_pairs_arguments job = {
        .table = grouped->table,
        .slots = grouped->schedule.slots,
        .outputs = grouped->outputs,
        .stretch = (uint32_t)tc_round_up(tc_ceil_div(grouped->outputs, SPARSE_STRETCHES), 128),
        .counts = (uint32_t *)(totals + offsets),
        .totals = totals,
        .input_rows = grouped->input_rows,
        .output_rows = grouped->output_rows,
    };
    size_t threads = offsets * SPARSE_STRETCHES * 32;
    TC_TRY(tc_device_zero(&queue.home->device, totals, offsets * sizeof *totals, queue.stream));
    TC_TRY(sparse_launch_items(queue, &sparse_count_pairs, threads, &job));
    TC_TRY(sparse_read(queue, lists->counts, totals, offsets * sizeof *totals));

    size_t bytes = 0;
    for (size_t offset = 0; offset < offsets; offset++)
        bytes += lists->counts[offset] * sizeof(uint32_t);
    if (bytes == 0)
        return TC_OK;
    const sparse_part parts[] = {
        {&lists->rows.input_rows, bytes}, {&lists->rows.output_rows, bytes}, {NULL, 0}};
    TC_TRY(sparse_allocate(queue.home, parts, &lists->memory));
    job.pairs = lists->rows;
    return sparse_launch_items(queue, &sparse_list_pairs, threads, &job);
}

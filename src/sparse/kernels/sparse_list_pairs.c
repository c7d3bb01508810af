// Writes each offset's pairs of rows, without the table's gaps.
#include "sparse/kernels/stretch.h"

TC_DEVICE uint64_t pairs_before(const sparse_pairs_arguments *job, stretch mine) {
    const uint32_t *counts = job->counts + (size_t)mine.offset * SPARSE_STRETCHES;
    uint64_t sum = 0;
    for (uint32_t i = tc_thread() % 32; i < mine.offset; i += 32)
        sum += tc_global_load_long(job->totals + i);
    TC_UNROLL
    for (uint32_t i = 0; i < SPARSE_STRETCHES; i += 32)
        if (i + tc_thread() % 32 < mine.number)
            sum += tc_global_load(counts + i + tc_thread() % 32);
    TC_UNROLL
    for (uint32_t lanes = 1; lanes < 32; lanes *= 2) {
        uint64_t low = tc_shuffle((uint32_t)sum, lanes);
        sum += low | (uint64_t)tc_shuffle((uint32_t)(sum >> 32), lanes) << 32;
    }
    return sum;
}

TC_DEVICE void body(const sparse_pairs_arguments *job) {
    stretch mine = warp_stretch(job);
    uint32_t lane = tc_thread() % 32;
    uint64_t next = pairs_before(job, mine);
    for (uint32_t start = mine.first; start < mine.end; start += 32 * LANE_POSITIONS) {
        uint32_t inputs[LANE_POSITIONS];
        uint32_t outputs[LANE_POSITIONS];
        load_inputs(job, mine, start, inputs);
        TC_UNROLL
        for (uint32_t i = 0; i < LANE_POSITIONS; i++) {
            outputs[i] = sparse_row(job->output_rows,
                                    inputs[i] == SPARSE_NONE ? SPARSE_NONE : start + 32 * i + lane);
            inputs[i] = sparse_row(job->input_rows, inputs[i]);
        }
        TC_UNROLL
        for (int i = 0; i < LANE_POSITIONS; i++) {
            uint32_t found = tc_vote(inputs[i] != SPARSE_NONE);
            uint64_t pair = next + tc_count_bits(found & ((1U << lane) - 1));
            if (inputs[i] != SPARSE_NONE) {
                sparse_store(job->pairs.input_rows + pair, inputs[i]);
                sparse_store(job->pairs.output_rows + pair, outputs[i]);
            }
            next += tc_count_bits(found);
        }
    }
}

SPARSE_KERNEL(sparse_list_pairs, sparse_pairs_arguments)

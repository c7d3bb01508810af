// Adds up each list's parts in a fixed order, and writes the gradients of the weights and the bias.
// A warp takes one fragment, and the warps of `teams` teams share its parts.
#include "sparse/kernels/common.h"
#include "sparse/kernels/formats.h"

enum { WARPS = SPARSE_THREADS / 32, LOADS_AT_ONCE = 8 };

// Fragments are numbered through the bias's row, and then through each offset's rows.
typedef struct {
    uint32_t list, row, column;
    bool is_bias, exists;
} fragment;

TC_DEVICE fragment locate(const sparse_gradient_arguments *job, uint64_t number) {
    uint32_t rows = (uint32_t)(number / job->output_fragments);
    fragment found = {job->bias_list, job->input_fragments,
                      (uint32_t)number - rows * job->output_fragments, rows == 0, job->bias != 0};
    if (!found.is_bias) {
        found.list = (rows - 1) / job->input_fragments;
        found.row = (rows - 1) % job->input_fragments;
        found.exists = job->weights && found.list < job->offsets;
    }
    return found;
}

TC_DEVICE void add_parts(const sparse_gradient_arguments *job, fragment mine, uint32_t team,
                         float sums[4]) {
    size_t row_floats = (size_t)job->output_fragments * SPARSE_FRAGMENT_FLOATS;
    size_t part_floats = (job->input_fragments + 1) * row_floats;
    const float *from = job->sums + mine.row * row_floats +
                        (mine.column * SPARSE_FRAGMENT_FLOATS + tc_thread() % 32 * 4);
    uint32_t end = job->first_part[mine.list + 1];
    for (uint32_t first = job->first_part[mine.list] + team; first < end;
         first += LOADS_AT_ONCE * job->teams) {
        uint32_t words[LOADS_AT_ONCE][4];
        TC_UNROLL
        for (uint32_t i = 0; i < LOADS_AT_ONCE; i++) {
            uint32_t part = first + i * job->teams;
            tc_global_stream_if(part < end, words[i], from + part * part_floats);
        }
        TC_UNROLL
        for (uint32_t i = 0; i < 4 * LOADS_AT_ONCE; i++)
            sums[i % 4] += tc_float_of(words[i / 4][i % 4]);
    }
}

// Leaves the total with the first team.
TC_DEVICE void add_teams(uint32_t teams, uint32_t team, float sums[4]) {
    uint32_t words[4];
    TC_UNROLL
    for (int i = 0; i < 4; i++)
        words[i] = tc_bits_of(sums[i]);
    tc_shared_store(16 * tc_thread(), words, 4);
    tc_block_sync();
    for (uint32_t other = 1; team == 0 && other < teams; other++) {
        tc_shared_load(words, 16 * (tc_thread() + 32 * other), 4);
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            sums[i] += tc_float_of(words[i]);
    }
}

TC_DEVICE void store(const sparse_gradient_arguments *job, fragment mine, const float sums[4]) {
    sparse_scale scale =
        sparse_scale_of(job->gradient.exponent, mine.is_bias ? NULL : job->input.exponent);
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t row = tc_thread() % 32 / 4 + i / 2 * 8;
        uint32_t input = 16 * mine.row + row;
        uint32_t output = 8 * mine.column + tc_thread() % 4 * 2 + i % 2;
        uint32_t word = tc_bits_of(sums[i] * scale.first * scale.second);
        if (output >= job->output_channels)
            continue;
        if (mine.is_bias && row == 0)
            sparse_store(job->bias + output, word);
        if (!mine.is_bias && input < job->input_channels)
            sparse_store(job->weights + mine.list * job->offset_step + input * job->input_step +
                             output * job->output_step,
                         word);
    }
}

TC_DEVICE void body(const sparse_gradient_arguments *job) {
    uint32_t warp = tc_thread() / 32;
    uint32_t team = warp % job->teams;
    fragment mine = locate(job, (uint64_t)tc_block() * (WARPS / job->teams) + warp / job->teams);
    float sums[4] = {0};
    if (mine.exists)
        add_parts(job, mine, team, sums);
    if (job->teams > 1)
        add_teams(job->teams, team, sums);
    if (mine.exists && team == 0)
        store(job, mine, sums);
}

SPARSE_KERNEL(sparse_sum_parts, sparse_gradient_arguments)

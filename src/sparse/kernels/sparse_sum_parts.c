// Adds up the parts in a fixed order, and writes the gradients of the weights and the bias. The
// warps of `teams` teams share a fragment's parts, and a block's those of as many channels of the
// bias.
#include "sparse/kernels/common.h"
#include "sparse/kernels/formats.h"

enum { WARPS = SPARSE_THREADS / 32, LOADS_AT_ONCE = SPARSE_PARTS_AT_ONCE };

// Four floats of each of `parts` parts, which start `pitch` floats apart.
typedef struct {
    const float *from;
    size_t pitch;
    uint32_t parts;
} addends;

typedef struct {
    uint32_t offset, row, column;
} fragment;

TC_DEVICE addends of_bias(const sparse_gradient_arguments *job, uint32_t channel) {
    size_t pitch = (size_t)8 * job->output_fragments;
    addends found = {job->bias_sums + channel, pitch, channel < pitch ? job->bias_parts : 0};
    return found;
}

TC_DEVICE fragment locate(const sparse_gradient_arguments *job, uint64_t number) {
    uint32_t rows = (uint32_t)(number / job->output_fragments);
    fragment found = {rows / job->input_fragments, rows % job->input_fragments,
                      (uint32_t)number - rows * job->output_fragments};
    return found;
}

TC_DEVICE addends of_weights(const sparse_gradient_arguments *job, fragment mine) {
    size_t row_floats = (size_t)job->output_fragments * SPARSE_FRAGMENT_FLOATS;
    size_t pitch = job->input_fragments * row_floats;
    uint32_t first = job->first_part[mine.offset];
    addends found = {job->sums + first * pitch + mine.row * row_floats +
                         (mine.column * SPARSE_FRAGMENT_FLOATS + tc_thread() % 32 * 4),
                     pitch, job->first_part[mine.offset + 1] - first};
    return found;
}

TC_DEVICE void add_parts(addends mine, uint32_t teams, uint32_t team, float sums[4]) {
    for (uint32_t first = team; first < mine.parts; first += LOADS_AT_ONCE * teams) {
        uint32_t words[LOADS_AT_ONCE][4];
        TC_UNROLL
        for (uint32_t i = 0; i < LOADS_AT_ONCE; i++) {
            uint32_t part = first + i * teams;
            tc_global_stream_if(part < mine.parts, words[i], mine.from + part * mine.pitch);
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

TC_DEVICE void store_weights(const sparse_gradient_arguments *job, fragment mine,
                             const float sums[4]) {
    sparse_scale scale = sparse_scale_of(job->gradient.exponent, job->input.exponent);
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t input = 16 * mine.row + tc_thread() % 32 / 4 + i / 2 * 8;
        uint32_t output = 8 * mine.column + tc_thread() % 4 * 2 + i % 2;
        if (input < job->input_channels && output < job->output_channels)
            sparse_store(job->weights + mine.offset * job->offset_step + input * job->input_step +
                             output * job->output_step,
                         tc_bits_of(sums[i] * scale.first * scale.second));
    }
}

TC_DEVICE void body(const sparse_gradient_arguments *job) {
    bool is_bias = tc_block() < job->bias_blocks;
    uint32_t teams = is_bias ? WARPS : job->teams;
    uint32_t warp = tc_thread() / 32;
    uint32_t team = warp % teams;
    uint32_t channel = tc_block() * SPARSE_FRAGMENT_FLOATS + tc_thread() % 32 * 4;
    uint64_t block = is_bias ? 0 : tc_block() - job->bias_blocks;
    fragment mine = locate(job, block * (WARPS / teams) + warp / teams);
    bool is_weights = !is_bias && mine.offset < job->offsets;

    float sums[4] = {0};
    if (is_bias || is_weights)
        add_parts(is_bias ? of_bias(job, channel) : of_weights(job, mine), teams, team, sums);
    if (teams > 1)
        add_teams(teams, team, sums);
    if (is_weights && team == 0)
        store_weights(job, mine, sums);
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        if (is_bias && team == 0 && channel + i < job->output_channels)
            sparse_store(job->bias + channel + i, tc_bits_of(sums[i]));
}

SPARSE_KERNEL(sparse_sum_parts, sparse_gradient_arguments)

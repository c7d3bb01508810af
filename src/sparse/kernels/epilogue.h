// What a product kernel does with its sums: scale, bias, ReLU, rounding and stores.
#ifndef SPARSE_KERNELS_EPILOGUE_H
#define SPARSE_KERNELS_EPILOGUE_H

#include "sparse/kernels/formats.h"
#include "sparse/kernels/transfer.h"

typedef float warp_sums[WARP_GROUPS][WARP_COLUMNS / 16][8];

// A lane has two neighbouring columns in each eighth of the warp's, for each of 2 * WARP_GROUPS
// slots.
TC_DEVICE float *lane_pair(warp_sums sums, uint32_t i, uint32_t eighth) {
    return &sums[i / 2][eighth / 2][eighth % 2 * 4 + i % 2 * 2];
}

TC_DEVICE uint32_t lane_column(sparse_tile_place tile, uint32_t eighth) {
    return tile.column + warp_column() + 8 * eighth + tc_thread() % 4 * 2;
}

TC_DEVICE uint32_t first_lane_slot(void) {
    return SPARSE_GROUP_SLOTS * warp_group() + tc_thread() % 32 / 4;
}

TC_DEVICE uint32_t slots_on(uint32_t i) {
    return i / 2 * ROW_WARPS * SPARSE_GROUP_SLOTS + i % 2 * 8;
}

TC_DEVICE void add_bias(const sparse_product_arguments *job, sparse_tile_place tile,
                        warp_sums sums) {
    if (!job->bias)
        return;
    uint32_t bits[WARP_COLUMNS / 4];
    TC_UNROLL
    for (uint32_t j = 0; j < WARP_COLUMNS / 4; j++) {
        uint32_t column = lane_column(tile, j / 2) + j % 2;
        bits[j] = sparse_load_bits(job->bias_format, job->bias,
                                   column < job->output_channels ? column : 0);
    }
    TC_UNROLL
    for (uint32_t j = 0; j < WARP_COLUMNS / 4; j++) {
        float bias = sparse_value_of(job->bias_format, bits[j]);
        TC_UNROLL
        for (uint32_t i = 0; i < 2 * WARP_GROUPS; i++)
            lane_pair(sums, i, j / 2)[j % 2] += bias;
    }
}

TC_DEVICE void restore_scale(const sparse_product_arguments *job, warp_sums sums) {
    sparse_scale scale = sparse_scale_of(job->input.exponent, job->weights.exponent);
    TC_UNROLL
    for (uint32_t j = 0; j < WARP_COLUMNS / 4; j++) {
        TC_UNROLL
        for (uint32_t i = 0; i < 2 * WARP_GROUPS; i++) {
            float *sum = lane_pair(sums, i, j / 2) + j % 2;
            *sum = *sum * scale.first * scale.second;
        }
    }
}

// A NaN stays one.
TC_DEVICE float activate(const sparse_product_arguments *job, float sum) {
    return job->relu && sum < 0 ? 0 : sum;
}

// Through shared memory, so that each output row leaves in whole chunks.
TC_DEVICE void stage_halves(const sparse_product_arguments *job, warp_sums sums,
                            sparse_format format) {
    TC_UNROLL
    for (uint32_t eighth = 0; eighth < WARP_COLUMNS / 8; eighth++) {
        uint32_t at =
            column_chunk_at(first_lane_slot(), warp_column() / 8 + eighth) + tc_thread() % 4 * 4;
        TC_UNROLL
        for (uint32_t i = 0; i < 2 * WARP_GROUPS; i++) {
            const float *pair = lane_pair(sums, i, eighth);
            uint32_t word = sparse_pack(format, activate(job, pair[0]), activate(job, pair[1]));
            tc_shared_store(at + slots_on(i) * COLUMNS * 2, &word, 1);
        }
    }
}

// Four lanes fill a sector as they are.
TC_DEVICE void scatter_floats(const sparse_product_arguments *job, sparse_tile_place tile,
                              warp_sums sums) {
    TC_UNROLL
    for (uint32_t i = 0; i < 2 * WARP_GROUPS; i++) {
        int32_t row = (int32_t)shared_word(OUTPUT_ROWS_AT + 4 * (first_lane_slot() + slots_on(i)));
        float *output = (float *)job->output + (int64_t)row * job->output_pitch;
        uint32_t channels = row < 0 ? 0 : job->output_channels;
        TC_UNROLL
        for (uint32_t eighth = 0; eighth < WARP_COLUMNS / 8; eighth++) {
            uint32_t column = lane_column(tile, eighth);
            const float *pair = lane_pair(sums, i, eighth);
            const uint32_t words[2] = {tc_bits_of(activate(job, pair[0])),
                                       tc_bits_of(activate(job, pair[1]))};
            bool whole = job->output_access != SPARSE_HALVES;
            if (whole && column < channels)
                tc_global_store(output + column, words, 2);
            TC_UNROLL
            for (uint32_t j = 0; j < 2; j++)
                if (!whole && column + j < channels)
                    tc_global_store(output + column + j, words + j, 1);
        }
    }
}

TC_DEVICE void store_outputs(const sparse_product_arguments *job, sparse_tile_place tile,
                             warp_sums sums) {
    if (job->output_format == SPARSE_FP32) {
        scatter_floats(job, tile, sums);
        return;
    }
    if (job->output_format == SPARSE_BF16)
        stage_halves(job, sums, SPARSE_BF16);
    else
        stage_halves(job, sums, SPARSE_FP16);
    tc_block_sync();
    if (job->output_access == SPARSE_CHUNKS)
        scatter_chunks(job, tile);
    else
        scatter_halves(job, tile);
}

#endif

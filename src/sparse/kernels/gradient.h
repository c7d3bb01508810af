// The body of a gradient kernel. The generator defines the tile's constants, its swizzles and MMA
// before it includes this.
//
//     dW[offset] = sum over the offset's pairs (i, o) of x[i]^T dy[o],    db = sum of dy[o].
//
// A block owns ROWS input by COLUMNS output channels of one part, with a quarter for each warp, and
// gathers DEPTH pairs a step. The parts of an offset take its steps in turn. So all blocks sweep
// the cloud together, and a row that several offsets use comes from L2 for all but the first.
#ifndef SPARSE_KERNELS_GRADIENT_H
#define SPARSE_KERNELS_GRADIENT_H

#include "sparse/kernels/arguments.h"

enum {
    THREADS = SPARSE_GRADIENT_THREADS,
    WARP_ROWS = ROWS / 2 / 16, // in products of 16 by 16
    WARP_COLUMNS = COLUMNS / 2 / 16,
    INPUT_TURNS = DEPTH * ROWS / 8 / THREADS, // chunks that a thread gathers in a step
    GRADIENT_TURNS = DEPTH * COLUMNS / 8 / THREADS,
    GRADIENTS_AT = 2 * DEPTH * ROWS,
    STAGE_BYTES = 2 * DEPTH * (ROWS + COLUMNS)
};

typedef struct {
    uint32_t row, column; // the tile's first channels
    uint32_t part, offset;
    uint32_t first, stride, end; // the part's steps start at every `stride` pairs of the offset
    bool has_bias;
} assignment;

// Warps that have the same columns take turns at the bias.
typedef struct {
    float weights[WARP_ROWS][WARP_COLUMNS][8];
    float bias[(WARP_COLUMNS + 1) / 2][8];
} warp_sums;

// The next step to fetch. Its rows are loaded one step sooner, since the gather waits for them.
typedef struct {
    uint32_t pair, stage;
    uint32_t input_rows[INPUT_TURNS], output_rows[GRADIENT_TURNS];
} step;

TC_DEVICE assignment assign(const sparse_gradient_arguments *job) {
    assignment mine;
    mine.column = tc_block() % job->column_tiles * COLUMNS;
    mine.row = tc_block() / job->column_tiles % job->row_tiles * ROWS;
    mine.part = tc_block() / job->column_tiles / job->row_tiles;
    mine.offset = 0;
    TC_UNROLL
    for (uint32_t leap = 64; leap > 0; leap /= 2)
        if (mine.offset + leap < job->offsets && job->first_part[mine.offset + leap] <= mine.part)
            mine.offset += leap;
    mine.first = (mine.part - job->first_part[mine.offset]) * DEPTH;
    mine.stride = (job->first_part[mine.offset + 1] - job->first_part[mine.offset]) * DEPTH;
    mine.end = (uint32_t)(job->first_pair[mine.offset + 1] - job->first_pair[mine.offset]);
    mine.has_bias = mine.row == 0 && mine.part >= job->first_bias_part &&
                    mine.part - job->first_bias_part < job->bias_parts;
    return mine;
}

TC_DEVICE void load_rows(const sparse_gradient_arguments *job, const assignment *mine, step *next) {
    uint64_t first = job->first_pair[mine->offset];
    TC_UNROLL
    for (uint32_t i = 0; i < INPUT_TURNS; i++) {
        uint32_t pair = next->pair + tc_thread() / (ROWS / 8) + i * (DEPTH / INPUT_TURNS);
        next->input_rows[i] = SPARSE_NONE;
        if (pair < mine->end)
            next->input_rows[i] = tc_global_load(job->pairs.input_rows + first + pair);
    }
    TC_UNROLL
    for (uint32_t i = 0; i < GRADIENT_TURNS; i++) {
        uint32_t pair = next->pair + tc_thread() / (COLUMNS / 8) + i * (DEPTH / GRADIENT_TURNS);
        next->output_rows[i] = SPARSE_NONE;
        if (pair < mine->end)
            next->output_rows[i] = tc_global_load(job->pairs.output_rows + first + pair);
    }
}

// One chunk of each of `rows`, to places that are a turn of all the threads apart.
// It gives L2 no eviction hint, since ptxas 13.0 can turn such a copy into an illegal instruction.
TC_DEVICE void gather(uint32_t at, const sparse_operand *operand, uint32_t channel,
                      uint32_t channels, const uint32_t *rows, uint32_t turns) {
    const uint16_t *from = operand->rows + channel;
    TC_UNROLL
    for (uint32_t i = 0; i < turns; i++)
        tc_cp_async_or_zero(at + 16 * THREADS * i,
                            from + (int64_t)(int32_t)rows[i] * operand->pitch, 4,
                            rows[i] != SPARSE_NONE && channel < channels);
}

TC_DEVICE uint32_t stage_after(uint32_t stage) {
    return stage + STAGE_BYTES < STAGES * STAGE_BYTES ? stage + STAGE_BYTES : 0;
}

TC_DEVICE void fetch_step(const sparse_gradient_arguments *job, const assignment *mine,
                          step *next) {
    if (next->pair < mine->end) {
        uint32_t chunk = tc_thread() % (ROWS / 8);
        gather(next->stage + input_chunk_at(tc_thread() / (ROWS / 8), chunk), &job->input,
               mine->row + 8 * chunk, job->input_channels, next->input_rows, INPUT_TURNS);
        chunk = tc_thread() % (COLUMNS / 8);
        gather(next->stage + GRADIENTS_AT + column_chunk_at(tc_thread() / (COLUMNS / 8), chunk),
               &job->gradient, mine->column + 8 * chunk, job->output_channels, next->output_rows,
               GRADIENT_TURNS);
        next->pair += mine->stride;
        next->stage = stage_after(next->stage);
        load_rows(job, mine, next);
    }
    tc_cp_async_commit();
}

TC_DEVICE uint32_t warp_row(void) {
    return tc_thread() / 64;
}

TC_DEVICE uint32_t warp_column(void) {
    return tc_thread() / 32 % 2;
}

// Both operands lie with a pair to a row, so both load as `b`. The inputs' lanes name the four
// quarters in the order of `a`.
TC_DEVICE void multiply(uint32_t stage, warp_sums *sums, bool with_bias) {
    const uint32_t ones[4] = {ONES, ONES, ONES, ONES};
    uint32_t lane = tc_thread() % 32;
    uint32_t inputs =
        input_chunk_at(lane % 8 + lane / 16 * 8, warp_row() * 2 * WARP_ROWS + lane / 8 % 2);
    uint32_t gradients = column_chunk_at(lane % 16, warp_column() * 2 * WARP_COLUMNS + lane / 16);
    TC_UNROLL
    for (uint32_t k = 0; k < DEPTH / 16; k++) {
        uint32_t a[WARP_ROWS][4];
        uint32_t b[WARP_COLUMNS][4];
        TC_UNROLL
        for (uint32_t n = 0; n < WARP_COLUMNS; n++)
            tc_shared_load_b(b[n], stage + GRADIENTS_AT + (gradients ^ 32 * n) + 32 * COLUMNS * k);
        TC_UNROLL
        for (uint32_t m = 0; m < WARP_ROWS; m++)
            tc_shared_load_b(a[m], stage + (inputs ^ 32 * m) + 32 * ROWS * k);
        TC_UNROLL
        for (uint32_t i = 0; i < WARP_ROWS * WARP_COLUMNS; i++)
            MMA(sums->weights[i / WARP_COLUMNS][i % WARP_COLUMNS], a[i / WARP_COLUMNS],
                b[i % WARP_COLUMNS]);
        TC_UNROLL
        for (uint32_t n = 0; n < WARP_COLUMNS; n++)
            if (with_bias && n % 2 == warp_row())
                MMA(sums->bias[n / 2], ones, b[n]);
    }
}

// The two fragments of the warp's product in column `n`, to a row of the part's fragments.
TC_DEVICE void store_fragments(const sparse_gradient_arguments *job, const assignment *mine,
                               uint32_t row, uint32_t n, const float sums[8]) {
    uint32_t column = mine->column / 8 + 2 * (warp_column() * WARP_COLUMNS + n);
    uint64_t fragment =
        ((uint64_t)mine->part * job->input_fragments + row) * job->output_fragments + column;
    float *to = job->sums + fragment * SPARSE_FRAGMENT_FLOATS + (size_t)(tc_thread() % 32 * 4);
    TC_UNROLL
    for (size_t half = 0; half < 2; half++) {
        uint32_t words[4];
        TC_UNROLL
        for (size_t i = 0; i < 4; i++)
            words[i] = tc_bits_of(sums[4 * half + i]);
        if (column + half < job->output_fragments)
            tc_global_store(to + half * SPARSE_FRAGMENT_FLOATS, words, 4);
    }
}

// All the product's rows are the same, and the first four lanes have one.
TC_DEVICE void store_bias(const sparse_gradient_arguments *job, const assignment *mine, uint32_t n,
                          const float sums[8]) {
    uint32_t column = mine->column / 8 + 2 * (warp_column() * WARP_COLUMNS + n);
    size_t fragment = (size_t)(mine->part - job->first_bias_part) * job->output_fragments + column;
    TC_UNROLL
    for (size_t half = 0; half < 2; half++) {
        const uint32_t words[2] = {tc_bits_of(sums[4 * half]), tc_bits_of(sums[4 * half + 1])};
        if (column + half < job->output_fragments && tc_thread() % 32 < 4)
            tc_global_store(job->bias_sums + 8 * (fragment + half) + (size_t)(tc_thread() % 4 * 2),
                            words, 2);
    }
}

TC_DEVICE void store_sums(const sparse_gradient_arguments *job, const assignment *mine,
                          const warp_sums *sums) {
    TC_UNROLL
    for (uint32_t n = 0; n < WARP_COLUMNS; n++) {
        TC_UNROLL
        for (uint32_t m = 0; m < WARP_ROWS; m++) {
            uint32_t row = mine->row / 16 + warp_row() * WARP_ROWS + m;
            if (row < job->input_fragments)
                store_fragments(job, mine, row, n, sums->weights[m][n]);
        }
        if (mine->has_bias && n % 2 == warp_row())
            store_bias(job, mine, n, sums->bias[n / 2]);
    }
}

TC_DEVICE void body(const sparse_gradient_arguments *job) {
    assignment mine = assign(job);
    step next = {mine.first, 0, {0}, {0}};
    load_rows(job, &mine, &next);
    warp_sums sums = {{{{0}}}, {{0}}};
    TC_ROLLED
    for (int i = 0; i < STAGES - 1; i++)
        fetch_step(job, &mine, &next);
    uint32_t stage = 0;
    TC_ROLLED
    for (uint32_t pair = mine.first; pair < mine.end; pair += mine.stride) {
        tc_cp_async_wait_group(STAGES - 2);
        tc_block_sync();
        fetch_step(job, &mine, &next);
        if (mine.has_bias)
            multiply(stage, &sums, true);
        else
            multiply(stage, &sums, false);
        stage = stage_after(stage);
    }
    tc_cp_async_wait();
    store_sums(job, &mine, &sums);
}

#endif

// How a product kernel gathers its operands and scatters its results. The generator defines the
// tile's constants and its swizzles before it includes this. Data moves in chunks of eight halves.
#ifndef SPARSE_KERNELS_TRANSFER_H
#define SPARSE_KERNELS_TRANSFER_H

#include "sparse/kernels/arguments.h"

typedef struct {
    uint32_t slot, column; // the first of each
} sparse_tile_place;

TC_DEVICE uint32_t shared_word(uint32_t offset) {
    uint32_t word;
    tc_shared_load(&word, offset, 1);
    return word;
}

// Calls `move` with `access` as a constant. Deciding outside its loops lets their loads overlap.
#define WITH_ACCESS(access, move, ...)                   \
    do {                                                 \
        if (!ANY_ALIGNMENT || (access) == SPARSE_CHUNKS) \
            move(__VA_ARGS__, SPARSE_CHUNKS);            \
        else if ((access) == SPARSE_WORDS)               \
            move(__VA_ARGS__, SPARSE_WORDS);             \
        else                                             \
            move(__VA_ARGS__, SPARSE_HALVES);            \
    } while (0)

// Brings the first `halves` of a chunk, which may be any number, and zeros for the rest.
TC_DEVICE void fetch_chunk(uint32_t offset, const uint16_t *from, int32_t halves,
                           sparse_access access) {
    uint32_t words[4] = {0};
    TC_UNROLL
    for (int i = 0; i < 8; i += (int)access) {
        if (access != SPARSE_HALVES)
            tc_cp_async_or_zero(offset + 2 * i, from + i, (int)access / 2, i < halves);
        else if (i < halves)
            words[i / 2] |= tc_global_load_half(from + i) << 16 * (i % 2);
    }
    if (access == SPARSE_HALVES)
        tc_shared_store(offset, words, 4);
}

// The tile's input rows for each offset that `mask` has, counting from `first_offset`.
TC_DEVICE void fetch_input_rows(const sparse_schedule *schedule, sparse_tile_place tile,
                                uint32_t first_offset, uint32_t mask) {
    enum { CHUNKS = ROWS / 4, AT_ONCE = THREADS / CHUNKS };
    uint32_t chunk = tc_thread() % CHUNKS;
    const uint32_t *rows = schedule->input_rows + tile.slot + 4 * chunk;
    TC_UNROLL
    for (uint32_t i = 0; i < SPARSE_MASK_OFFSETS; i += AT_ONCE) {
        uint32_t bit = i + tc_thread() / CHUNKS;
        if (mask >> bit & 1U)
            tc_cp_async(INPUT_ROWS_AT + 4 * ROWS * bit + 16 * chunk,
                        rows + (size_t)(first_offset + bit) * schedule->slots, 4);
    }
}

TC_DEVICE void fetch_output_rows(const sparse_schedule *schedule, sparse_tile_place tile) {
    if (tc_thread() < ROWS / 4)
        tc_cp_async(OUTPUT_ROWS_AT + 16 * tc_thread(),
                    schedule->output_rows + tile.slot + 4 * tc_thread(), 4);
}

// DEPTH channels from `channel` on, of the rows that feed the tile through the offset `bit`.
TC_DEVICE void gather_inputs(const sparse_product_arguments *job, uint32_t stage, uint32_t bit,
                             uint32_t channel, sparse_access access) {
    enum { CHUNKS = DEPTH / 8, AT_ONCE = THREADS / CHUNKS, TURNS = ROWS / AT_ONCE };
    uint32_t chunk = tc_thread() % CHUNKS;
    uint32_t slot = tc_thread() / CHUNKS;
    int32_t halves = (int32_t)(job->input_channels - channel - 8 * chunk);
    const uint16_t *input = job->input.rows + (channel + 8 * chunk);
    int32_t rows[TURNS];
    TC_UNROLL
    for (uint32_t i = 0; i < TURNS; i++)
        rows[i] = (int32_t)shared_word(INPUT_ROWS_AT + 4 * (ROWS * bit + slot + i * AT_ONCE));
    TC_UNROLL
    for (uint32_t i = 0; i < TURNS; i++)
        fetch_chunk(stage + input_chunk_at(slot, chunk) + i * AT_ONCE * DEPTH * 2,
                    input + (int64_t)rows[i] * job->input.pitch, rows[i] < 0 ? 0 : halves, access);
}

// A tile of weights lies in shared memory as it does in the operand: with a row for each input
// channel, or if TRANSPOSED for each output channel.
TC_DEVICE void fetch_weights(const sparse_product_arguments *job, uint32_t stage,
                             sparse_tile_place tile, uint32_t offset, uint32_t channel,
                             sparse_access access) {
    enum {
        HEIGHT = TRANSPOSED ? COLUMNS : DEPTH,
        CHUNKS = DEPTH * COLUMNS / HEIGHT / 8,
        AT_ONCE = THREADS / CHUNKS
    };
    uint32_t chunk = tc_thread() % CHUNKS;
    uint32_t place = tc_thread() / CHUNKS;
    uint32_t row = (TRANSPOSED ? tile.column : channel) + place;
    uint32_t column = (TRANSPOSED ? channel : tile.column) + 8 * chunk;
    uint32_t rows = TRANSPOSED ? job->output_channels : job->input_channels;
    int32_t halves = (int32_t)((TRANSPOSED ? job->input_channels : job->output_channels) - column);
    uint64_t pitch = (uint32_t)job->weights.pitch;
    const uint16_t *weights =
        job->weights.rows + offset * job->weights.matrix_step + row * pitch + column;
    TC_UNROLL
    for (uint32_t i = 0; i < HEIGHT; i += AT_ONCE)
        if (HEIGHT >= (int)AT_ONCE || place < HEIGHT)
            fetch_chunk(stage + WEIGHTS_AT + weights_chunk_at(place + i, chunk),
                        weights + i * pitch, row + i < rows ? halves : 0, access);
}

// These two store the tile's results from the start of shared memory.
TC_DEVICE void scatter_chunks(const sparse_product_arguments *job, sparse_tile_place tile) {
    enum { CHUNKS = COLUMNS / 8, AT_ONCE = THREADS / CHUNKS };
    uint32_t chunk = tc_thread() % CHUNKS;
    uint32_t column = tile.column + 8 * chunk;
    TC_UNROLL
    for (uint32_t i = 0; i < ROWS; i += AT_ONCE) {
        uint32_t slot = i + tc_thread() / CHUNKS;
        int32_t row = (int32_t)shared_word(OUTPUT_ROWS_AT + 4 * slot);
        uint32_t words[4];
        tc_shared_load(words, column_chunk_at(slot, chunk), 4);
        if (row >= 0 && column < job->output_channels)
            tc_global_store((uint16_t *)job->output + column + (int64_t)row * job->output_pitch,
                            words, 4);
    }
}

TC_DEVICE void scatter_halves(const sparse_product_arguments *job, sparse_tile_place tile) {
    enum { LANES = COLUMNS < 32 ? COLUMNS : 32 }; // that share a row
    TC_ROLLED
    for (uint32_t slot = tc_thread() / LANES; slot < ROWS; slot += THREADS / LANES) {
        int32_t row = (int32_t)shared_word(OUTPUT_ROWS_AT + 4 * slot);
        TC_UNROLL
        for (uint32_t i = 0; i < COLUMNS; i += LANES) {
            uint32_t column = i + tc_thread() % LANES;
            uint32_t word = shared_word(column_chunk_at(slot, column / 8) + column % 8 / 2 * 4);
            if (row >= 0 && tile.column + column < job->output_channels)
                tc_global_store_half((uint16_t *)job->output + (int64_t)row * job->output_pitch +
                                         tile.column + column,
                                     word >> 16 * (column % 2));
        }
    }
}

#endif

// Reads the caller's matrices, of any format and layout, eight columns at a time.
#ifndef SPARSE_KERNELS_VIEW_H
#define SPARSE_KERNELS_VIEW_H

#include "sparse/kernels/formats.h"

// Rows count through all the matrices.
typedef struct {
    uint32_t row, chunk;
} sparse_chunk_place;

TC_DEVICE uint32_t row_chunks(const sparse_view *view) {
    return (view->columns + SPARSE_CHUNKS - 1) / SPARSE_CHUNKS;
}

TC_DEVICE uint64_t count_chunks(const sparse_view *view) {
    return (uint64_t)view->matrices * view->rows * row_chunks(view);
}

// Neighbouring items read neighbouring memory.
TC_DEVICE sparse_chunk_place place_of(const sparse_view *view, uint64_t item) {
    bool along_rows = view->column_step == 1;
    uint32_t line = along_rows ? row_chunks(view) : view->matrices * view->rows;
    uint32_t slow = (uint32_t)(item / line);
    uint32_t fast = (uint32_t)item - slow * line;
    sparse_chunk_place place = {along_rows ? slow : fast, along_rows ? fast : slow};
    return place;
}

TC_DEVICE void load_whole_chunk(const sparse_view *view, int64_t index, float values[8]) {
    uint32_t words[8];
    if (view->format == SPARSE_FP32) {
        tc_global_load_vector(words, view->start + 4 * index);
        tc_global_load_vector(words + 4, view->start + 4 * index + 16);
        TC_UNROLL
        for (int i = 0; i < 8; i++)
            values[i] = tc_float_of(words[i]);
        return;
    }
    tc_global_load_vector(words, view->start + 2 * index);
    TC_UNROLL
    for (int i = 0; i < 8; i += 2)
        sparse_unpack(view->format, words[i / 2], &values[i], &values[i + 1]);
}

// With zeros past the last column.
TC_DEVICE void load_chunk(const sparse_view *view, sparse_chunk_place place, float values[8]) {
    uint32_t matrix = view->matrices == 1 ? 0 : place.row / view->rows;
    uint32_t column = SPARSE_CHUNKS * place.chunk;
    int64_t index = matrix * view->matrix_step +
                    (place.row - matrix * view->rows) * view->row_step + column * view->column_step;
    if (view->in_chunks) {
        load_whole_chunk(view, index, values);
        return;
    }
    uint32_t bits[8] = {0};
    TC_UNROLL
    for (uint32_t i = 0; i < 8; i++)
        if (column + i < view->columns)
            bits[i] = sparse_load_bits(view->format, view->start, index + i * view->column_step);
    TC_UNROLL
    for (int i = 0; i < 8; i++)
        values[i] = sparse_value_of(view->format, bits[i]);
}

// As in PyTorch's ReLU, a gate that is NaN is open.
TC_DEVICE void load_gated(const sparse_copy *copy, sparse_chunk_place place, float values[8]) {
    load_chunk(&copy->from, place, values);
    if (!copy->gate.start)
        return;
    float gates[8];
    load_chunk(&copy->gate, place, gates);
    TC_UNROLL
    for (int i = 0; i < 8; i++)
        values[i] = gates[i] <= 0 ? 0 : values[i];
}

#endif

// A kernel's shape, and how it lies in a block's warps and shared memory.
#ifndef CODEGEN_SPARSE_TILE_H
#define CODEGEN_SPARSE_TILE_H

#include <stdbool.h>

typedef struct {
    const char *name;
    int rows, columns, depth;
    int row_warps, column_warps;
    int stages;
    bool any_alignment, is_gradient, is_transposed, is_bf16;

    int threads, blocks; // `blocks` share a multiprocessor
    int warp_groups, warp_columns;
    int weights_at, stage_bytes; // within a stage, the inputs come first
    int input_rows_at, output_rows_at, shared_bytes;
} tile_spec;

// From a name such as tile_128x64x32_w2x2_s4: rows, columns and depth; warps along the rows and the
// columns; stages. With "any" for "tile", the kernel reads rows of any width and alignment. With
// _t at the end, it reads transposed weights.
//
// gradient_64x128x64_s3 has input channels, output channels and pairs of a step; and stages. Either
// kind of name may end in _bf16.
tile_spec tile_from_name(const char *name);

#endif

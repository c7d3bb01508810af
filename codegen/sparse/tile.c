#include "codegen/sparse/tile.h"

#include <stdlib.h>
#include <string.h>

#include "codegen/common/writer.h"
#include "runtime/device.h"
#include "sparse/kernels/arguments.h"

// A multiprocessor of an H100.
enum { SHARED_BYTES = 228 << 10, REGISTERS = 65536 };
// What a thread needs besides its sums, and what more if it may load its operands by halves.
enum { WORKING_REGISTERS = 64, REGISTERS_FOR_HALVES = 32, GRADIENT_REGISTERS = 96 };

static int number_after(const char **rest, const char *prefix, const char *name) {
    size_t length = strlen(prefix);
    char *end = NULL;
    long value = strncmp(*rest, prefix, length) == 0 ? strtol(*rest + length, &end, 10) : 0;
    if (value < 1 || value > 256)
        fail("%s: expected \"%s\" and a number up to 256 at \"%s\"", name, prefix, *rest);
    *rest = end;
    return (int)value;
}

static void check_shape(const tile_spec *tile) {
    const int powers[] = {tile->rows, tile->columns, tile->depth, tile->threads};
    for (size_t i = 0; i < sizeof powers / sizeof *powers; i++)
        if (powers[i] < 16 || (powers[i] & (powers[i] - 1)))
            fail("%s: sizes must be powers of two from 16 on, and warps from 1 on", tile->name);
    if (tile->warp_groups < 1 || tile->warp_columns < 16 || tile->stages < 2)
        fail("%s: a warp needs 16 rows and 16 columns, and a block two stages", tile->name);
    // Each turn of the gather covers whole periods of the swizzle, and no more than the tile.
    int rows_at_once = tile->threads / (tile->depth / 8);
    if (rows_at_once < 8 || rows_at_once > tile->rows || tile->threads < tile->rows / 4 ||
        tile->threads > 4 * tile->rows || 8 * tile->threads > tile->rows * tile->columns)
        fail("%s: %d threads cannot share the gather and the scatter evenly", tile->name,
             tile->threads);
}

static void count_blocks(tile_spec *tile, int working_registers) {
    int by_registers = REGISTERS / (tile->rows * tile->columns + working_registers * tile->threads);
    int by_shared = SHARED_BYTES / (tile->shared_bytes + TC_RESERVED_SHARED_BYTES);
    tile->blocks = by_registers < by_shared ? by_registers : by_shared;
    if (tile->blocks < 1)
        fail("%s does not fit a multiprocessor", tile->name);
}

// Each turn of the gather covers whole periods of the swizzle, and no more than a step.
static void lay_out_gradient(tile_spec *tile) {
    const int sides[] = {tile->rows, tile->columns, tile->depth};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++)
        if ((sides[i] != 32 && sides[i] != 64 && sides[i] != 128) || tile->stages < 2)
            fail("%s: sizes must be 32, 64 or 128, with two stages or more", tile->name);
    tile->threads = SPARSE_GRADIENT_THREADS;
    tile->shared_bytes = tile->stages * 2 * tile->depth * (tile->rows + tile->columns);
    count_blocks(tile, GRADIENT_REGISTERS);
}

static void lay_out(tile_spec *tile) {
    tile->threads = 32 * tile->row_warps * tile->column_warps;
    tile->warp_groups = tile->rows / SPARSE_GROUP_SLOTS / tile->row_warps;
    tile->warp_columns = tile->columns / tile->column_warps;
    check_shape(tile);

    tile->weights_at = 2 * tile->rows * tile->depth;
    tile->stage_bytes = tile->weights_at + 2 * tile->depth * tile->columns;
    tile->input_rows_at = tile->stages * tile->stage_bytes;
    // The results take the place of all that lies before the output rows.
    int working_bytes = tile->input_rows_at + 4 * tile->rows * SPARSE_MASK_OFFSETS;
    int result_bytes = 2 * tile->rows * tile->columns;
    tile->output_rows_at = working_bytes > result_bytes ? working_bytes : result_bytes;
    tile->shared_bytes = tile->output_rows_at + 4 * tile->rows;
    count_blocks(tile, WORKING_REGISTERS + (tile->any_alignment ? REGISTERS_FOR_HALVES : 0));
}

tile_spec tile_from_name(const char *name) {
    tile_spec tile = {.name = name,
                      .any_alignment = strncmp(name, "any_", 4) == 0,
                      .is_gradient = strncmp(name, "gradient_", 9) == 0};
    const char *rest = name;
    const char *kind = tile.any_alignment ? "any_" : "tile_";
    tile.rows = number_after(&rest, tile.is_gradient ? "gradient_" : kind, name);
    tile.columns = number_after(&rest, "x", name);
    tile.depth = number_after(&rest, "x", name);
    if (!tile.is_gradient) {
        tile.row_warps = number_after(&rest, "_w", name);
        tile.column_warps = number_after(&rest, "x", name);
    }
    tile.stages = number_after(&rest, "_s", name);
    tile.is_transposed = !tile.is_gradient && strncmp(rest, "_t", 2) == 0;
    rest += tile.is_transposed ? 2 : 0;
    tile.is_bf16 = strcmp(rest, "_bf16") == 0;
    if (*rest && !tile.is_bf16)
        fail("%s: \"%s\" has no meaning", name, rest);
    if (tile.is_gradient)
        lay_out_gradient(&tile);
    else
        lay_out(&tile);
    return tile;
}

#include "codegen/sparse/emit.h"

#include "codegen/common/writer.h"
#include "codegen/sparse/tile.h"

static void emit_constants(writer *out, const tile_spec *tile) {
    write_open(out, "enum");
    write_line(out, "ROWS = %d, COLUMNS = %d, DEPTH = %d, STAGES = %d,", tile->rows, tile->columns,
               tile->depth, tile->stages);
    write_line(out, "ANY_ALIGNMENT = %d, TRANSPOSED = %d,", tile->any_alignment,
               tile->is_transposed);
    write_line(out, "THREADS = %d, ROW_WARPS = %d, WARP_GROUPS = %d, WARP_COLUMNS = %d,",
               tile->threads, tile->row_warps, tile->warp_groups, tile->warp_columns);
    write_line(out, "WEIGHTS_AT = %d, STAGE_BYTES = %d, INPUT_ROWS_AT = %d, OUTPUT_ROWS_AT = %d",
               tile->weights_at, tile->stage_bytes, tile->input_rows_at, tile->output_rows_at);
    out->depth--;
    write_line(out, "};");
    write_blank(out);
}

static void emit_function(writer *out, const char *signature, text result) {
    write_open(out, "TC_DEVICE uint32_t %s", signature);
    write_line(out, "return %s;", result.chars);
    write_close(out);
    write_blank(out);
}

// The offset of a chunk in rows of `halves`, such that eight rows of one chunk use every bank.
static text swizzle(int halves) {
    int chunks = halves < 64 ? halves / 8 : 8;
    return text_of("%d * row + 16 * (chunk ^ row / %d %% %d)", 2 * halves, 8 / chunks, chunks);
}

// Warps take the groups in turn, since neighbouring groups skip much the same offsets.
static void emit_places(writer *out, const tile_spec *tile) {
    emit_function(out, "input_chunk_at(uint32_t row, uint32_t chunk)", swizzle(tile->depth));
    emit_function(out, "column_chunk_at(uint32_t row, uint32_t chunk)", swizzle(tile->columns));
    emit_function(out, "weights_chunk_at(uint32_t row, uint32_t chunk)",
                  swizzle(tile->is_transposed ? tile->depth : tile->columns));
    emit_function(out, "warp_group(void)", text_of("tc_thread() / %d", 32 * tile->column_warps));
    emit_function(out, "warp_column(void)",
                  text_of("tc_thread() / 32 %% %d * %d", tile->column_warps, tile->warp_columns));
}

static void emit_products(writer *out, const tile_spec *tile, bool skipping) {
    write_loop(out, "TC_UNROLL", "k", tile->depth / 16);
    write_line(out, "uint32_t a[%d][4], b[%d][4];", tile->warp_groups, tile->warp_columns / 16);
    for (int n = 0; n < tile->warp_columns / 16; n++) {
        if (tile->is_transposed)
            write_line(out, "tc_shared_load_a(b[%d], stage + (weights ^ 32 * k) + %d);", n,
                       32 * tile->depth * n);
        else
            write_line(out, "tc_shared_load_b(b[%d], stage + (weights ^ %d) + %d * k);", n, 32 * n,
                       32 * tile->columns);
    }
    for (int m = 0; m < tile->warp_groups; m++)
        write_line(out, "tc_shared_load_a(a[%d], stage + (inputs ^ 32 * k) + %d);", m,
                   32 * tile->depth * tile->row_warps * m);
    for (int m = 0; m < tile->warp_groups; m++) {
        if (skipping)
            write_open(out, "if (groups & %#xU)", 1U << m * tile->row_warps);
        for (int n = 0; n < tile->warp_columns / 16; n++)
            write_line(out, "MMA(sums[%d][%d], a[%d], b[%d]);", m, n, m, n);
        if (skipping)
            write_close(out);
    }
    write_close(out);
}

// Most steps feed all of a warp's groups, and get a path without branches.
static void emit_multiply(writer *out, const tile_spec *tile) {
    unsigned all = 0;
    for (int m = 0; m < tile->warp_groups; m++)
        all |= 1U << m * tile->row_warps;
    write_line(out, "// One step, for the groups whose bits are set.");
    write_open(out, "TC_DEVICE void multiply(uint32_t stage, uint32_t groups, float sums[][%d][8])",
               tile->warp_columns / 16);
    write_line(out, "uint32_t row = tc_thread() %% 16, chunk = tc_thread() / 16 %% 2;");
    write_line(out, "uint32_t inputs = input_chunk_at(16 * warp_group() + row, chunk);");
    // Transposed weights load as `a`, with lanes that name the four quarters in the order of `b`.
    write_line(out, "uint32_t weights = weights_chunk_at(%s);",
               tile->is_transposed ? "warp_column() + 8 * chunk + row % 8, row / 8"
                                   : "row, warp_column() / 8 + chunk");
    write_line(out, "weights += WEIGHTS_AT;");
    write_line(out, "groups = groups >> warp_group() & %#xU;", all);
    write_open(out, "if (groups == %#xU)", all);
    emit_products(out, tile, false);
    if (tile->warp_groups > 1) {
        write_else_if(out, "groups");
        emit_products(out, tile, true);
    }
    write_close(out);
    write_close(out);
    write_blank(out);
}

static void emit_product(writer *out, const tile_spec *tile) {
    emit_constants(out, tile);
    emit_places(out, tile);
    emit_multiply(out, tile);
    write_line(out, "#include \"sparse/kernels/product.h\"");
}

static void emit_gradient(writer *out, const tile_spec *tile) {
    write_line(out, "enum { ROWS = %d, COLUMNS = %d, DEPTH = %d, STAGES = %d };", tile->rows,
               tile->columns, tile->depth, tile->stages);
    write_line(out, "enum { ONES = %#x }; // in both halves",
               tile->is_bf16 ? 0x3f803f80 : 0x3c003c00);
    write_blank(out);
    emit_function(out, "input_chunk_at(uint32_t row, uint32_t chunk)", swizzle(tile->rows));
    emit_function(out, "column_chunk_at(uint32_t row, uint32_t chunk)", swizzle(tile->columns));
    write_line(out, "#include \"sparse/kernels/gradient.h\"");
}

static const char *arguments_of(const tile_spec *tile) {
    return tile->is_gradient ? "sparse_gradient_arguments" : "sparse_product_arguments";
}

void emit_tile_kernel(const char *path, const char *name) {
    tile_spec tile = tile_from_name(name);
    writer out = writer_open(path);
    write_line(&out, "// %s: generated by codegen/sparse/; do not edit.", name);
    write_line(&out, "#include \"device/primitives.h\"");
    write_blank(&out);
    write_line(&out, "#define MMA %s", tile.is_bf16 ? "tc_mma_bf16" : "tc_mma");
    write_blank(&out);
    if (tile.is_gradient)
        emit_gradient(&out, &tile);
    else
        emit_product(&out, &tile);
    write_blank(&out);
    write_line(&out, "TC_KERNEL_BESIDE(%s, body, %s, %d, %d, %s)", name, arguments_of(&tile),
               tile.threads, tile.blocks, tile.is_gradient ? "arguments.is_beside" : "false");
    writer_close(&out);
}

// In the order of the registry's `code`.
static const char *const suffixes[] = {"", "_bf16", "_t", "_t_bf16"};

static int count_kernels(const tile_spec *tile) {
    return tile->is_gradient ? 2 : 4;
}

static text code_of(const tile_spec *tile, const char *suffix) {
    return text_of("{\"%s%s\", TC_KERNEL_CODE(%s%s), %d, 1, %d, sizeof(%s)}", tile->name, suffix,
                   tile->name, suffix, tile->threads, tile->shared_bytes, arguments_of(tile));
}

static void emit_table(writer *out, bool of_gradients, int count, char *const names[]) {
    const char *type = of_gradients ? "sparse_gradient_tile" : "sparse_tile";
    write_blank(out);
    write_line(out, "const %s %ss[] = {", type, type);
    for (int i = 0; i < count; i++) {
        tile_spec tile = tile_from_name(names[i]);
        if (tile.is_gradient != of_gradients)
            continue;
        write_line(out, "    {{");
        for (int j = 0; j < count_kernels(&tile); j++)
            write_line(out, "      %s,", code_of(&tile, suffixes[j]).chars);
        write_line(out, "     },");
        write_line(out, "     %d, %d, %d, %d},", tile.rows, tile.columns, tile.depth,
                   of_gradients ? tile.blocks : tile.any_alignment);
    }
    write_line(out, "};");
    write_line(out, "const int %s_count = sizeof %ss / sizeof *%ss;", type, type, type);
}

void emit_tile_registry(const char *path, int count, char *const names[]) {
    writer out = writer_open(path);
    write_line(&out, "// The registry: generated by codegen/sparse/; do not edit.");
    write_line(&out, "#include \"runtime/code.h\"");
    write_line(&out, "#include \"sparse/kernels/arguments.h\"");
    write_line(&out, "#include \"sparse/kernels/registry.h\"");
    write_blank(&out);
    for (int i = 0; i < count; i++) {
        tile_spec tile = tile_from_name(names[i]);
        for (int j = 0; j < count_kernels(&tile); j++)
            write_line(&out, "TC_DECLARE_KERNEL(%s%s);", names[i], suffixes[j]);
    }
    emit_table(&out, false, count, names);
    emit_table(&out, true, count, names);
    writer_close(&out);
}

#include "codegen/fft/pow2/spec.h"

#include <stdlib.h>
#include <string.h>

#include "codegen/common/writer.h"
#include "codegen/fft/pow2/tuning.h"

typedef struct {
    const char *name;
    const char *rest;
} scanner;

static bool take(scanner *scan, const char *word) {
    size_t length = strlen(word);
    if (strncmp(scan->rest, word, length) != 0)
        return false;
    scan->rest += length;
    return true;
}

static int take_number(scanner *scan) {
    char *end;
    long number = strtol(scan->rest, &end, 10);
    if (end == scan->rest || number < 0 || number > 1 << 18)
        fail("%s: expected a number up to 262144 at \"%s\"", scan->name, scan->rest);
    scan->rest = end;
    return (int)number;
}

static int take_power(scanner *scan) {
    int number = take_number(scan);
    if (__builtin_popcount((unsigned)number) != 1)
        fail("%s: %d is not a power of two", scan->name, number);
    return __builtin_ctz((unsigned)number);
}

static pow2_shape take_shape(scanner *scan) {
    pow2_shape shape = {0};
    if (take(scan, "columns_"))
        shape.pattern = POW2_COLUMNS;
    else if (take(scan, "transpose_"))
        shape.pattern = POW2_TRANSPOSE;
    else if (!take(scan, "rows_"))
        fail("%s: expected rows_, columns_ or transpose_ at \"%s\"", scan->name, scan->rest);
    shape.bits[POW2_OUTER] = take_power(scan);
    if (take(scan, "x"))
        shape.bits[POW2_INNER] = take_power(scan);
    if (shape.pattern == POW2_ROWS && take(scan, "x")) {
        shape.depth_bits = shape.bits[POW2_OUTER];
        shape.bits[POW2_OUTER] += shape.bits[POW2_INNER];
        shape.bits[POW2_INNER] = take_power(scan);
    }
    return shape;
}

static bool take_override(scanner *scan, pass_spec *pass) {
    const struct {
        const char *word;
        int *field;
        bool as_power;
    } overrides[] = {{"_warps", &pass->warp_bits, true},
                     {"_chunk", &pass->chunk_bits, true},
                     {"_blocks", &pass->blocks, false},
                     {"_direct", &pass->direct, true}};
    for (size_t i = 0; i < sizeof overrides / sizeof *overrides; i++) {
        if (take(scan, overrides[i].word)) {
            *overrides[i].field = overrides[i].as_power ? take_power(scan) : take_number(scan);
            return true;
        }
    }
    return false;
}

static pass_spec take_pass(scanner *scan, pass_role role) {
    pow2_shape shape = take_shape(scan);
    int batch_bits = take(scan, "_by") ? take_power(scan) : -1;
    int cluster_bits = take(scan, "_cluster") ? take_power(scan) : 0;
    if (cluster_bits > 4)
        fail("%s: a cluster has at most 16 blocks", scan->name);
    shape.bits[POW2_BATCH] = batch_bits < 0 ? default_batch_bits(&shape, cluster_bits) : batch_bits;
    pass_spec pass = default_tuning(shape, cluster_bits, role);
    while (take_override(scan, &pass))
        continue;
    return pass;
}

// A mapped relay takes a cube if its passes make one, and else as few axes as it can.
static void map_kernel(kernel_spec *kernel) {
    const pow2_shape *first = &kernel->passes[0].shape;
    int inner = first->bits[POW2_INNER];
    int outer = first->bits[POW2_OUTER] - first->depth_bits;
    int bits[3] = {first->depth_bits, inner ? outer : 0, inner ? inner : outer};
    if (kernel->pass_count == 2) {
        const pow2_shape *second = &kernel->passes[1].shape;
        int more = second->bits[POW2_OUTER];
        bool is_rows = first->pattern == POW2_ROWS;
        if (second->pattern != POW2_COLUMNS || second->bits[POW2_INNER] || is_rows != (inner > 0))
            fail("%s: a mapped relay is 2D rows or a 1D transpose, then 1D columns", kernel->name);
        bits[!is_rows ? 2 : first->twiddled && (inner != outer || inner != more)] += more;
    } else if (first->pattern != POW2_ROWS) {
        fail("%s: a mapped pass of its own takes rows", kernel->name);
    }
    for (pass_spec *pass = kernel->passes; pass < kernel->passes + kernel->pass_count; pass++) {
        pass->mapped = true;
        memcpy(pass->axis_bits, bits, sizeof bits);
        pass->first_tiles_bits = spec_axes_bits(pass) - pow2_tile_bits(first);
        pass->shape.twiddled &= kernel->pass_count == 2 && !bits[0];
        pass->direct *= pass->role != PASS_SECOND;
    }
}

kernel_spec spec_from_name(const char *name) {
    scanner scan = {name, name};
    kernel_spec kernel = {.name = name, .pass_count = strstr(name, "_then_") ? 2 : 1};
    kernel.passes[0] = take_pass(&scan, kernel.pass_count == 1 ? PASS_ALONE : PASS_FIRST);
    if (take(&scan, "_then_")) {
        kernel.passes[1] = take_pass(&scan, PASS_SECOND);
        // The passes share a block, so the first one's settings stand for both.
        if (kernel.passes[1].blocks < kernel.passes[0].blocks)
            kernel.passes[0].blocks = kernel.passes[1].blocks;
        kernel.passes[1].warp_bits = kernel.passes[0].warp_bits;
        if (kernel.passes[0].cluster_bits || kernel.passes[1].cluster_bits)
            fail("%s: passes that meet in L2 cannot use clusters", name);
    }
    if (take(&scan, "_mapped"))
        map_kernel(&kernel);
    if (*scan.rest)
        fail("%s: cannot make sense of \"%s\"", name, scan.rest);
    return kernel;
}

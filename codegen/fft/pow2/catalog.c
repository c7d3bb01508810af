// Sizes are log2 throughout. A test fails if the planner has no use for a kernel listed here.
#include "codegen/fft/pow2/catalog.h"

#include "codegen/common/bits.h"
#include "codegen/common/writer.h"
#include "codegen/fft/pow2/tuning.h"

enum {
    ONE_BLOCK_BITS = 15,                      // the most that any GPU's block holds
    CLUSTER_BITS = MEDIUM_TILE_BITS + 4,      // and a cluster, with several blocks resident
    LINED_BITS = LARGE_TILE_BITS - LINE_BITS, // the longest strided pass in whole lines
    RELAY_BITS = 22,                          // the most that waits in L2 for a second pass
};

typedef struct {
    void (*visit)(const char *name, void *context);
    void *context;
    const char *suffix; // of each name
} visitor;

static text pass_name(const char *pattern, int outer, int inner) {
    if (!outer || !inner)
        return text_of("%s_%d", pattern, 1 << (outer + inner));
    return text_of("%s_%dx%d", pattern, 1 << outer, 1 << inner);
}

static text with_tile(const char *pattern, int outer, int inner, int tile) {
    return text_of("%s_by%d", pass_name(pattern, outer, inner).chars, 1 << (tile - outer - inner));
}

static text with_cluster(const char *pattern, int outer, int inner, int tile) {
    return text_of("%s_cluster%d", pass_name(pattern, outer, inner).chars,
                   1 << smaller(tile - MEDIUM_TILE_BITS, CLUSTER_BITS - MEDIUM_TILE_BITS));
}

static void add(const visitor *to, text name) {
    to->visit(text_of("%s%s", name.chars, to->suffix).chars, to->context);
}

static void add_whole_transforms(const visitor *to) {
    for (int bits = 0; bits <= CLUSTER_BITS; bits++) {
        for (int inner = 0; inner < bits || inner == 0; inner++) {
            if (bits <= ONE_BLOCK_BITS)
                add(to, pass_name("rows", bits - inner, inner));
            if (bits > LARGE_TILE_BITS)
                add(to, with_cluster("rows", bits - inner, inner, bits));
        }
    }
}

static void add_whole_volume(const visitor *to, int z, int y, int x) {
    text name = text_of("rows_%dx%dx%d", 1 << z, 1 << y, 1 << x);
    if (z + y + x > LARGE_TILE_BITS)
        name = text_of("%s_cluster%d", name.chars, 1 << (z + y + x - MEDIUM_TILE_BITS));
    add(to, name);
}

// There are too many volumes for each to have a kernel. In these no edge is over twice another,
// and a real cube is one of them, with half its last edge.
static void add_whole_volumes(const visitor *to) {
    for (int edge = 2; 3 * edge < LARGE_TILE_BITS; edge++)
        for (int longer = 0; longer < 7; longer++)
            add_whole_volume(to, edge + longer / 4, edge + longer / 2 % 2, edge + longer % 2);
    add_whole_volume(to, 2, 2, 1);
    add_whole_volume(to, 5, 5, 5);
}

// A few large transforms fill the GPU only in small tiles.
static void add_small_tiles(const visitor *to) {
    for (int bits = 8; bits <= 10; bits++) {
        int tile = larger(SMALL_TILE_BITS, bits + 3);
        add(to, with_tile("transpose", bits, 0, tile));
        add(to, with_tile("columns", bits, 0, tile));
    }
}

// A transpose also takes in a fastest axis that is shorter than a line.
static void add_first_passes(const visitor *to) {
    for (int inner = 0; inner < LINE_BITS; inner++) {
        for (int bits = LINED_BITS - 1; bits <= LINED_BITS + 1; bits++)
            add(to, pass_name("transpose", bits, inner));
        add(to, with_cluster("transpose", 11, inner, 11 + LINE_BITS));
    }
    for (int bits = 12; bits <= 13; bits++)
        add(to, with_cluster("transpose", bits, 0, bits + LINE_BITS));
}

// Columns of two dimensions end a long fastest axis, and take in a short slow one.
static void add_later_passes(const visitor *to) {
    for (int bits = 1; bits <= 11; bits++)
        add(to, pass_name("columns", bits, 0));
    for (int bits = 10; bits <= 13; bits++)
        add(to, with_cluster("columns", bits, 0, bits + LINE_BITS));
    for (int outer = 1; outer <= 6; outer++)
        add(to, pass_name("columns", outer, LINED_BITS - outer));
    for (int bits = 11; bits <= 12; bits++)
        for (int outer = 1; outer <= bits - 5; outer++)
            add(to, with_cluster("columns", outer, bits - outer, bits + LINE_BITS));
}

// The second pass gets a tile as large as the first's, since they share their blocks.
static void add_relay(const visitor *to, text first, int first_tile, int outer, int inner) {
    int tile = larger(first_tile, smaller(outer + inner + LINE_BITS, LARGE_TILE_BITS));
    add(to, text_of("%s_then_%s", first.chars, with_tile("columns", outer, inner, tile).chars));
}

static void add_relay_for(const visitor *to, int outer, int inner) {
    int bits = outer + inner;
    if (inner >= LINE_BITS && inner <= LARGE_TILE_BITS) {
        int tile = larger(inner, bits == 19 || bits == 20 ? LARGE_TILE_BITS : MEDIUM_TILE_BITS);
        add_relay(to, pass_name("rows", tile - inner, inner), tile, bits - tile, 0);
        return;
    }
    int dense = inner < LINE_BITS ? inner : 0;
    int strided = bits - dense;
    int first = strided <= 16 ? 8 : larger(LINED_BITS, strided - 10);
    first += bits == 19 && !inner; // as fast, and an R2C's last pass then has the longer runs
    if (first > 10 && bits == RELAY_BITS)
        return; // runs this short lose more than L2 gains
    int tile = smaller(first + LINE_BITS, LARGE_TILE_BITS);
    text name = with_tile("transpose", first, dense, tile);
    if (inner == dense)
        add_relay(to, name, tile, strided - first, 0);
    else
        add_relay(to, name, tile, outer, inner - first);
}

// Below a cluster's size they serve only GPUs without clusters, and leave out the thin 2D shapes.
static void add_relays(const visitor *to) {
    for (int bits = LARGE_TILE_BITS + 1; bits <= RELAY_BITS; bits++)
        for (int inner = 0; inner < bits; inner++)
            if (bits > CLUSTER_BITS || !inner || smaller(inner, bits - inner) >= LINE_BITS)
                add_relay_for(to, bits - inner, inner);
}

// An R2C's last pass has half its runs, so it gains from fewer points and more columns.
static void add_r2c_relays(const visitor *to) {
    static const int passes[][2] = {{9, 7}, {10, 8}};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        add_relay(to, with_tile("transpose", passes[i][0], 0, LARGE_TILE_BITS), LARGE_TILE_BITS,
                  passes[i][1], 0);
}

// Volumes of square slices get one launch while L2 holds them, and two up to the largest size. A
// real cube's slices are half as wide.
static void add_volumes(const visitor *to) {
    for (int edge = LINE_BITS + 1; 2 * edge <= LARGE_TILE_BITS; edge++)
        add_relay(to, with_tile("rows", edge, edge - 1, MEDIUM_TILE_BITS), MEDIUM_TILE_BITS, edge,
                  0);
    for (int edge = LINE_BITS; 2 * edge <= LARGE_TILE_BITS; edge++) {
        int tile = larger(2 * edge, MEDIUM_TILE_BITS);
        for (int depth = LINE_BITS; 2 * depth <= LARGE_TILE_BITS; depth++)
            if (tile < LARGE_TILE_BITS || depth == edge) // the others are 2D relays too
                add_relay(to, with_tile("rows", edge, edge, tile), tile, depth, 0);
    }
    add(to, with_cluster("columns", LINED_BITS, 12 - LINED_BITS, CLUSTER_BITS));
}

// With these, every GPU takes any volume in three passes, which real BF16 needs for its accuracy.
static void add_thin_volumes(const visitor *to) {
    add(to, pass_name("transpose", 11, 0));
    add(to, pass_name("transpose", 12, 0));
    add(to, pass_name("columns", 12, 0));
    for (int outer = 1; outer < 6; outer++)
        for (int inner = 1; outer + inner <= 6; inner++)
            add(to, pass_name("columns", outer, inner));
}

static void add_one_launch(const visitor *to, int outer, int inner) {
    int bits = outer + inner;
    if (bits > CLUSTER_BITS)
        add_relay_for(to, outer, inner);
    else
        add(to, bits > LARGE_TILE_BITS ? with_cluster("rows", outer, inner, bits)
                                       : pass_name("rows", outer, inner));
}

// Formats and options get the kernels of 1D, of 2D with no edge over twice the other, and of cubes.
static void add_mapped(visitor to) {
    to.suffix = "_mapped";
    for (int bits = 7; bits < RELAY_BITS; bits++)
        add_one_launch(&to, bits, 0);
    for (int bits = 10; bits <= RELAY_BITS; bits++)
        for (int inner = bits / 2; inner <= (bits + 1) / 2; inner++)
            add_one_launch(&to, bits - inner, inner);
    for (int edge = 4; edge <= 7; edge++) {
        int tile = larger(2 * edge, MEDIUM_TILE_BITS);
        if (3 * edge <= CLUSTER_BITS)
            add_whole_volume(&to, edge, edge, edge);
        else
            add_relay(&to, with_tile("rows", edge, edge, tile), tile, edge, 0);
    }
}

void catalog_for_each(void (*visit)(const char *name, void *context), void *context) {
    const visitor to = {visit, context, ""};
    add(&to, text_of("r2c_postprocess"));
    add_small_tiles(&to);
    add_later_passes(&to);
    add_first_passes(&to);
    add_whole_transforms(&to);
    add_whole_volumes(&to);
    add_relays(&to);
    add_r2c_relays(&to);
    add_volumes(&to);
    add_thin_volumes(&to);
    add_mapped(to);
}

// The figures come from "make routes" on an H100; docs/kernels.md says how to take them again.
#include "codegen/fft/pow2/tuning.h"

#include <math.h>

#include "codegen/common/bits.h"

// The bits that lie together in memory whatever the length of the tile's batch.
static int dense_bits(const pow2_shape *shape) {
    return shape->pattern == POW2_TRANSPOSE ? shape->bits[POW2_INNER] : 0;
}

// Strided passes want long runs, so they take the largest tile that keeps several blocks resident.
static int default_block_bits(const pow2_shape *shape, int cluster_bits) {
    if (shape->pattern == POW2_ROWS)
        return SMALL_TILE_BITS;
    int with_lines = pow2_transformed_bits(shape) - dense_bits(shape) + LINE_BITS;
    return cluster_bits || with_lines < MEDIUM_TILE_BITS ? MEDIUM_TILE_BITS : LARGE_TILE_BITS;
}

int default_batch_bits(const pow2_shape *shape, int cluster_bits) {
    int tile_bits = default_block_bits(shape, cluster_bits) + cluster_bits;
    return larger(tile_bits - pow2_transformed_bits(shape), 0);
}

// Twiddles cost a pass that ends its transform too, so only likely first passes get them.
static bool is_twiddled(const pow2_shape *shape, pass_role role) {
    int bits = pow2_transformed_bits(shape);
    if (role == PASS_SECOND || shape->pattern != POW2_ROWS)
        return role != PASS_SECOND;
    return !shape->depth_bits && shape->bits[POW2_INNER] >= LINE_BITS && !shape->bits[POW2_BATCH] &&
           bits >= MEDIUM_TILE_BITS && bits <= MEDIUM_TILE_BITS + 2;
}

// Half chunks take fewer registers and less code, but often another trip through shared memory.
// That pays in most clusters, for a block of 16 warps, and in 2D tiles that would spill at four
// blocks a multiprocessor.
static bool wants_small_chunks(const pow2_shape *shape, int cluster_bits, pass_role role) {
    int inner = shape->bits[POW2_INNER];
    int bits = pow2_tile_bits(shape);
    if (shape->pattern != POW2_ROWS)
        return shape->pattern == POW2_TRANSPOSE && cluster_bits == 4;
    bool fills_a_chunk = inner == 9 || inner == 10; // which then finishes the axis at once
    if (cluster_bits)
        return !fills_a_chunk && (cluster_bits < 4 || (inner && inner <= LARGE_TILE_BITS));
    bool is_crowded = role == PASS_ALONE ? pow2_transformed_bits(shape) == SMALL_TILE_BITS
                                         : bits == MEDIUM_TILE_BITS;
    return bits > LARGE_TILE_BITS || (inner >= LINE_BITS && is_crowded);
}

// Several small blocks on a multiprocessor beat one large one: while some wait, others compute.
pass_spec default_tuning(pow2_shape shape, int cluster_bits, pass_role role) {
    shape.twiddled = is_twiddled(&shape, role);
    pass_spec pass = {.shape = shape,
                      .cluster_bits = cluster_bits,
                      .chunk_bits = wants_small_chunks(&shape, cluster_bits, role) ? 9 : 10,
                      .direct = 4,
                      .role = role};
    int shared_bits = spec_block_bits(&pass) + (cluster_bits > 0);
    pass.warp_bits = shared_bits > LARGE_TILE_BITS ? 4 : 2;
    if (shared_bits > LARGE_TILE_BITS)
        pass.blocks = 1;
    else if (shared_bits == MEDIUM_TILE_BITS)
        pass.blocks = role == PASS_ALONE ? 3 : 4;
    else
        pass.blocks = shared_bits == LARGE_TILE_BITS ? 3 : 4;
    return pass;
}

// Runs shorter than a line cost the more, the further apart they lie, and long axes put them far
// apart. A transpose has them on one side only.
static double strided_cost(const pow2_shape *shape) {
    static const double by_run_bits[] = {8, 4, 2, 0.3, 0.13, 0.04, 0.02};
    if (shape->pattern == POW2_ROWS)
        return 0;
    int run_bits = shape->bits[POW2_BATCH] + dense_bits(shape);
    if (run_bits >= LINE_BITS)
        return by_run_bits[run_bits > LINE_BITS ? LINE_BITS + 1 : LINE_BITS];
    double distance = pow(1.5, larger(pow2_transformed_bits(shape) - dense_bits(shape) - 10, 0));
    return by_run_bits[run_bits] * distance * (shape->pattern == POW2_TRANSPOSE ? 0.5 : 1);
}

static double pass_cost(const pass_spec *pass) {
    static const double by_cluster_bits[] = {0, 0.06, 0.08, 0.09, 0.16};
    int bits = pow2_transformed_bits(&pass->shape);
    // Arithmetic hides behind memory until transforms grow long. The square favours even splits.
    double arithmetic = 0.0001 * bits * bits + 0.003 * pow(larger(bits - 11, 0), 2);
    return 1 + arithmetic + by_cluster_bits[pass->cluster_bits] + strided_cost(&pass->shape);
}

double expected_cost(const kernel_spec *kernel) {
    static const double in_l2 = 0.72; // of the time that the two passes take apart
    if (kernel->pass_count == 1)
        return pass_cost(&kernel->passes[0]);
    return in_l2 * (pass_cost(&kernel->passes[0]) + pass_cost(&kernel->passes[1]));
}

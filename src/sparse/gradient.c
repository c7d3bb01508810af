// Nothing here is timed, since the split decides the order of the sums, and so their bits.
#include "sparse/gradient.h"

#include "runtime/sizes.h"
#include "sparse/kernels/registry.h"
#include "sparse/launch.h"

enum {
    WARPS = SPARSE_THREADS / 32,
    LEAST_STEPS = 2, // of a part, since storing its sums costs about one
    // Tensor cores truncate their sums, so the error of a part grows as its length: 2^-24 a
    // product.
    MOST_PAIRS = 1 << 15,
    // Blocks of sparse_sum_rows on a multiprocessor, and the rows that one of their threads adds.
    ROW_BLOCKS = 3,
    LEAST_TURNS = 8,
    MOST_TURNS = 2048,
    // Of sparse_sum_parts: the warps on a multiprocessor, and the most parts that one should add.
    RESIDENT_WARPS = 32,
    TEAM_PARTS = 4 * SPARSE_PARTS_AT_ONCE
};

static size_t resident_blocks(const tc_device_limits *limits, const sparse_gradient_tile *tile) {
    return (size_t)limits->multiprocessors *
           (size_t)tc_fitting_blocks(limits, tile->code, tile->blocks);
}

// In products. Gathering a channel of a pair takes about as long as 64, and storing one of a
// block's sums and adding it up as long as 512. Few parts have under 128 pairs.
static double cost_of(const sparse_gradient_tile *tile, const sparse_layer *layer) {
    size_t rows = (size_t)tile->rows;
    size_t columns = (size_t)tile->columns;
    size_t tiles =
        tc_ceil_div(layer->input.width, rows) * tc_ceil_div(layer->output.width, columns);
    size_t pairs = layer->map->ways->totals.pairs;
    size_t blocks =
        tc_min(tiles * (pairs / 128), resident_blocks(&layer->map->home.device.limits, tile));
    return (double)pairs * (double)(tiles * (64 * (rows + columns) + rows * columns)) +
           (double)(512 * blocks * rows * columns);
}

static const sparse_gradient_tile *cheapest_tile(const sparse_layer *layer) {
    const sparse_gradient_tile *best = NULL;
    double least = 0;
    for (int i = 0; i < sparse_gradient_tile_count; i++) {
        const sparse_gradient_tile *tile = &sparse_gradient_tiles[i];
        double cost = cost_of(tile, layer);
        if (tile->code->shared_bytes <= layer->map->home.device.limits.shared_per_block &&
            (!best || cost < least)) {
            best = tile;
            least = cost;
        }
    }
    return best;
}

// Into parts of at most `length` steps. Returns how many there are.
static uint32_t split(sparse_gradient_arguments *job, const uint32_t *steps, uint32_t length) {
    for (uint32_t offset = 0; offset < job->offsets; offset++)
        job->first_part[offset + 1] =
            job->first_part[offset] + (steps[offset] + length - 1) / length;
    return job->first_part[job->offsets];
}

// The shortest parts that fill no more than a whole number of waves of blocks. Each offset's last
// part may be short, so there should be more parts than offsets.
static uint32_t split_into_waves(sparse_gradient_arguments *job, const uint64_t *pairs,
                                 uint32_t depth, size_t resident) {
    uint32_t steps[SPARSE_MAX_OFFSETS];
    size_t total = 0;
    size_t used = 0;
    for (uint32_t offset = 0; offset < job->offsets; offset++) {
        job->first_pair[offset + 1] = job->first_pair[offset] + pairs[offset];
        steps[offset] = ((uint32_t)pairs[offset] + depth - 1) / depth;
        total += steps[offset];
        used += steps[offset] != 0;
    }
    size_t tiles = (size_t)job->row_tiles * job->column_tiles;
    size_t least = used + tc_max(tc_ceil_div(total, MOST_PAIRS / depth), tc_max(used, 1));
    size_t parts = tc_round_up(least * tiles, resident) / tiles;
    uint32_t low = (uint32_t)tc_max(total / parts, LEAST_STEPS);
    uint32_t high = (uint32_t)tc_max(tc_ceil_div(total, parts - used), LEAST_STEPS);
    while (high - low > high / 32) {
        uint32_t middle = (low + high) / 2;
        if (split(job, steps, middle) <= parts)
            high = middle;
        else
            low = middle + 1;
    }
    return split(job, steps, high);
}

static uint32_t parts_of(const sparse_gradient_arguments *job, uint32_t offset) {
    return job->first_part[offset + 1] - job->first_part[offset];
}

// Parts that between them gather each row of the gradient once can sum the bias's too: all of them
// if each output has one pair, or else those of an offset that feeds every output.
static bool share_parts(const sparse_layer *layer, sparse_gradient_arguments *job) {
    const sparse_totals *totals = &layer->map->ways[layer->reversed].totals;
    if (totals->pairs == layer->output.rows && totals->fed_outputs == layer->output.rows) {
        job->first_bias_part = 0;
        job->bias_parts = job->first_part[job->offsets];
        return true;
    }
    for (uint32_t offset = 0; offset < job->offsets; offset++) {
        if (layer->map->pairs.counts[offset] == layer->output.rows) {
            job->first_bias_part = job->first_part[offset];
            job->bias_parts = parts_of(job, offset);
            return true;
        }
    }
    return false;
}

// The weights' parts do not serve a gradient that is rounded, since these sums often cancel.
static void plan_bias(const sparse_layer *layer, const sparse_copy *given,
                      sparse_gradient *gradient) {
    sparse_gradient_arguments *job = &gradient->job;
    job->bias_blocks = (uint32_t)tc_ceil_div(job->output_channels, SPARSE_FRAGMENT_FLOATS);
    bool is_exact = layer->output.format == layer->format && !layer->scaled;
    if (job->weights && is_exact && share_parts(layer, job))
        return;
    uint32_t lanes = 1;
    while (lanes < 32 && lanes < job->output_fragments)
        lanes *= 2;
    size_t turns = tc_ceil_div(layer->output.rows, SPARSE_THREADS / lanes);
    size_t resident = ROW_BLOCKS * (size_t)layer->map->home.device.limits.multiprocessors;
    size_t parts = tc_min(tc_ceil_div(turns, LEAST_TURNS), resident);
    job->bias_parts = (uint32_t)tc_max(parts, tc_ceil_div(turns, MOST_TURNS));
    gradient->rows = (sparse_rows_arguments){*given, NULL, job->bias_parts, lanes};
}

static size_t count_fragments(const sparse_gradient_arguments *job) {
    return (size_t)job->offsets * job->input_fragments * job->output_fragments;
}

// A team should have one round of loads while the GPU has room for more teams, and else a few.
static uint32_t count_teams(const tc_device_limits *limits, const sparse_gradient_arguments *job) {
    size_t most = 0;
    for (uint32_t offset = 0; offset < job->offsets; offset++)
        most = tc_max(most, parts_of(job, offset));
    size_t room = RESIDENT_WARPS * (size_t)limits->multiprocessors;
    size_t teams = 1;
    for (; teams < WARPS; teams *= 2) {
        bool has_room = 2 * teams * count_fragments(job) <= room;
        if (most <= teams * (has_room ? SPARSE_PARTS_AT_ONCE : TEAM_PARTS))
            break;
    }
    return (uint32_t)teams;
}

// NOLINTBEGIN(readability-non-const-parameter): the kernel writes them
tc_status sparse_gradient_plan(const sparse_layer *layer, const sparse_copy *given, float *weights,
                               float *bias, sparse_staging *staging, sparse_gradient *gradient) {
    // NOLINTEND(readability-non-const-parameter)
    const sparse_map *map = layer->map;
    const tc_device_limits *limits = &map->home.device.limits;
    const sparse_gradient_tile *tile = cheapest_tile(layer);
    if (!tile)
        return TC_FAIL(TC_NOT_SUPPORTED, "no tile fits in the GPU's %zu bytes of shared memory",
                       limits->shared_per_block);
    sparse_pairs rows = map->pairs.rows;
    size_t in = layer->input.width;
    size_t out = layer->output.width;
    sparse_gradient_arguments *job = &gradient->job;
    *job = (sparse_gradient_arguments){
        .pairs = layer->reversed ? (sparse_pairs){rows.output_rows, rows.input_rows} : rows,
        .weights = weights,
        .bias = bias,
        .offset_step = (uint64_t)layer->offset_step,
        .input_step = (uint64_t)layer->input_step,
        .output_step = (uint64_t)layer->output_step,
        .input_channels = (uint32_t)in,
        .output_channels = (uint32_t)out,
        .input_fragments = (uint32_t)tc_ceil_div(in, 16),
        .output_fragments = (uint32_t)tc_ceil_div(out, 8),
        .row_tiles = (uint32_t)tc_ceil_div(in, (size_t)tile->rows),
        .column_tiles = (uint32_t)tc_ceil_div(out, (size_t)tile->columns),
        .offsets = map->ways->schedule.offsets,
        .first_bias_part = SPARSE_NONE,
    };
    gradient->kernel = &tile->code[layer->format];
    gradient->rows.parts = 0;
    size_t parts = weights ? split_into_waves(job, map->pairs.counts, (uint32_t)tile->depth,
                                              resident_blocks(limits, tile))
                           : 0;
    if (bias)
        plan_bias(layer, given, gradient);
    job->teams = count_teams(limits, job);

    size_t row_bytes = sizeof(float) * 8 * job->output_fragments;
    job->sums = sparse_reserve(staging, parts * 16 * job->input_fragments * row_bytes);
    job->bias_sums = sparse_reserve(staging, tc_round_up(job->bias_parts, 4) * row_bytes);
    gradient->rows.sums = job->bias_sums;
    return TC_OK;
}

tc_status sparse_gradient_run(sparse_queue queue, const sparse_gradient *gradient) {
    const sparse_gradient_arguments *job = &gradient->job;
    const sparse_rows_arguments *rows = &gradient->rows;
    size_t blocks = (size_t)job->first_part[job->offsets] * job->row_tiles * job->column_tiles;
    TC_TRY(sparse_launch(sparse_followed(queue), gradient->kernel, blocks, job));
    if (rows->parts)
        TC_TRY(sparse_launch(sparse_followed(queue), &sparse_sum_rows,
                             rows->parts * tc_ceil_div(job->output_fragments, rows->row_lanes),
                             rows));
    size_t fragments = job->weights ? count_fragments(job) : 0;
    return sparse_launch(queue, &sparse_sum_parts,
                         job->bias_blocks + tc_ceil_div(fragments, WARPS / job->teams), job);
}

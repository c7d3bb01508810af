// Nothing here is timed, since the split decides the order of the sums, and so their bits.
#include "sparse/gradient.h"

#include "runtime/sizes.h"
#include "sparse/kernels/registry.h"
#include "sparse/launch.h"

enum {
    WARPS = SPARSE_THREADS / 32,
    RESERVED_SHARED_BYTES = 1024, // of each block
    LEAST_STEPS = 4,              // of a part, since storing its sums costs one or two
    // Tensor cores truncate their sums, so the error of a part grows as its length: 2^-24 a
    // product.
    MOST_PAIRS = 1 << 15
};

// Gathering a channel of a pair takes about as long as 64 of its products.
static size_t cost_of(const sparse_gradient_tile *tile, const sparse_layer *layer) {
    size_t rows = (size_t)tile->rows;
    size_t columns = (size_t)tile->columns;
    return tc_ceil_div(layer->input.width, rows) * tc_ceil_div(layer->output.width, columns) *
           (64 * (rows + columns) + rows * columns);
}

static const sparse_gradient_tile *cheapest_tile(const sparse_layer *layer) {
    const sparse_gradient_tile *best = NULL;
    for (int i = 0; i < sparse_gradient_tile_count; i++) {
        const sparse_gradient_tile *tile = &sparse_gradient_tiles[i];
        if (tile->code->shared_bytes <= layer->map->home.device.limits.shared_per_block &&
            (!best || cost_of(tile, layer) < cost_of(best, layer)))
            best = tile;
    }
    return best;
}

static size_t resident_blocks(const tc_device_limits *limits, const sparse_gradient_tile *tile) {
    size_t fitting =
        limits->shared_per_multiprocessor / (tile->code->shared_bytes + RESERVED_SHARED_BYTES);
    return (size_t)limits->multiprocessors * tc_max(tc_min(fitting, (size_t)tile->blocks), 1);
}

// Sets first_pair and bias_list, and the steps of each list that is needed.
static void choose_lists(const sparse_layer *layer, uint32_t depth, sparse_gradient_arguments *job,
                         uint32_t *steps) {
    job->bias_list = SPARSE_NONE;
    job->first_pair[0] = 0;
    for (uint32_t list = 0; list <= job->offsets; list++) {
        uint64_t pairs = list < job->offsets ? layer->map->pairs.counts[list] : layer->output.rows;
        if (job->bias && job->bias_list == SPARSE_NONE && pairs == layer->output.rows)
            job->bias_list = list;
        bool needed = list == job->bias_list || (job->weights && list < job->offsets);
        steps[list] = needed ? ((uint32_t)pairs + depth - 1) / depth : 0;
        job->first_pair[list + 1] = job->first_pair[list] + pairs;
    }
}

// Into parts of at most `length` steps. Returns how many there are.
static uint32_t split(sparse_gradient_arguments *job, const uint32_t *steps, uint32_t length) {
    job->first_part[0] = 0;
    for (uint32_t list = 0; list <= job->offsets; list++)
        job->first_part[list + 1] = job->first_part[list] + (steps[list] + length - 1) / length;
    return job->first_part[job->offsets + 1];
}

// The shortest parts that fill no more than a whole number of waves of blocks. Each list's last
// part may be short, so there should be more parts than lists.
static uint32_t split_into_waves(sparse_gradient_arguments *job, const uint32_t *steps,
                                 uint32_t depth, size_t resident) {
    size_t total = 0;
    size_t lists = 0;
    for (uint32_t list = 0; list <= job->offsets; list++) {
        total += steps[list];
        lists += steps[list] != 0;
    }
    size_t tiles = (size_t)job->row_tiles * job->column_tiles;
    size_t least = lists + tc_max(tc_ceil_div(total, MOST_PAIRS / depth), tc_max(lists, 1));
    size_t parts = tc_round_up(least * tiles, resident) / tiles;
    uint32_t low = (uint32_t)tc_max(total / parts, LEAST_STEPS);
    uint32_t high = (uint32_t)tc_max(tc_ceil_div(total, parts - lists), LEAST_STEPS);
    while (high - low > high / 32) {
        uint32_t middle = (low + high) / 2;
        if (split(job, steps, middle) <= parts)
            high = middle;
        else
            low = middle + 1;
    }
    return split(job, steps, high);
}

// A team should have a few parts of the longest list.
static uint32_t count_teams(const sparse_gradient_arguments *job) {
    uint32_t teams = 1;
    for (uint32_t list = 0; list <= job->offsets; list++)
        while (teams < WARPS && job->first_part[list + 1] - job->first_part[list] > 32 * teams)
            teams *= 2;
    return teams;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes them
tc_status sparse_gradient_plan(const sparse_layer *layer, float *weights, float *bias,
                               sparse_gradient *gradient) {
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
    };
    uint32_t steps[SPARSE_MAX_OFFSETS + 1];
    choose_lists(layer, (uint32_t)tile->depth, job, steps);
    size_t parts =
        split_into_waves(job, steps, (uint32_t)tile->depth, resident_blocks(limits, tile));
    job->teams = count_teams(job);
    gradient->kernel = &tile->code[layer->format];
    gradient->work_bytes = parts * (job->input_fragments + 1) * job->output_fragments *
                           SPARSE_FRAGMENT_FLOATS * sizeof(float);
    return TC_OK;
}

tc_status sparse_gradient_run(sparse_queue queue, const sparse_gradient *gradient) {
    const sparse_gradient_arguments *job = &gradient->job;
    size_t blocks = (size_t)job->first_part[job->offsets + 1] * job->row_tiles * job->column_tiles;
    TC_TRY(sparse_launch(sparse_followed(queue), gradient->kernel, blocks, job));
    size_t rows = 1 + (job->weights ? (size_t)job->offsets * job->input_fragments : 0);
    return sparse_launch(queue, &sparse_sum_parts,
                         tc_ceil_div(rows * job->output_fragments, WARPS / job->teams), job);
}

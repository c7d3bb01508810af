#include "fft/kernels/mixed/choice.h"

#include <math.h>

#include "fft/kernels/mixed/points.h"
#include "fft/kernels/mixed/range.h"

enum { SCALE_BYTES = 4 * MIXED_SCALE_WORDS, MOST_TILES = 4, SECTOR_BYTES = 32 };

// ---- Radices

// A real stage of radix R leaves R/2 + 1 points for R/2 pairs, so a long one wastes least. It may
// be on any dimension. Returns the instructions of the stages, for each point that is left.
static double choose_real_stage(const mixed_nest *nest, const double *costs, int most,
                                smooth_tile_shape *shape) {
    enum { OTHER_INSTRUCTIONS = 30 };
    const smooth_tile_shape complex = *shape;
    smooth_demands demands = {.general = true, .plain = true, .most = most};
    double best = INFINITY;
    double stages = INFINITY;
    for (int radix = 2 * most - 1; radix > 0; radix--) {
        const int points = radix / 2 + 1;
        const double waste = 2.0 * points / radix;
        for (int i = 0; i < nest->dimension_count; i++) {
            const int length = (int)nest->dimensions[i].length;
            if (length % radix || (radix == 1 && length > 1))
                continue;
            const int width = mixed_likely_width(
                nest, nest->times, length / radix * nest->dimensions[i].step[nest->times]);
            const double others = costs[(i + 1) % 3] + costs[(i + 2) % 3];
            const double moves = 8.0 / width + OTHER_INSTRUCTIONS;
            if (waste * (others + moves + (isinf(costs[i]) ? 0 : 0.6 * costs[i])) >= best)
                continue;
            double own = 0;
            demands.is_columns =
                i == nest->dimension_count - 1 && shape->order == SMOOTH_BATCH_FASTEST;
            const smooth_radices radices = smooth_choose_real_radices(length, radix, demands, &own);
            if (waste * (others + moves + own) < best) {
                best = waste * (others + moves + own);
                stages = others + own;
                *shape = complex;
                shape->radices[i] = radices;
            }
        }
    }
    return stages;
}

// None is over `most`. Returns their instructions for each word, or INFINITY.
static double choose_radices(const mixed_nest *nest, int most, smooth_tile_shape *shape) {
    double costs[FFT_MAX_RANK] = {0};
    for (int i = 0; i < nest->dimension_count; i++) {
        const smooth_demands demands = {
            .gathered = i == nest->dimension_count - 1 && !nest->is_real &&
                        nest->run[nest->frequencies] > mixed_lane_bytes(nest, nest->frequencies),
            .is_columns = i == nest->dimension_count - 1 && shape->order == SMOOTH_BATCH_FASTEST,
            .general = true,
            .plain = true,
            .most = most};
        shape->radices[i] =
            smooth_choose_radices((int)nest->dimensions[i].length, demands, &costs[i]);
    }
    return nest->is_real ? choose_real_stage(nest, costs, most, shape)
                         : costs[0] + costs[1] + costs[2];
}

// ---- Tiles

// A table's offsets have 32 bits.
static bool has_short_offsets(const mixed_nest *nest, int64_t transforms) {
    double most = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        double bytes = (double)nest->loops->step[io] * (double)(transforms - 1);
        for (int i = 0; i < nest->dimension_count; i++)
            bytes +=
                2.0 * (double)nest->dimensions[i].step[io] * (double)nest->dimensions[i].length;
        most = bytes > most ? bytes : most;
    }
    return most < UINT32_MAX;
}

// A walk counts its points in 16 bits. With a short last axis, a half spectrum has up to twice as
// many as the tile has words.
static bool has_short_walks(const mixed_nest *nest, int64_t transforms) {
    int64_t points = transforms;
    for (int i = 0; i < nest->dimension_count; i++)
        points *= nest->dimensions[i].kept;
    return points <= UINT16_MAX;
}

// A sweep takes vectors that are of one transform, or of four. It finds an amax only in the former.
static smooth_batch_order order_of(const mixed_nest *nest, mixed_level level) {
    const bool is_columns = nest->batch_goes_on[nest->times] &&
                            nest->run[nest->times] == mixed_lane_bytes(nest, nest->times);
    if (level < MIXED_MAPPED || !nest->pass->scaling.dynamic)
        return is_columns ? SMOOTH_BATCH_FASTEST : SMOOTH_BATCH_SLOWEST;
    return is_columns && mixed_amax_source_of(nest) != MIXED_AMAX_OF_TILE ? SMOOTH_BATCH_FASTEST
                                                                          : SMOOTH_BATCH_ALIGNED;
}

// Variant 0 is the usual one. The others have half the runs, or more or fewer points.
static bool fit_tile(const mixed_choice *choice, int number, smooth_tile_shape shape, int variant,
                     const tc_device_limits *limits, smooth_choice *tile) {
    static const int points[MOST_TILES] = {8192, 12288, 8192, 4096};
    const mixed_nest *nest = &choice->nests[number];
    const bool is_mapped = choice->level == MIXED_MAPPED;
    smooth_request request = {
        .points = mixed_words(&shape),
        .transforms = nest->transforms * (choice->count == 2 ? nest->pass->batch[0] : 1),
        .length = nest->loops->length,
        .tile_points = points[variant],
        .scale_bytes = is_mapped ? SCALE_BYTES : 0,
        .more_bytes = (is_mapped ? 7 * SCALE_BYTES : 0) + MIXED_BOARD_BYTES + 12,
        .keeps_padding = choice->level == MIXED_LEAN};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        if (!nest->batch_goes_on[io] || nest->run[io] >= SMOOTH_RUN_BYTES)
            continue;
        request.run =
            fft_most(request.run, ((SMOOTH_RUN_BYTES >> variant / 2) - 1) / nest->run[io] + 1);
        request.sector = fft_most(request.sector, SECTOR_BYTES / nest->run[io]);
    }
    if (!smooth_fit_tile(&request, shape, limits, tile))
        return false;
    if (is_mapped && nest->pass->scaling.dynamic && shape.order == SMOOTH_BATCH_FASTEST &&
        tile->layout.shape.transforms % 4) {
        shape.order = SMOOTH_BATCH_ALIGNED;
        return fit_tile(choice, number, shape, variant, limits, tile);
    }
    return tile->layout.digit_count <= MIXED_MAX_STAGES &&
           has_short_offsets(nest, tile->layout.shape.transforms) &&
           has_short_walks(nest, tile->layout.shape.transforms);
}

// Tries each variant of the tiles for a kernel, and keeps the cheapest in `best`.
static void try_kernel(mixed_choice *choice, const smooth_kernel *kernel,
                       const smooth_tile_shape *shapes, const tc_device_limits *limits,
                       mixed_choice *best) {
    smooth_choice tiles[2][MOST_TILES];
    int counts[2] = {0, choice->count == 1};
    for (int i = 0; i < choice->count; i++)
        for (int variant = 0; variant < MOST_TILES; variant++)
            counts[i] += fit_tile(choice, i, shapes[i], variant, limits, &tiles[i][counts[i]]);
    for (int both = 0; both < counts[0] * counts[1]; both++) {
        size_t bytes = 0;
        for (int i = 0; i < choice->count; i++) {
            choice->tiles[i] = tiles[i][i ? both / counts[0] : both % counts[0]];
            bytes = choice->tiles[i].shared_bytes > bytes ? choice->tiles[i].shared_bytes : bytes;
        }
        for (int i = 0; i < choice->count; i++) {
            choice->tiles[i].kernel = kernel;
            choice->tiles[i].shared_bytes = bytes / 16 * 16;
        }
        choice->cost = mixed_launch_cost(choice, limits);
        if (choice->cost < best->cost)
            *best = *choice;
    }
}

static smooth_tile_shape first_shape(const mixed_choice *choice, int number) {
    const mixed_nest *nest = &choice->nests[number];
    return (smooth_tile_shape){.dimension_count = nest->dimension_count,
                               .order = order_of(nest, choice->level),
                               .transforms = 1};
}

// A specialised kernel is lean, and has the strides of padded rows built in.
static bool try_specialised(mixed_choice *choice, const tc_device_limits *limits,
                            mixed_choice *best) {
    const mixed_nest *nest = choice->nests;
    const smooth_kernel *kernel =
        smooth_find_kernel(&mixed_family, SMOOTH_PLAIN, 0, nest->dimensions->length);
    smooth_tile_shape shape = first_shape(choice, 0);
    if (!kernel || choice->level != MIXED_LEAN || nest->dimension_count > 1 ||
        shape.order == SMOOTH_BATCH_FASTEST)
        return false;
    choice->stages[0] = choose_radices(nest, SMOOTH_MAX_RADIX, &shape);
    shape.radices[0] = kernel->radices;
    if (smooth_try_layout(&(smooth_request){0}, &shape, true, limits->shared_per_block,
                          &(smooth_choice){0}))
        try_kernel(choice, kernel, &shape, limits, best);
    return !isinf(best->cost);
}

// Larger radices make fewer stages, but leave registers for fewer warps.
bool mixed_choose(const fft_pass *pass, const tc_device_limits *limits, mixed_choice *best) {
    mixed_choice choice = {.count = 1 + pass->relays,
                           .level = pass->relays ? MIXED_GENERAL : MIXED_LEAN};
    best->cost = INFINITY;
    for (int i = 0; i < choice.count; i++) {
        if (!mixed_nest_of(&pass[i], pass->relays, &choice.nests[i]))
            return false;
        choice.level = (mixed_level)fft_most(choice.level, mixed_level_of(&choice.nests[i]));
    }
    const bool carries = pass->family == &mixed_carried_family;
    if (!carries && try_specialised(&choice, limits, best))
        return true;
    choice.level = (mixed_level)fft_most(choice.level, MIXED_GENERAL);
    const bool is_mapped = choice.level == MIXED_MAPPED;
    const smooth_role role =
        (smooth_role)(carries ? SMOOTH_CARRIED + is_mapped
                              : (is_mapped ? SMOOTH_MAPPED : SMOOTH_PLAIN) + pass->relays);
    for (int most = SMOOTH_MAX_RADIX, largest = 0; most >= 16; most = (largest - 1) / 8 * 8) {
        smooth_tile_shape shapes[2];
        largest = 1;
        for (int i = 0; i < choice.count; i++) {
            shapes[i] = first_shape(&choice, i);
            choice.stages[i] = choose_radices(&choice.nests[i], most, &shapes[i]);
            if (isinf(choice.stages[i]))
                return !isinf(best->cost);
            for (int j = 0; j < shapes[i].dimension_count; j++)
                largest = (int)fft_most(largest, shapes[i].radices[j].largest);
        }
        const smooth_kernel *kernel = smooth_find_kernel(&mixed_family, role, largest, 0);
        if (kernel)
            try_kernel(&choice, kernel, shapes, limits, best);
    }
    return !isinf(best->cost);
}

#include "fft/kernels/pow2/route.h"

#include <float.h>

#include "fft/kernels/pow2/pass.h"

// Delays on an H100, as the points that one multiprocessor copies meanwhile.
static const double launch_delay = 7700;
static const double cluster_delay = 6300;
static const double delay_per_point = 0.73; // of a block that has its multiprocessor to itself
// In copies. In place, passes that reorder need a workspace, and take it a portion at a time.
static const double reordering_cost = 0.1;
static const double folding_cost = 1.1;    // where a tile cannot do it
static const double scattering_cost = 1.5; // of an end whose neighbouring points lie apart

typedef struct {
    const fft_problem *problem;
    const tc_device_limits *limits;
    int64_t bytes_each, bytes_in_all;
    double share; // the points of a call for each multiprocessor
    bool along_batch;
    int fewest_passes, most_passes;
    double scattered[FFT_ENDS]; // what each pass pays for the input's and the output's layout
    fft_route trial, best;
    double best_cost;
} route_search;

// Passes gain from meeting in L2 only if the whole batch would not stay there anyway, and if the
// transform between the two passes does.
static bool suits_relay(const route_search *search) {
    int64_t l2_bytes = (int64_t)search->limits->l2_bytes;
    return search->problem->batch_rank == 1 && search->bytes_in_all > l2_bytes / 2 &&
           search->bytes_each <= l2_bytes / 3;
}

static bool is_usable(const route_search *search, const fft_kernel *kernel) {
    return kernel->code.shared_bytes <= search->limits->shared_per_block &&
           kernel->code.cluster_blocks <= search->limits->cluster_blocks &&
           (kernel->pass_count == 1 || suits_relay(search));
}

// In copies. A small call takes as long as one tile does, however few tiles there are.
static double kernel_cost(const route_search *search, const fft_kernel *kernel) {
    int blocks = kernel->code.cluster_blocks;
    double one_tile = delay_per_point * (1 << fft_tile_bits(&kernel->passes[0].shape)) / blocks +
                      (blocks > 1 ? cluster_delay : 0);
    double all_tiles = kernel->cost * search->share;
    return (launch_delay + (one_tile > all_tiles ? one_tile : all_tiles)) / search->share;
}

// What only a whole route shows.
static double finishing_cost(const route_search *search, const fft_split *split) {
    const fft_problem *problem = search->problem;
    fft_folding_place folding =
        fft_folding_place_of(problem, search->trial.kernels[0], split->pass_count == 1);
    fft_geometry geometry = fft_geometry_of(problem, split, folding);
    double cost = folding == FFT_IN_MEMORY ? folding_cost + launch_delay / search->share : 0;
    for (int pass = 0; pass < split->pass_count; pass++) {
        fft_pass_plan plan = fft_pass_plan_for(split, &geometry, pass);
        cost += fft_pass_idle_cost(&plan, geometry.batch[0]);
    }
    if (!problem->out_of_place_only && search->trial.count > 1 && fft_split_reorders(split))
        cost += reordering_cost;
    return cost;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a route is long
static void explore(route_search *search, const fft_split *split, double cost) {
    if (fft_split_is_complete(split)) {
        if (split->pass_count < search->fewest_passes)
            return;
        cost += finishing_cost(search, split);
        if (cost < search->best_cost) {
            search->best = search->trial;
            search->best_cost = cost;
        }
        return;
    }
    bool is_first = split->pass_count == 0;
    cost += search->scattered[is_first ? FFT_INPUT : FFT_OUTPUT] + search->scattered[FFT_OUTPUT];
    // No pass takes less than a copy.
    if (cost + 1 + launch_delay / search->share >= search->best_cost ||
        split->pass_count == search->most_passes)
        return;
    for (int i = fft_kernel_count - 1; i >= 0; i--) {
        const fft_kernel *kernel = fft_kernels[i];
        if ((kernel->passes[0].shape.pattern == FFT_COLUMNS) !=
                (search->along_batch || !is_first) ||
            !kernel->pass_count || !is_usable(search, kernel))
            continue;
        double with_it = cost + kernel_cost(search, kernel);
        if (with_it >= search->best_cost)
            continue;
        fft_split longer = *split;
        if (!fft_split_extend(&longer, kernel))
            continue;
        search->trial.kernels[search->trial.count++] = kernel;
        explore(search, &longer, with_it);
        search->trial.count--;
    }
}

// `fastest` is the axis along which the passes' neighbouring threads will lie.
static void explore_along(route_search *search, const fft_split *start, const fft_span *fastest) {
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        search->scattered[end] = fastest->stride[end] > 2 ? scattering_cost : 0;
    // Each pass rounds to BF16, as does folding, and five such roundings would be too many.
    int limit = FFT_MAX_PASSES - (search->problem->format[FFT_INPUT] == FFT_BF16 &&
                                  search->problem->kind != FFT_C2C);
    // Short routes come first, and their costs cut the search of the longer ones short.
    for (search->most_passes = 2; search->most_passes <= limit; search->most_passes++) {
        bool had_route = search->best.count > 0 && search->most_passes > 2;
        search->fewest_passes = search->most_passes > 2 ? search->most_passes : 1;
        explore(search, start, 0);
        if (had_route)
            break;
    }
}

static bool add_unfolding(fft_route *route) {
    for (int i = 0; i < fft_kernel_count; i++) {
        if (fft_kernels[i]->pass_count == 0) {
            route->kernels[route->count++] = fft_kernels[i];
            return true;
        }
    }
    return false;
}

bool fft_route_complete(const fft_problem *problem, fft_route *route) {
    if (!route->count)
        return false;
    bool alone = route->count == 1 && route->kernels[0]->pass_count == 1;
    return problem->kind != FFT_R2C ||
           fft_folding_place_of(problem, route->kernels[0], alone) != FFT_IN_MEMORY ||
           add_unfolding(route);
}

tc_status fft_route_choose(const fft_problem *problem, const tc_device_limits *limits,
                           fft_route *route) {
    fft_split start = fft_split_start(problem);
    int64_t transforms = fft_problem_transforms(problem);
    int64_t points = (transforms ? transforms : 1) << start.total_bits;
    route_search search = {.problem = problem,
                           .limits = limits,
                           .bytes_each = (int64_t)FFT_POINT_BYTES << start.total_bits,
                           .bytes_in_all = transforms ? points * FFT_POINT_BYTES : 0,
                           .share = (double)points / limits->multiprocessors,
                           .best_cost = DBL_MAX};
    const fft_span *batch = &problem->batch[fft_closest_batch_axis(problem)];
    const fft_span *axis = start.axis_count ? &problem->axes[start.problem_axis[0]] : batch;
    explore_along(&search, &start, axis);
    search.along_batch = batch->length > 1 && batch->stride[FFT_OUTPUT] < axis->stride[FFT_OUTPUT];
    if (search.along_batch)
        explore_along(&search, &start, batch);
    if (!fft_route_complete(problem, &search.best))
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "this build has no kernels for a transform of %lld points that fit in the "
                       "device's %zu bytes of shared memory a block",
                       (long long)fft_problem_points(problem), limits->shared_per_block);
    *route = search.best;
    return TC_OK;
}

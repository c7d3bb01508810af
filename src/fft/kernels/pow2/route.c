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
    double scattered[FFT_IO]; // what each pass pays for the input's and the output's layout
    pow2_route trial, best;
    double best_cost;
} route_search;

// Passes gain from meeting in L2 only if the whole batch would not stay there anyway, and if the
// transform between the two passes does.
static bool suits_relay(const route_search *search) {
    int64_t l2_bytes = (int64_t)search->limits->l2_bytes;
    return search->problem->batch_rank == 1 && search->bytes_in_all > l2_bytes / 2 &&
           search->bytes_each <= l2_bytes / 3;
}

static bool is_usable(const route_search *search, const pow2_kernel *kernel) {
    return kernel->code.shared_bytes <= search->limits->shared_per_block &&
           kernel->code.cluster_blocks <= search->limits->cluster_blocks &&
           (kernel->pass_count == 1 || suits_relay(search));
}

// In copies. A small call takes as long as one tile does, however few tiles there are.
static double kernel_cost(const route_search *search, const pow2_kernel *kernel) {
    int blocks = kernel->code.cluster_blocks;
    double one_tile = delay_per_point * (1 << pow2_tile_bits(&kernel->passes[0].shape)) / blocks +
                      (blocks > 1 ? cluster_delay : 0);
    double all_tiles = kernel->cost * search->share;
    return (launch_delay + (one_tile > all_tiles ? one_tile : all_tiles)) / search->share;
}

// What only a whole route shows.
static double finishing_cost(const route_search *search, const pow2_split *split) {
    const fft_problem *problem = search->problem;
    pow2_folding_place real_step =
        pow2_folding_place_of(problem, search->trial.kernels[0], split->pass_count == 1);
    pow2_geometry geometry = pow2_geometry_of(problem, split, real_step);
    double cost = real_step == POW2_IN_MEMORY ? folding_cost + launch_delay / search->share : 0;
    for (int pass = 0; pass < split->pass_count; pass++) {
        pow2_pass_plan plan = pow2_pass_plan_for(split, &geometry, pass);
        cost += pow2_pass_idle_cost(&plan, geometry.batch[0]);
    }
    if (!problem->out_of_place_only && search->trial.count > 1 && pow2_split_reorders(split))
        cost += reordering_cost;
    return cost;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a route is long
static void explore(route_search *search, const pow2_split *split, double cost) {
    if (pow2_split_is_complete(split)) {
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
    for (int i = pow2_kernel_count - 1; i >= 0; i--) {
        const pow2_kernel *kernel = pow2_kernels[i];
        if ((kernel->passes[0].shape.pattern == POW2_COLUMNS) !=
                (search->along_batch || !is_first) ||
            !kernel->pass_count || !is_usable(search, kernel))
            continue;
        double with_it = cost + kernel_cost(search, kernel);
        if (with_it >= search->best_cost)
            continue;
        pow2_split longer = *split;
        if (!pow2_split_extend(&longer, kernel))
            continue;
        search->trial.kernels[search->trial.count++] = kernel;
        explore(search, &longer, with_it);
        search->trial.count--;
    }
}

// `fastest` is the axis along which the passes' neighbouring threads will lie.
static void explore_along(route_search *search, const pow2_split *start, const fft_span *fastest) {
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        search->scattered[io] = fastest->stride[io] > 2 ? scattering_cost : 0;
    // Each pass rounds to BF16, as does folding, and five such roundings would be too many.
    int limit = POW2_MAX_PASSES - (search->problem->format[FFT_INPUT] == FFT_BF16 &&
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

static bool add_postprocessing(pow2_route *route) {
    for (int i = 0; i < pow2_kernel_count; i++) {
        if (pow2_kernels[i]->pass_count == 0) {
            route->kernels[route->count++] = pow2_kernels[i];
            return true;
        }
    }
    return false;
}

bool pow2_route_complete(const fft_problem *problem, pow2_route *route) {
    if (!route->count)
        return false;
    bool alone = route->count == 1 && route->kernels[0]->pass_count == 1;
    return problem->kind != FFT_R2C ||
           pow2_folding_place_of(problem, route->kernels[0], alone) != POW2_IN_MEMORY ||
           add_postprocessing(route);
}

tc_status pow2_route_choose(const fft_problem *problem, const tc_device_limits *limits,
                            pow2_route *route) {
    pow2_split start = pow2_split_start(problem);
    int64_t transforms = fft_problem_transforms(problem);
    int64_t points = (transforms ? transforms : 1) << start.total_bits;
    route_search search = {.problem = problem,
                           .limits = limits,
                           .bytes_each = (int64_t)FFT_POINT_BYTES << start.total_bits,
                           .bytes_in_all = transforms ? points * FFT_POINT_BYTES : 0,
                           .share = (double)points / limits->multiprocessors,
                           .best_cost = DBL_MAX};
    const fft_span *batch = &problem->batch[pow2_closest_batch_axis(problem)];
    const fft_span *axis = start.axis_count ? &problem->axes[start.problem_axis[0]] : batch;
    explore_along(&search, &start, axis);
    search.along_batch = batch->length > 1 && batch->stride[FFT_OUTPUT] < axis->stride[FFT_OUTPUT];
    if (search.along_batch)
        explore_along(&search, &start, batch);
    if (!pow2_route_complete(problem, &search.best))
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "this build has no kernels for a transform of %lld points that fit in the "
                       "device's %zu bytes of shared memory a block",
                       (long long)fft_problem_points(problem), limits->shared_per_block);
    *route = search.best;
    return TC_OK;
}

#include "stencil/layout.h"

#include <math.h>

#include "runtime/pipeline/pipeline.h"
#include "runtime/sizes.h"

// Larger slabs gain nothing, and pageable data needs as much pinned memory for each.
enum { LARGEST_SLAB_BYTES = 512 << 20, IN_CORE_SLAB_BYTES = 32 << 20, MOST_CHOSEN_STEPS = 128 };

// An H100's, roughly. Only their ratios matter, and only to speed.
static const double LINK_RATE = 45e9, MEMORY_RATE = 2.4e12;
static const double LAUNCH_SECONDS = 4e-6, SLAB_SECONDS = 40e-6;

// Slabs start and end where layers of cubes do, so that each is decoded and written back alone.
static size_t grain_of(const stencil_problem *problem) {
    return problem->bits ? STENCIL_CUBE : 1;
}

static size_t arrays_of(const stencil_problem *problem) {
    return (size_t)problem->order + problem->per_cell;
}

size_t stencil_lag(const stencil_problem *problem, size_t steps) {
    return tc_round_up(steps * problem->radius, grain_of(problem));
}

static stencil_layout with_rings(const stencil_problem *problem, size_t ring) {
    size_t row_bytes = tc_round_up(problem->nx, STENCIL_CUBE) * problem->value_bytes;
    size_t rings_bytes = (2 + (size_t)problem->per_cell) * ring * problem->ny * row_bytes;
    return (stencil_layout){.ring = ring,
                            .row_bytes = row_bytes,
                            .plane_bytes = problem->ny * row_bytes,
                            .rings_bytes = rings_bytes,
                            .device_bytes = rings_bytes + STENCIL_FLAG_BYTES};
}

static stencil_layout in_core(const stencil_problem *problem) {
    stencil_layout layout = with_rings(problem, problem->nz);
    layout.in_core = true;
    layout.depth = TC_PIPELINE_DEPTH;
    layout.slab = tc_min(problem->nz,
                         tc_ceil_div(IN_CORE_SLAB_BYTES, arrays_of(problem) * layout.plane_bytes));
    return layout;
}

// Behind the slabs in flight a ring keeps the planes still on their way through the visit's steps,
// and those that the last step reads.
static stencil_layout in_slabs(const stencil_problem *problem, size_t steps, int depth,
                               size_t slab) {
    stencil_layout layout = with_rings(problem, (size_t)depth * slab + stencil_lag(problem, steps) +
                                                    stencil_lag(problem, 1));
    size_t cubes = tc_ceil_div(problem->ny, STENCIL_CUBE) * tc_ceil_div(problem->nx, STENCIL_CUBE);
    layout.depth = depth;
    layout.visit_steps = steps;
    layout.slab = slab;
    layout.layer_bytes = cubes * problem->bits * 8;
    size_t layers_bytes = arrays_of(problem) * layout.layer_bytes;
    layout.slot_bytes = slab / STENCIL_CUBE * layers_bytes;
    layout.device_bytes += (size_t)depth * layout.slot_bytes;
    layout.store_bytes = tc_ceil_div(problem->nz, STENCIL_CUBE) * layers_bytes;
    return layout;
}

size_t stencil_least_budget(const stencil_problem *problem) {
    stencil_layout least = in_slabs(problem, tc_max(problem->visit_steps, 1), 1, grain_of(problem));
    return tc_min(in_core(problem).device_bytes, least.device_bytes);
}

// For one step of one plane.
static double expected_seconds(const stencil_problem *problem, const stencil_layout *layout) {
    static const double link_use[TC_PIPELINE_DEPTH + 1] = {0, 0.5, 0.85, 1};
    double slab = (double)layout->slab;
    double arrays = (double)arrays_of(problem);
    double plane_bytes = (double)layout->plane_bytes;
    double sent = problem->bits ? (double)layout->layer_bytes / STENCIL_CUBE : plane_bytes;
    double one_way_planes = 2 * slab + (double)stencil_lag(problem, layout->visit_steps);
    double visit = arrays * sent / LINK_RATE / link_use[layout->depth] *
                       (1 + one_way_planes / (double)problem->nz) +
                   SLAB_SECONDS / slab;
    double moved = (arrays + 1 + 2 * (double)problem->radius / slab) * plane_bytes;
    return visit / (double)layout->visit_steps + moved / MEMORY_RATE + LAUNCH_SECONDS / slab;
}

stencil_layout stencil_layout_within(const stencil_problem *problem, size_t budget) {
    stencil_layout best = in_core(problem);
    if (best.device_bytes <= budget)
        return best;
    size_t grain = grain_of(problem);
    size_t largest_slab = tc_max(
        tc_min(problem->nz, LARGEST_SLAB_BYTES / (arrays_of(problem) * best.plane_bytes)), grain);
    size_t most_steps = problem->visit_steps ? problem->visit_steps : MOST_CHOSEN_STEPS;
    double best_seconds = INFINITY;
    for (size_t steps = tc_max(problem->visit_steps, 1); steps <= most_steps; steps++) {
        for (int depth = 1; depth <= TC_PIPELINE_DEPTH; depth++) {
            for (size_t slab = grain; slab <= largest_slab;
                 slab = tc_round_up(slab + slab / 16 + 1, grain)) {
                stencil_layout layout = in_slabs(problem, steps, depth, slab);
                if (layout.device_bytes > budget)
                    break;
                double seconds = expected_seconds(problem, &layout);
                if (seconds < best_seconds) {
                    best_seconds = seconds;
                    best = layout;
                }
            }
        }
    }
    return best;
}

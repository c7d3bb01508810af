#include "fft/kernels/pow2/plan.h"

enum { SLOT_BUDGET_BYTES = 64 << 20, SLOT_ALIGNMENT = 512 };

static int64_t clamped(int64_t value, int64_t least, int64_t most) {
    value = value < most ? value : most;
    return value > least ? value : least;
}

// The second pass should find its transform written without waiting, so the first leads by about
// as much as it has in shared memory at once, if L2 can spare that. The ring has room for the lead,
// and for what the second pass is reading.
static void size_relay(fft_plan *plan, const pow2_split *split, const tc_device_limits *limits) {
    int64_t bytes = (int64_t)FFT_POINT_BYTES << split->total_bits;
    plan->counter_bytes = (sizeof(pow2_relay_counters) / SLOT_ALIGNMENT + 1) * SLOT_ALIGNMENT;
    int64_t tile_bytes = (int64_t)FFT_POINT_BYTES << pow2_tile_bits(&split->passes[0]->shape);
    int64_t at_once = limits->multiprocessors * (int64_t)limits->shared_per_multiprocessor * 2 / 5;
    int64_t most =
        clamped((SLOT_BUDGET_BYTES - (int64_t)plan->counter_bytes) / bytes, 2, POW2_MAX_SLOTS);
    int64_t lead_bytes = clamped(at_once, 0, (int64_t)limits->l2_bytes / 5);
    lead_bytes = clamped(lead_bytes, tile_bytes, (most - 1) * bytes);
    plan->lead = (int)(lead_bytes / tile_bytes);
    plan->ring_length = (int)clamped((lead_bytes * 3 / 2 + bytes - 1) / bytes + 1, 2, most);
}

static bool needs_slots(const pow2_geometry *geometry, const pow2_split *split, bool in_place) {
    if (split->pass_count == 1)
        return false;
    // A real output with rows of length 1 has no room for imaginary parts.
    return geometry->buffers[POW2_TARGET].imaginary == POW2_NO_IMAGINARY ||
           (in_place &&
            (pow2_split_reorders(split) || pow2_pass_loads_preprocessed(geometry, true)));
}

static void lay_out(fft_plan *plan, const pow2_split *split, pow2_folding_place real_step,
                    bool in_place) {
    pow2_course *course = &plan->courses[in_place];
    pow2_geometry *geometry = &course->geometry;
    course->problem = fft_problem_placed(&plan->problem, in_place);
    *geometry = pow2_geometry_of(&course->problem, split, real_step);
    if (geometry->batch[0] && needs_slots(geometry, split, in_place)) {
        int64_t bytes = (int64_t)FFT_POINT_BYTES << split->total_bits;
        course->portion_axis = geometry->batch_axis;
        course->slots = clamped(plan->counter_bytes ? plan->ring_length : SLOT_BUDGET_BYTES / bytes,
                                1, geometry->batch[course->portion_axis]);
        pow2_geometry_use_slots(geometry, split, course->slots);
        size_t workspace = plan->counter_bytes + (size_t)(course->slots * bytes);
        plan->workspace_bytes =
            workspace > plan->workspace_bytes ? workspace : plan->workspace_bytes;
    }
    for (int pass = 0; pass < split->pass_count; pass++)
        course->passes[pass] = pow2_pass_plan_for(split, geometry, pass);
    if (plan->pass_count > split->pass_count)
        course->passes[split->pass_count] = pow2_postprocessing_plan(geometry);
}

int64_t pow2_postprocessing_blocks(const pow2_spectrum *spectrum, int64_t transforms) {
    return ((transforms << POW2_PAIR_BITS(spectrum)) + POW2_POSTPROCESS_PAIRS - 1) /
           POW2_POSTPROCESS_PAIRS;
}

// A launch counts its tiles in 31 bits.
static tc_status check_tiles(const fft_plan *plan, const pow2_course *course) {
    int64_t count = course->geometry.batch[0];
    for (int pass = 0; pass < plan->pass_count && count; pass++) {
        int64_t tiles = pow2_pass_tiles(&course->passes[pass], count);
        if (tiles > INT32_MAX)
            return TC_FAIL(TC_INVALID_SIZE,
                           "a batch of %lld such transforms takes %lld tiles, past the limit of "
                           "2^31 - 1 in one launch; split the batch",
                           (long long)fft_problem_transforms(&plan->problem), (long long)tiles);
    }
    return TC_OK;
}

tc_status fft_plan_make(const fft_problem *problem, const pow2_route *route,
                        const tc_device_limits *limits, fft_plan *plan) {
    pow2_split split = pow2_split_start(problem);
    for (int i = 0; i < route->count; i++)
        if (!pow2_split_extend(&split, route->kernels[i]))
            return TC_FAIL(TC_INTERNAL_ERROR, "the kernel %s does not fit its place in the plan",
                           route->kernels[i]->code.name);
    pow2_folding_place real_step =
        pow2_folding_place_of(problem, route->kernels[0], split.pass_count == 1);
    bool postprocesses = route->kernels[route->count - 1]->pass_count == 0;
    if (!pow2_split_is_complete(&split) ||
        postprocesses != (problem->kind == FFT_R2C && real_step == POW2_IN_MEMORY))
        return TC_FAIL(TC_INTERNAL_ERROR, "the plan's kernels leave the transform unfinished");

    *plan = (fft_plan){
        .problem = *problem, .route = *route, .pass_count = split.pass_count + postprocesses};
    if (route->kernels[0]->pass_count == 2)
        size_relay(plan, &split, limits);
    plan->workspace_bytes = plan->counter_bytes;
    for (int in_place = 0; in_place <= !problem->out_of_place_only; in_place++) {
        lay_out(plan, &split, real_step, in_place);
        TC_TRY(check_tiles(plan, &plan->courses[in_place]));
    }
    return TC_OK;
}

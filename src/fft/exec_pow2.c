// Launches a transform's kernels for one call.
#include <stdatomic.h>

#include "fft/exec.h"
#include "fft/kernels/pow2/bind.h"

// Part of the batch, and where its passes meet.
typedef struct {
    const fft_transform *transform;
    const pow2_course *course;
    const fft_call *call;
    const tc_function *functions; // as they fit on the call's stream
    const uint16_t *in;
    uint16_t *between, *out;
    int64_t count; // along the geometry's first batch axis
    bool is_followed;
} chunk;

static void pass_arguments(const chunk *part, int pass, int64_t count, pow2_arguments *arguments) {
    const pow2_pass_plan *plan = &part->course->passes[pass];
    pow2_pass_call pass_call = {.in = plan->is_first ? part->in : part->between,
                                .out = plan->is_last || !plan->info ? part->out : part->between,
                                .count = count,
                                .scale = part->call->scale,
                                .inverse = part->call->inverse};
    pow2_bind(plan, &part->course->geometry, &pass_call, arguments);
}

// Clusters loop over tiles, so a launch needs no more of them than the device holds.
static uint32_t blocks_for(const tc_function *function, uint32_t tiles) {
    uint32_t cluster = (uint32_t)function->kernel->cluster_blocks;
    uint32_t resident = (uint32_t)function->resident_blocks / cluster;
    return cluster > 1 && tiles > resident ? resident * cluster : tiles * cluster;
}

static tc_status run_pass(const chunk *part, int pass, const tc_function *function,
                          bool is_followed) {
    pow2_arguments arguments;
    pass_arguments(part, pass, part->count, &arguments);
    uint32_t blocks =
        part->course->passes[pass].info
            ? blocks_for(function, arguments.tile_count)
            : (uint32_t)pow2_postprocessing_blocks(&arguments.spectrum, arguments.tile_count);
    return tc_device_launch(&part->transform->device, function, blocks, &arguments,
                            part->call->stream, is_followed);
}

// An odd number that has nothing to do with the last launch's, and its inverse by Newton's method:
// x = stamp is right to 3 bits, and each x (2 - stamp x) doubles them.
static void stamp_relay(pow2_relay *relay) {
    static atomic_uint launches;
    uint32_t hash = atomic_fetch_add_explicit(&launches, 1, memory_order_relaxed) + 1;
    for (int round = 0; round < 2; round++) {
        hash *= 0x9E3779B1U;
        hash ^= hash >> 15;
    }
    relay->stamp = relay->stamp_inverse = hash | 1;
    for (int bits = 3; bits < 32; bits *= 2)
        relay->stamp_inverse *= 2 - relay->stamp * relay->stamp_inverse;
}

static tc_status run_relay(const chunk *part, const tc_function *function, bool is_followed) {
    const fft_plan *plan = &part->transform->plan;
    const tc_device *device = &part->transform->device;
    pow2_relay relay = {.counters = part->call->workspace,
                        .transforms = (uint32_t)part->count,
                        .lead = (uint32_t)plan->lead,
                        .ring = part->course->slots > 0,
                        .slots = fft_divider_of((uint32_t)plan->ring_length)};
    for (pow2_buffer buffer = POW2_SOURCE; buffer < POW2_BUFFERS; buffer++)
        relay.distance[buffer] = part->course->geometry.buffers[buffer].batch[0];
    for (int pass = 0; pass < 2; pass++)
        pass_arguments(part, pass, 1, &relay.passes[pass]);
    relay.first_tiles = fft_divider_of(relay.passes[0].tile_count);
    relay.round = fft_divider_of(relay.passes[0].tile_count + relay.passes[1].tile_count);
    stamp_relay(&relay);
    TC_TRY(tc_device_zero(device, relay.counters, sizeof *relay.counters, part->call->stream));
    return tc_device_launch(device, function, relay.lead + relay.transforms * relay.round.divisor,
                            &relay, part->call->stream, is_followed);
}

static tc_status run_kernels(const chunk *part) {
    const pow2_route *route = &part->transform->plan.route;
    for (int i = 0, pass = 0; i < route->count; pass += route->kernels[i++]->pass_count) {
        const tc_function *function = &part->functions[i];
        const bool is_followed = part->is_followed || i + 1 < route->count;
        TC_TRY(route->kernels[i]->pass_count == 2 ? run_relay(part, function, is_followed)
                                                  : run_pass(part, pass, function, is_followed));
    }
    return TC_OK;
}

// One batch axis goes through the slots, a portion at a time, at each place along the others.
// A relay turns its slots over by itself.
static tc_status run_through_slots(chunk part) {
    const fft_plan *plan = &part.transform->plan;
    const fft_problem *problem = &part.course->problem;
    int64_t lengths[FFT_MAX_RANK] = {part.count, 1, 1};
    for (int axis = 1; axis < problem->batch_rank; axis++)
        lengths[axis] = problem->batch[axis].length;
    int along = part.course->portion_axis;
    int64_t steps[FFT_MAX_RANK] = {1, 1, 1};
    steps[along] = plan->counter_bytes ? lengths[along] : part.course->slots;
    part.between = (uint16_t *)part.call->workspace + plan->counter_bytes / FFT_HALF_BYTES;

    for (int64_t at[FFT_MAX_RANK] = {0}; at[0] < lengths[0];) {
        part.in = part.call->in;
        part.out = part.call->out;
        for (int axis = 0; axis < problem->batch_rank; axis++) {
            part.in += at[axis] * problem->batch[axis].stride[FFT_INPUT];
            part.out += at[axis] * problem->batch[axis].stride[FFT_OUTPUT];
        }
        int64_t left = lengths[along] - at[along];
        part.count = left < steps[along] ? left : steps[along];
        for (int axis = FFT_MAX_RANK - 1; (at[axis] += steps[axis]) >= lengths[axis] && axis;
             axis--)
            at[axis] = 0;
        part.is_followed = part.call->is_followed || at[0] < lengths[0];
        TC_TRY(run_kernels(&part));
    }
    return TC_OK;
}

tc_status fft_transform_run(const fft_transform *transform, const fft_call *call) {
    if (call->batch == 0)
        return TC_OK;
    if (transform->mixed)
        return smooth_transform_run(transform->mixed, call);
    const pow2_course *course = &transform->plan.courses[call->in == call->out];
    tc_function functions[POW2_MAX_KERNELS];
    for (int i = 0; i < transform->plan.route.count; i++) {
        functions[i] = transform->functions[i];
        TC_TRY(tc_device_fit(&transform->device, call->stream, &functions[i]));
    }
    chunk part = {transform, course,    call,        functions,        call->in,
                  call->out, call->out, call->batch, call->is_followed};
    for (int axis = 1; axis < course->problem.batch_rank; axis++)
        part.count /= course->problem.batch[axis].length;
    return course->slots ? run_through_slots(part) : run_kernels(&part);
}

// Writes a choice out as a kernel's arguments.
#include "fft/kernels/cost.h"
#include "fft/kernels/mixed/launch.h"
#include "fft/kernels/mixed/points.h"
#include "fft/kernels/mixed/range.h"

_Static_assert(sizeof(mixed_relay) <= 4088, "a launch takes 4 KiB of arguments");

void mixed_set_loop_length(mixed_arguments *args, int loop, int64_t length) {
    if (loop == 0) {
        args->batch_length = length;
        length = (length - 1) / args->transforms + 1;
    }
    args->loops[loop].count = fft_divider_of((uint32_t)fft_least(length, INT32_MAX));
}

int64_t mixed_tile_count(const mixed_arguments *args) {
    int64_t tiles = 1;
    for (uint32_t loop = 0; loop < args->loop_count; loop++)
        tiles = fft_saturated_product(tiles, args->loops[loop].count.divisor);
    return tiles;
}

// A ranged loop's steps are its walks' business.
static void plan_loops(const mixed_nest *nest, mixed_arguments *args, mixed_rules *rules) {
    args->loop_count = (uint32_t)nest->loop_count;
    args->inner = fft_divider_of(nest->loops->v ? (uint32_t)nest->loops->inner : INT32_MAX);
    args->twiddled_side = nest->twiddled < 0 ? FFT_IO : nest->frequencies;
    args->phase = fft_phase_of(&nest->pass->views[nest->frequencies]);
    memset(rules->batch_loops, -1, sizeof rules->batch_loops);
    for (int i = 0; i < nest->loop_count; i++) {
        const mixed_span *span = &nest->loops[i];
        mixed_loop *loop = &args->loops[i];
        loop->v = i ? (uint32_t)span->v : 0;
        loop->is_negated = span->mirror == MIXED_NEGATED;
        mixed_set_loop_length(args, i, span->length);
        if (mixed_is_batch(span) && span->length > 1)
            rules->batch_loops[span->axis - FFT_MAX_RANK] = i;
        for (fft_io io = FFT_INPUT; io < FFT_IO && loop->count.divisor > 1; io++)
            loop->step[io] =
                i == nest->ranged[io] ? 0 : span->step[io] * (i ? 1 : args->transforms);
    }
}

// The real stage comes before all others, or on the way back after them.
static tc_status plan_stages(const mixed_nest *nest, const smooth_layout *layout, mixed_level level,
                             fft_tables *tables, mixed_arguments *args, mixed_rules *rules) {
    const int count = layout->digit_count;
    const bool returning = nest->times == FFT_OUTPUT;
    int real = 0;
    for (int i = 0; i < count; i++)
        real = smooth_real_radix(layout, &layout->digits[i]) ? i : real;
    rules->real_radix = smooth_real_radix(layout, &layout->digits[real]);
    rules->real_stage = !rules->real_radix ? -1 : returning ? count - 1 : 0;
    args->stage_count = (uint32_t)count;
    for (int i = 0; i < count; i++) {
        const int number = returning ? count - 1 - i : i;
        const uint32_t factor = number == count - 1 ? MIXED_LAST_FACTOR : MIXED_ONE;
        const smooth_stage_spec spec = {i == 0 ? real : i - (i <= real),
                                        returning,
                                        level == MIXED_MAPPED ? SMOOTH_SCALED_BY_TRANSFORM
                                                              : SMOOTH_SCALED_ALIKE,
                                        4 * factor * MIXED_SCALED_TRANSFORMS(args->transforms),
                                        args->threads / 32,
                                        i == count - 1,
                                        number == 0 && mixed_has_mirrored_stage(nest, layout)};
        TC_TRY(smooth_plan_stage(layout, &spec, tables, &args->stages[number]));
    }
    return TC_OK;
}

static void describe(const mixed_nest *nest, const smooth_layout *layout, int number,
                     fft_launch *launch) {
    int64_t points = 1;
    for (int i = 0; i < nest->dimension_count; i++)
        points *= nest->dimensions[i].length;
    FFT_APPEND(launch->texts[number], "%lld %spoints, %u at a time, radices", (long long)points,
               nest->is_real ? "real " : "", layout->shape.transforms);
    for (const smooth_digit *digit = layout->digits; digit < layout->digits + layout->digit_count;
         digit++)
        FFT_APPEND(launch->texts[number], " %u", smooth_digit_length(layout, digit));
}

static tc_status lower_pass(const mixed_choice *choice, int number, fft_tables *tables,
                            fft_launch *launch) {
    const mixed_nest *nest = &choice->nests[number];
    const smooth_layout *layout = &choice->tiles[number].layout;
    mixed_launch *own = launch->state;
    mixed_arguments *args = &own->args.passes[number];
    mixed_rules *rules = &own->rules[number];
    args->threads = (uint32_t)launch->kernel.code.threads;
    args->board = (uint32_t)launch->kernel.code.shared_bytes - MIXED_BOARD_BYTES;
    args->transforms = layout->shape.transforms;
    args->transform_bytes = 4 * layout->transform_stride;
    describe(nest, layout, number, launch);
    plan_loops(nest, args, rules);
    TC_TRY(plan_stages(nest, layout, choice->level, tables, args, rules));
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        TC_TRY(mixed_plan_side(nest, layout, io, tables, args));
        rules->address[io] = nest->address[io];
        for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
            rules->batch_steps[io][axis] = mixed_batch_step(&nest->pass->views[io], axis);
    }
    if (choice->level == MIXED_MAPPED)
        TC_TRY(mixed_plan_options(nest, layout, tables, args));
    int64_t bytes = 0;
    for (uint32_t i = 0; i < args->sides[FFT_INPUT].end_walk; i++)
        bytes += (int64_t)args->walks[i].compact_bytes * args->walks[i].transforms;
    args->lead = bytes ? (uint32_t)(FFT_PREFETCH_LEAD / 2 / bytes) : 0;
    return TC_OK;
}

// Without a ring, a slot is only a counter.
static void plan_relay(const tc_device_limits *limits, fft_launch *launch) {
    mixed_launch *own = launch->state;
    const fft_pass *first = launch->passes;
    const fft_view *between = &first->views[FFT_OUTPUT];
    const int64_t tiles = mixed_tile_count(own->args.passes);
    const int64_t tile = (int64_t)fft_pass_bytes(first, FFT_OUTPUT) / first->batch[0] / tiles;
    own->relay.slots = between->slots ? (int)between->slots : FFT_MAX_SLOTS;
    own->relay.lead =
        (int)fft_clamp(mixed_relay_lead(limits) / tile, 1, (own->relay.slots - 1) * tiles);
    own->args.distances[0] = first->views[FFT_INPUT].batch[0];
    own->args.distances[1] = between->batch[0];
    own->args.distances[2] = first[1].views[FFT_OUTPUT].batch[0];
    own->args.mailbox = (uint32_t)launch->kernel.code.shared_bytes - 16;
    launch->counter_bytes = FFT_RELAY_COUNTER_BYTES;
}

tc_status mixed_lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    const mixed_launch *own = launch->state;
    mixed_choice choice;
    if (!mixed_choose(launch->passes, limits, &choice))
        return TC_FAIL(TC_INTERNAL_ERROR, "a pass that was priced cannot be lowered");
    const int64_t turns = choice.count == 2 ? launch->passes->batch[0] : 1;
    launch->kernel = choice.tiles->kernel->base;
    launch->kernel.code.shared_bytes = choice.tiles->shared_bytes;
    launch->kernel.code.threads =
        smooth_threads_for(choice.tiles, choice.count, choice.nests->transforms * turns, limits);
    int64_t tiles = 0;
    for (int i = 0; i < choice.count; i++) {
        TC_TRY(lower_pass(&choice, i, tables, launch));
        tiles += fft_least(mixed_tile_count(&own->args.passes[i]), INT32_MAX);
    }
    if (choice.count == 2)
        plan_relay(limits, launch);
    return fft_saturated_product(tiles, turns) < INT32_MAX - own->relay.lead ? TC_OK
                                                                             : FFT_TOO_MANY_TILES();
}

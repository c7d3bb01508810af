// Binds a call to a plain mixed-radix kernel.
#include "fft/kernels/plain/launch.h"

// Units are narrower where the pointer, or the distance between a word's parts, is not aligned.
static void bind_side(const fft_view *view, const plain_rules *rules, const fft_binding *call,
                      fft_io io, plain_arguments *args) {
    plain_side *side = &args->sides[io];
    side->data = fft_chunk_start(call, view->buffer, rules->batch_steps[io]) + rules->address[io];
    fft_bind_direction(view, call, &side->phase, &(float){0});
    const uint64_t offsets = rules->offsets[io] | (uintptr_t)side->data;
    for (plain_walk *walk = &args->walks[side->first_walk]; walk < &args->walks[side->end_walk];
         walk++) {
        const bool in_parts = walk->move == PLAIN_IN_PARTS;
        const uint64_t all = offsets | (in_parts ? (uint64_t)side->imaginary : 0);
        if (in_parts && walk->width == 4 && all % 8) {
            walk->width = 2;
            walk->units[1] = smooth_divider_of(2 * walk->units[1].divisor);
        }
        if (all % ((uint64_t)walk->width * (in_parts ? FFT_HALF_BYTES : FFT_POINT_BYTES)))
            walk->width = 1;
    }
}

static void bind_stages(const fft_scaling *scaling, const plain_rules *rules,
                        const fft_binding *call, plain_arguments *args) {
    double applied = fft_held_scale(scaling->points[FFT_INPUT], call->scale);
    double points = (double)fft_most(scaling->points[FFT_INPUT], 1);
    for (int i = 0; i < (int)args->stage_count; i++) {
        smooth_stage *stage = &args->stages[i];
        const bool is_real = i == rules->real_stage;
        stage->sign = call->inverse ? 1.0F : -1.0F;
        stage->matrix += call->inverse && !is_real ? smooth_matrix_bytes(stage->radix) : 0;
        points *= is_real ? rules->real_radix : stage->radix;
        const double target = i + 1 == (int)args->stage_count
                                  ? fft_held_scale(scaling->points[FFT_OUTPUT], call->scale)
                                  : fft_safe_scale(call->scale, points);
        const double gain =
            is_real ? smooth_real_matrix_gain(rules->real_radix) : smooth_matrix_gain(stage->radix);
        stage->scale = (float)(target / applied / gain);
        applied = target;
    }
}

static void bind_pass(const fft_pass *pass, const plain_rules *rules, const fft_binding *call,
                      plain_arguments *args) {
    args->tables = call->buffers[FFT_TABLES];
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        if (rules->batch_loops[axis] >= 0)
            plain_set_loop_length(args, rules->batch_loops[axis], call->length[axis]);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        bind_side(&pass->views[io], rules, call, io, args);
    bind_stages(&pass->scaling, rules, call, args);
}

tc_status plain_run(const fft_launch *launch, const fft_binding *call) {
    const plain_launch *own = launch->state;
    plain_relay args;
    if (launch->pass_count == 1) {
        args.passes[0] = own->args.passes[0];
        bind_pass(launch->passes, own->rules, call, args.passes);
        return fft_start(call, plain_tile_count(args.passes), args.passes);
    }
    args = own->args;
    uint32_t tiles[2];
    for (int i = 0; i < 2; i++) {
        bind_pass(&launch->passes[i], &own->rules[i], call, &args.passes[i]);
        tiles[i] = (uint32_t)plain_tile_count(&args.passes[i]);
    }
    return fft_start_relay(launch, call, own->relay, tiles, &args.turns, &args);
}

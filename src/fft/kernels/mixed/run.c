// Binds a call to a mixed-radix kernel.
#include <math.h>

#include "fft/kernels/mixed/launch.h"

// Each stage takes means. The last also has the mantissa of the result's factor.
static double dynamic_gain(const fft_scaling *scaling, double scale, double points,
                           mixed_options *options) {
    if (scaling->points[FFT_OUTPUT] != FFT_SCALED)
        return 1;
    int exponent = 0;
    const double gain = frexp(scaling->constant * scale * points, &exponent);
    options->exponent = exponent;
    return gain;
}

static void bind_stages(const fft_scaling *scaling, const mixed_rules *rules,
                        const fft_binding *call, mixed_arguments *args) {
    double points = (double)fft_most(scaling->points[FFT_INPUT], 1);
    double applied =
        scaling->dynamic ? 1 / points : fft_held_scale(scaling->points[FFT_INPUT], call->scale);
    for (int i = 0; i < (int)args->stage_count; i++) {
        smooth_stage *stage = &args->stages[i];
        const bool is_real = i == rules->real_stage;
        stage->sign = call->inverse ? 1.0F : -1.0F;
        stage->matrix += call->inverse && !is_real ? smooth_matrix_bytes(stage->radix) : 0;
        points *= is_real ? rules->real_radix : stage->radix;
        double target = scaling->dynamic ? 1 / points : fft_safe_scale(call->scale, points);
        if (i + 1 == (int)args->stage_count)
            target = scaling->dynamic
                         ? target * dynamic_gain(scaling, call->scale, points, &args->options)
                         : fft_held_scale(scaling->points[FFT_OUTPUT], call->scale);
        const double gain =
            is_real ? smooth_real_matrix_gain(rules->real_radix) : smooth_matrix_gain(stage->radix);
        stage->scale = (float)(target / applied / gain);
        applied = target;
    }
}

void mixed_bind(const fft_pass *pass, const mixed_rules *rules, const fft_binding *call,
                mixed_arguments *args) {
    args->tables = call->buffers[FFT_TABLES];
    args->options.amax = (const uint32_t *)call->buffers[pass->amax];
    args->options.overflow_flag =
        pass->views[FFT_OUTPUT].flags_overflow ? call->overflow_flag : NULL;
    args->phase.sign *= call->inverse ? -1.0F : 1.0F;
    int64_t items = 1;
    for (int axis = FFT_BATCH_AXES - 1; axis >= 0; items *= call->length[axis--]) {
        if (rules->batch_loops[axis] < 0)
            continue;
        mixed_set_loop_length(args, rules->batch_loops[axis], call->length[axis]);
        args->loops[rules->batch_loops[axis]].items = (uint32_t)items;
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        args->sides[io].data =
            fft_chunk_start(call, pass->views[io].buffer, rules->batch_steps[io]) +
            rules->address[io];
    bind_stages(&pass->scaling, rules, call, args);
}

tc_status mixed_run(const fft_launch *launch, const fft_binding *call) {
    const mixed_launch *own = launch->state;
    mixed_relay args;
    if (launch->pass_count == 1) {
        args.passes[0] = own->args.passes[0];
        mixed_bind(launch->passes, own->rules, call, args.passes);
        return fft_start(call, mixed_tile_count(args.passes), args.passes);
    }
    args = own->args;
    uint32_t tiles[2];
    for (int i = 0; i < 2; i++) {
        mixed_bind(&launch->passes[i], &own->rules[i], call, &args.passes[i]);
        tiles[i] = (uint32_t)mixed_tile_count(&args.passes[i]);
    }
    return fft_start_relay(launch, call, own->relay, tiles, &args.turns, &args);
}

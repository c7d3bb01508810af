// Binds a call to an FP32 kernel.
#include "fft/kernels/single/launch.h"

// A call with fewer frames and a shorter signal has distances of its own.
static void shorten(const fft_view *view, const fft_binding *call, fft_io io, const int *loops,
                    int64_t steps[FFT_BATCH_AXES], single_arguments *args) {
    const fft_problem *problem = call->shortened;
    for (int axis = 0; axis < problem->batch_rank; axis++) {
        steps[axis] = fft_step_in_call(view, io, axis, steps[axis], call);
        if (loops[axis] >= 0)
            args->pass.loops[loops[axis]].address[io] = steps[axis];
    }
    if (view->hop)
        args->options[io].maps[0].extent = problem->frames.signal_length;
}

static void bind_view(const fft_view *view, const single_binder *binder, const fft_binding *call,
                      fft_io io, single_arguments *args) {
    single_side *side = &args->pass.sides[io];
    single_options *options = &args->options[io];
    int64_t steps[FFT_BATCH_AXES];
    memcpy(steps, binder->batch_steps[io], sizeof steps);
    if (call->shortened)
        shorten(view, call, io, binder->batch_loops, steps, args);
    // A cluster's passes meet in no buffer.
    if (binder->buffers[io])
        side->data = fft_chunk_start(call, binder->buffers[io], steps) + binder->addresses[io];
    side->distance = steps[0];
    uint64_t offsets = binder->offsets[io] | (uintptr_t)side->data;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        offsets |= call->length[axis] > 1 ? (uint64_t)steps[axis] : 0;
    if (side->form == SINGLE_JOINED && offsets & (uint64_t)(2 * side->imaginary - 1))
        side->form = SINGLE_APART;
    options->maps[0].origin += binder->hops[io] ? call->first[FFT_FRAMES] * view->hop : 0;
    for (int axis = 0; axis < options->rank; axis++)
        options->maps[axis].weights = fft_window_at(call, options->maps[axis].window);
    options->overflow_flag = view->flags_overflow ? call->overflow_flag : NULL;
    fft_bind_direction(view, call, &args->pass.phases[io], &options->conjugation);
}

static void bind_pass(const fft_pass *pass, const single_binder *binder, const fft_binding *call,
                      single_arguments *args) {
    single_pass *own = &args->pass;
    own->tables = call->buffers[FFT_TABLES];
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        const int loop = binder->batch_loops[axis];
        if (loop == 0)
            own->all_lines = (uint32_t)call->length[axis];
        if (loop >= 0 && call->length[axis] != pass->batch[axis])
            own->loops[loop].length = fft_divider_of(
                (uint32_t)(loop ? call->length[axis] : (call->length[axis] - 1) / own->lines + 1));
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        bind_view(&pass->views[io], binder, call, io, args);
    if (pass->spectrum)
        own->sides[SINGLE_SPECTRUM].data =
            fft_chunk_start(call, pass->spectrum, binder->batch_steps[SINGLE_SPECTRUM]);
    single_set_gains(pass, binder, call, own);
}

static uint32_t count_tiles(const single_pass *pass) {
    uint32_t tiles = 1;
    for (uint32_t i = 0; i < pass->loop_count; i++)
        tiles *= pass->loops[i].length.divisor;
    return tiles;
}

// Only if the transforms lie one after the other.
static void bind_prefetch(const single_binder *binder, const fft_binding *call, int64_t tiles,
                          single_pass *pass) {
    int64_t span = binder->span;
    for (int axis = FFT_BATCH_AXES - 1; axis >= 0 && span; axis--) {
        const int64_t step = binder->batch_steps[FFT_INPUT][axis];
        if (call->length[axis] > 1)
            span = step >= span && step <= span + span / 8 ? span + (call->length[axis] - 1) * step
                                                           : 0;
    }
    pass->span = (uint64_t)span;
    pass->ahead_bytes = span > pass->lead ? (uint32_t)(span / tiles + 15) & ~15U : 0;
}

static tc_status run_pair(const fft_launch *launch, const fft_binding *call,
                          const single_pass *first) {
    const single_launch *own = launch->state;
    single_arguments second = own->passes[1];
    bind_pass(&launch->passes[1], &own->binders[1], call, &second);
    single_pair pair = {{*first, second.pass}, .mailbox = own->mailbox, .leg_bits = own->leg_bits};
    const uint32_t tiles[] = {count_tiles(first), count_tiles(&second.pass)};
    if (!launch->passes->cluster_blocks)
        return fft_start_relay(launch, call, own->relay, tiles, &pair.turns, &pair);
    pair.passes[1].sides[FFT_INPUT].gains[0] *= first->sides[FFT_OUTPUT].gains[0];
    return fft_start(call, tiles[0], &pair);
}

// The plain kernel takes the start of the arguments.
tc_status single_run(const fft_launch *launch, const fft_binding *call) {
    const single_launch *own = launch->state;
    single_arguments args = own->passes[0];
    bind_pass(launch->passes, own->binders, call, &args);
    const int64_t tiles = count_tiles(&args.pass);
    bind_prefetch(own->binders, call, tiles, &args.pass);
    return launch->pass_count == 2 ? run_pair(launch, call, &args.pass)
                                   : fft_start(call, tiles, &args);
}

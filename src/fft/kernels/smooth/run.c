// Binds a call to a mixed-radix kernel.
#include "fft/kernels/smooth/lower.h"

// A call with fewer frames and a shorter signal has distances of its own. A load without the map
// needs no more: all of its frames lie inside the signal.
static void shorten(const fft_view *view, const fft_binding *call, fft_io io, smooth_launch *own) {
    const fft_problem *problem = call->shortened;
    smooth_access_rules *rules = &own->access[io];
    for (int axis = 0; axis < problem->batch_rank; axis++) {
        int64_t *bytes = &rules->batch_steps[axis].address;
        *bytes = fft_step_in_call(view, io, axis, *bytes, call);
        if (own->batch_loops[axis] >= 0) {
            own->args.loops[own->batch_loops[axis]].step[io].address = *bytes;
            rules->offsets |= (uint64_t)*bytes;
        }
    }
    if (view->buffer != FFT_IN || problem->frames.signal != FFT_INPUT || rules->first_map < 0)
        return;
    smooth_access *access = &own->args.access[io];
    const int64_t less = access->maps[rules->first_map].extent - problem->frames.signal_length;
    access->maps[rules->first_map].extent -= less;
    if (rules->first_map == 0)
        access->straight_starts = fft_most(access->straight_starts - less, 0);
}

static void bind(const fft_view *view, const smooth_access_rules *rules, const fft_binding *call,
                 fft_io io, smooth_access *access) {
    access->data = call->buffers[view->buffer];
    for (int axis = 0; axis < FFT_BATCH_AXES && !fft_holds_one_chunk(view->buffer); axis++) {
        access->data += call->first[axis] * rules->batch_steps[axis].address;
        access->base.origin += call->first[axis] * rules->batch_steps[axis].origin;
    }
    for (uint32_t map = 0; map < access->map_count; map++)
        access->maps[map].weights = fft_window_at(call, access->maps[map].window);
    uint64_t offsets = rules->offsets | (uintptr_t)access->data;
    uint64_t point_bytes = 2 * (uint64_t)FFT_FORMAT_BYTES(access->format);
    if (access->path == SMOOTH_BY_MAPS) {
        access->joined &= (offsets | rules->point_offsets) % point_bytes == 0;
        access->direct &= io == FFT_INPUT
                              ? (offsets | rules->row_offsets) % (point_bytes == 2 ? 8 : 16) == 0
                              : access->joined || access->packing == FFT_REAL;
        access->direct &= (uintptr_t)access->maps[0].weights % 16 == 0;
    } else if (offsets % 16) {
        access->path = offsets % 4 ? SMOOTH_BY_HALVES : SMOOTH_BY_WORDS;
    }
    fft_bind_direction(view, call, &access->phase, &access->conjugation);
}

tc_status smooth_run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    smooth_launch own = *(const smooth_launch *)launch->state;
    smooth_arguments *args = &own.args;
    if (call->shortened && args->repeats)
        args->repeats = (uint32_t)(call->share / args->transforms);
    args->tables = call->buffers[FFT_TABLES];
    args->overflow_flag = pass->views[FFT_OUTPUT].flags_overflow ? call->overflow_flag : NULL;
    if (pass->views[FFT_INPUT].maps[0].window == FFT_WINDOW_OF_CALL)
        args->window_amax = (const float *)call->buffers[FFT_FILTER_AMAX];
    // A pass without a spectrum still steps its pointer, by nothing.
    args->spectrum =
        fft_chunk_start(call, pass->spectrum ? pass->spectrum : FFT_TABLES, own.spectrum_steps);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        if (own.batch_loops[axis] >= 0)
            smooth_set_loop_length(args, own.batch_loops[axis], call->length[axis]);
    for (fft_io io = FFT_INPUT; io <= (args->prepares ? FFT_INPUT : FFT_OUTPUT); io++) {
        if (call->shortened)
            shorten(&pass->views[io], call, io, &own);
        bind(&pass->views[io], &own.access[io], call, io, &args->access[io]);
    }
    for (smooth_stage *stage = args->stages; stage < args->stages + args->stage_count; stage++) {
        stage->sign = call->inverse && pass->action == FFT_TRANSFORM ? 1 : stage->sign;
        stage->matrix += stage->sign > 0 ? smooth_matrix_bytes(stage->radix) : 0;
    }
    smooth_set_scales(&pass->scaling, call->scale, args);
    return fft_start(call, smooth_block_count(args), args);
}

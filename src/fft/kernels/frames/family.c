// The STFT of real signals and its inverse, each in one kernel, for the usual lengths of a frame.
#include "fft/kernels/frames/launch.h"

enum { MOST_FRAMES = 1 << 29 }; // of a launch, so that their numbers fit in a word

// Its values lie next to each other, and it has none of the options that neither side takes.
static bool is_simple(const fft_view *view, fft_packing packing) {
    const fft_map *map = view->maps;
    return view->packing == packing && fft_view_is_dense(view) && !map->shift &&
           !map->real_length && !view->x[0] && !view->conjugates && !view->conjugates_in_inverse &&
           !view->preprocesses && !view->period && !fft_view_needs_prologue(view);
}

// The gaps between frames are moved too.
static bool is_signal(const fft_view *view) {
    return is_simple(view, FFT_REAL) && view->hop && view->hop <= (int64_t)2 * view->maps->length &&
           !view->maps->start && view->maps->edges != FFT_WRAP &&
           !fft_holds_one_chunk(view->buffer);
}

static bool is_spectra(const fft_view *view) {
    return is_simple(view, view->power ? FFT_REAL : FFT_COMPLEX) && !view->hop &&
           !view->maps->window && view->innermost < 0 && !view->slots;
}

static bool suits(const fft_task *task) {
    const fft_view *in = &task->views[FFT_INPUT];
    const fft_view *out = &task->views[FFT_OUTPUT];
    const int64_t frames = task->batch[FFT_FRAMES];
    if (task->in_place || task->sums_power || task->sign || task->real_step || task->real_factor ||
        task->axes->chirped || out->format > FFT_FP32 || fft_batch_size(task->batch) > MOST_FRAMES)
        return false;
    if (task->kind == FFT_R2C)
        return is_signal(in) && is_spectra(out);
    // Margins are added to what is stored, so that must not be rounded, or overflow.
    if (out->maps->edges == FFT_REFLECT && out->format != FFT_FP32)
        return false;
    return task->kind == FFT_C2R && is_signal(out) && !fft_view_needs_epilogue(out) &&
           frames_hops(out->maps, out->hop) <=
               MOST_FRAMES / (fft_batch_size(task->batch) / frames) &&
           is_spectra(in) && in->format <= FFT_FP32 && in->maps->count == in->maps->length &&
           !fft_holds_one_chunk(in->buffer);
}

// FP32 spectra leave time for FP32 butterflies.
static bool suits_tensor_cores(const fft_task *task) {
    return task->allows_half && (task->kind == FFT_R2C || task->views->format != FFT_FP32);
}

static void offer_whole(fft_progress *at) {
    const fft_task *task = at->task;
    if (!suits(task))
        return;
    for (int i = 0; i < fft_kernel_count; i++) {
        const fft_kernel *base = fft_kernels[i];
        const frames_kernel *kernel = (const frames_kernel *)base;
        if (base->family != &frames_family || kernel->length != task->axes->length ||
            kernel->is_inverse != (task->kind == FFT_C2R) ||
            (!kernel->is_single && !suits_tensor_cores(task)) || !fft_may_offer(at, base))
            continue;
        const fft_tile tile = {
            .factors = {kernel->length}, .family = &frames_family, .kernel = base};
        at->take(at, &tile, 1, 0);
    }
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    const fft_pass *pass = launch->passes;
    const frames_kernel *kernel = frames_kernel_of(pass);
    frames_launch *own = launch->state;
    frames_arguments *args = &own->args;
    (void)frames_fit(pass, limits, args); // it had a cost
    launch->kernel = kernel->base;
    launch->kernel.code.threads = 32 * (int)args->layout.warps;
    launch->kernel.code.shared_bytes = frames_shared_bytes(&args->layout);
    FFT_APPEND(launch->texts[0], "%d points, %u at a time in each warp, radices %d %d%s%s%s%s",
               kernel->length, args->round, kernel->radix,
               kernel->length / kernel->radix / (kernel->is_single ? 2 : 1),
               kernel->is_inverse ? ", added up" : "",
               pass->views[FFT_OUTPUT].maps->edges == FFT_REFLECT ? ", and again for each margin"
                                                                  : "",
               args->bands ? ", in bands" : "", args->log_floor != 0 ? ", as logarithms" : "");
    if (args->slot_steps)
        TC_TRY(
            frames_add_slot_weights(kernel, &pass->views[FFT_OUTPUT], args, tables, &own->terms));
    else if (args->bands)
        TC_TRY(frames_add_terms(&pass->views[FFT_OUTPUT], args, tables, &own->terms));
    return frames_add_constants(kernel, tables, &own->constants);
}

static tc_status start(const fft_pass *pass, fft_binding call, frames_arguments args,
                       bool is_followed) {
    const frames_kernel *kernel = frames_kernel_of(pass);
    if (kernel->is_inverse) {
        fft_map *numbers = &args.in.maps[2];
        numbers->extent =
            (args.frames - 1LL) * args.row_words + numbers->length * numbers->stride / 4;
        numbers->stride = 4;
        args.hops = (uint32_t)frames_hops(&args.out.maps[2], args.hop);
    }
    const int64_t blocks = fft_most(call.function->resident_blocks, 1);
    frames_share(kernel, &args, fft_batch_size(call.length) / call.length[FFT_FRAMES],
                 kernel->is_inverse ? args.hops : args.frames, blocks * args.layout.warps);
    call.is_followed = is_followed;
    return fft_start(&call, fft_least(blocks, args.tasks), &args);
}

// A launch for the samples from `first` up to `end`, which lie beyond the signal's `edge`. It takes
// them for a signal of their own, and skips the frames that end before it.
static frames_arguments margin_of(frames_arguments args, int64_t edge, int64_t first, int64_t end) {
    fft_map *signal = &args.out.maps[2];
    const int64_t skipped =
        fft_most(first - signal->origin - args.samples + args.hop, 0) / args.hop;
    args.mirrors = true;
    args.in.data += skipped * args.row_words * 4;
    args.frames -= (uint32_t)skipped;
    args.out.data += (2 * edge - first) * signal->stride;
    signal->origin += skipped * args.hop - first;
    signal->extent = end - first;
    return args;
}

// Each margin has a launch of its own, since the two may fall on the same samples.
static tc_status start_reflecting(const fft_pass *pass, const fft_binding *call,
                                  const frames_arguments *args) {
    const int64_t first = args->out.maps[2].origin, length = args->out.maps[2].extent;
    const int64_t end = first + (args->frames - 1LL) * args->hop + args->samples;
    frames_arguments parts[3] = {*args};
    int count = 1;
    if (first < 0)
        parts[count++] = margin_of(*args, 0, first, 0);
    if (end > length)
        parts[count++] = margin_of(*args, length - 1, length, end);
    for (int i = 0; i < count; i++)
        TC_TRY(start(pass, *call, parts[i], call->is_followed || i + 1 < count));
    return TC_OK;
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const frames_launch *own = launch->state;
    const fft_view in = fft_view_in_call(&pass->views[FFT_INPUT], FFT_INPUT, call);
    const fft_view out = fft_view_in_call(&pass->views[FFT_OUTPUT], FFT_OUTPUT, call);
    frames_arguments args = own->args;
    args.in = fft_operand_of(&in, 1, call);
    args.out = fft_operand_of(&out, 1, call);
    args.window = (out.hop ? args.out : args.in).maps[2].weights;
    args.constants = (const uint32_t *)(call->buffers[FFT_TABLES] + own->constants);
    args.terms = (const frames_term *)(call->buffers[FFT_TABLES] + own->terms);
    args.overflow_flag = out.flags_overflow ? call->overflow_flag : NULL;
    args.mantissa = (float)frexp(pass->scaling.constant * call->scale, &args.exponent);
    args.frames = (uint32_t)call->length[FFT_FRAMES];
    args.in.maps[2].window = 0;
    for (int axis = 0; axis < FFT_FRAMES; axis++)
        args.batch[axis] = fft_divider_of((uint32_t)call->length[axis]);
    return out.maps->edges == FFT_REFLECT ? start_reflecting(pass, call, &args)
                                          : start(pass, *call, args, call->is_followed);
}

const fft_family frames_family = {.cost = frames_cost,
                                  .lower = lower,
                                  .state_bytes = sizeof(frames_launch),
                                  .run = run,
                                  .offer_whole = offer_whole,
                                  .needs_tables = true,
                                  .scales_window = true};

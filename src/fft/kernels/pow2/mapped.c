#include "fft/kernels/pow2/mapped.h"

#include <stdlib.h>

#include "fft/kernels/cost.h"
#include "fft/kernels/pow2/device/mapped/arguments.h"
#include "fft/kernels/relay/relay.h"

enum {
    VECTOR = 1 << POW2_VECTOR_BITS,
    BYTE_EXPONENT = 6 // takes an integer of one byte, less its offset, below 2^14
};

// In copies: the sweeps through shared memory, and a side that goes a number at a time.
static const double sweep_cost = 0.05;
static const double scalar_cost = 3;

static bool takes_view(const fft_view *view, const fft_task *task) {
    bool takes = !view->conjugates && !view->varies && !view->period &&
                 fft_nearest_batch_axis(view, task->batch, 2) < 0;
    for (int axis = 0; axis < task->rank; axis++) {
        const fft_map *map = &view->maps[axis];
        takes &= map->length == task->axes[axis].size && !map->real_length && !view->x[axis] &&
                 map->window != FFT_WINDOW_OF_CALL &&
                 (!map->shift || 2 * map->shift == map->length);
        // Only the last map has an extent of its own, and one of length 1 is not followed at all.
        if (axis < task->rank - 1)
            takes &= !map->origin && map->extent >= map->count && (map->length > 1 || !map->window);
    }
    return takes;
}

bool pow2_mapped_takes(const pow2_kernel *kernel, const fft_task *task) {
    bool takes = task->action == FFT_TRANSFORM && task->kind == FFT_C2C && !task->real_step &&
                 task->sorts_first && task->views[FFT_INPUT].packing == FFT_COMPLEX &&
                 task->views[FFT_INPUT].format != FFT_FP32 &&
                 (task->views[FFT_OUTPUT].packing == FFT_COMPLEX || task->views[FFT_OUTPUT].power);
    // Frames that one block holds are better summed there, by another family.
    takes &= !task->sums_power || kernel->pass_count * kernel->base.code.cluster_blocks > 1;
    for (int slot = FFT_MAX_RANK - 1, axis = task->rank - 1; slot >= 0; slot--, axis--)
        takes &= (axis < 0 ? 1 : task->axes[axis].size) == 1LL << kernel->axis_bits[slot];
    return takes && takes_view(&task->views[FFT_INPUT], task) &&
           takes_view(&task->views[FFT_OUTPUT], task);
}

static const fft_view *caller_view(const fft_pass *passes, fft_io io) {
    return &passes[io == FFT_OUTPUT && passes->relays].views[io];
}

// The words of a vector's first access. The kernel checks where each transform starts.
static uint32_t vector_words(const fft_view *view) {
    const int rank = fft_view_rank(view);
    const fft_map *last = &view->maps[rank - 1];
    const int number = FFT_FORMAT_BYTES(view->format);
    const bool is_planar = view->packing == FFT_COMPLEX && view->imaginary != number;
    const int element = is_planar ? number : fft_element_bytes(view);
    const int64_t bytes = fft_least((int64_t)VECTOR * element, 16);
    int64_t offsets = is_planar ? view->imaginary : 0;
    for (const fft_map *map = view->maps; map < last; map++)
        offsets |= map->length > 1 ? map->stride : 0;
    const bool has_vectors =
        last->stride == element && last->start % VECTOR == 0 && bytes >= 8 && offsets % bytes == 0;
    return has_vectors ? (uint32_t)bytes / 4 : 0;
}

// The share of the transforms that start where a vector can, if the call's pointer does.
static double aligned_share(const fft_view *view, const int64_t *batch) {
    const fft_map *last = &view->maps[fft_view_rank(view) - 1];
    const int64_t bytes = 4 * (int64_t)vector_words(view);
    int64_t steps = bytes | view->hop * last->stride;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        steps |= batch[axis] > 1 ? view->batch[axis] : 0;
    return bytes && last->origin * last->stride % bytes == 0
               ? (double)(steps & -steps) / (double)bytes
               : 0;
}

double pow2_mapped_copies(const fft_pass *passes) {
    const fft_view *between = &passes->views[FFT_OUTPUT];
    if (fft_batch_size(passes->batch) > INT32_MAX ||
        (passes->relays && (between->buffer != FFT_WORK || between->format != FFT_FP16)))
        return INFINITY;
    double copies = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = caller_view(passes, io);
        const double more_bytes = fft_pass_bytes(&passes[io == FFT_OUTPUT && passes->relays], io) /
                                      fft_pass_points(passes) -
                                  FFT_POINT_BYTES;
        copies += sweep_cost + scalar_cost * (1 - aligned_share(view, passes->batch)) +
                  more_bytes / (2 * FFT_POINT_BYTES) * (more_bytes > 0 ? 1 : 0.5);
        for (const fft_map *map = view->maps; map < view->maps + FFT_MAX_RANK; map++)
            copies += map->length > 1 && llabs(map->stride) > INT32_MAX ? INFINITY : 0;
    }
    return copies;
}

static int transform_bits(const pow2_kernel *kernel) {
    return kernel->axis_bits[0] + kernel->axis_bits[1] + kernel->axis_bits[2];
}

size_t pow2_factor_bytes(const pow2_kernel *kernel, int slots) {
    return (size_t)slots * sizeof(uint32_t)
           << (transform_bits(kernel) - pow2_tile_bits(&kernel->passes[0].shape));
}

static pow2_side side_of(const pow2_kernel *kernel, const fft_view *view, const fft_binding *call) {
    pow2_side side = {.operand = fft_operand_of(view, fft_view_rank(view), call),
                      .words = vector_words(view)};
    const int number = FFT_FORMAT_BYTES(view->format);
    const bool is_planar = view->packing == FFT_COMPLEX && view->imaginary != number;
    side.has_planes = is_planar && number == 2;
    side.second = is_planar ? view->imaginary : fft_element_bytes(view) == 8 ? 16 : 0;
    for (int axis = FFT_MAX_RANK - 1, below = 0; axis >= 0; below += kernel->axis_bits[axis--]) {
        const fft_map *map = &side.operand.maps[axis];
        const bool has_zeros = map->count < map->length || view->hop;
        side.stride[axis] = kernel->axis_bits[axis] ? (int32_t)map->stride : 0;
        side.flips |= (uint32_t)map->shift << below;
        side.weighs |= map->window || (view->offset != 0 && has_zeros);
    }
    const fft_map *last = &side.operand.maps[FFT_MAX_RANK - 1];
    const uint64_t starts = (uintptr_t)side.operand.data | (uint64_t)side.operand.batch[0];
    side.is_steady = side.words && starts % (4ULL * side.words) == 0 && !view->hop &&
                     fft_batch_size(call->length) == call->length[0] && !last->origin &&
                     last->count >= VECTOR && last->extent >= last->count;
    return side;
}

// Frames are the fastest axis, and only that one takes the hop.
static void set_batch(const fft_binding *call, pow2_options *options) {
    for (int axis = FFT_BATCH_AXES - 1; axis >= 0; axis--) {
        if (call->length[axis] == 1)
            continue;
        for (pow2_side *side = options->sides; side < options->sides + FFT_IO; side++) {
            side->batch[options->batch_rank] = side->operand.batch[axis];
            side->operand.hop *= call->length[FFT_FRAMES] > 1;
        }
        options->batch[options->batch_rank++] = fft_divider_of((uint32_t)call->length[axis]);
    }
}

// The static scales serve FP16 results that are all stored as they are, of an input that FP16
// holds as it is.
static bool is_dynamic(const fft_pass *passes, const pow2_options *options) {
    const fft_view *in = caller_view(passes, FFT_INPUT);
    const fft_view *out = caller_view(passes, FFT_OUTPUT);
    return passes->scaling.dynamic &&
           (FFT_FORMAT_BYTES(in->format) > 1 || options->sides[FFT_INPUT].weighs ||
            out->format != FFT_FP16 || out->flags_overflow || fft_view_drops(out));
}

// With a dynamic range every stage takes a mean. Of the factor that is then left, the last stage
// applies the significand, and the store the exponent.
static void set_scales(const fft_launch *launch, const fft_binding *call, pow2_mapped *args) {
    const pow2_kernel *kernel = pow2_kernel_of(launch->passes->kernel);
    const pow2_side *in = &args->options.sides[FFT_INPUT];
    const int64_t points = 1LL << transform_bits(kernel);
    const int last = launch->pass_count - 1;
    if (!is_dynamic(launch->passes, &args->options)) {
        for (int i = 0; i <= last; i++)
            pow2_set_scales(&launch->passes[i], i, call->scale, &args->relay.passes[i]);
        return;
    }
    double factor = call->scale * (double)points;
    for (int i = 0; i <= last; i++)
        factor *= launch->passes[i].scaling.constant;
    const double significand = frexp(factor, &args->options.result_exponent);
    for (int i = 0; i <= last; i++)
        pow2_set_means(&kernel->passes[i], i == last ? significand : 1, &args->relay.passes[i]);
    args->options.finds_amax =
        FFT_FORMAT_BYTES(in->operand.format) > 1 || in->weighs || points > FFT_MOST_BYTE_POINTS;
    args->options.exponent = args->options.finds_amax ? 0 : BYTE_EXPONENT;
}

// The kernel's loops know the caller's sides only as dense FP16, over one batch axis. They lead to
// an output that is just that, which the last step may then store straight from registers.
static pow2_arguments bind(const fft_launch *launch, int number, const fft_binding *call,
                           const pow2_options *options) {
    fft_pass pass = launch->passes[number];
    const bool relays = launch->pass_count == 2;
    const int64_t chunk[FFT_BATCH_AXES] = {relays ? 1 : fft_batch_size(call->length), 1, 1, 1};
    const int rank = fft_view_rank(pass.views);
    const int64_t lengths[] = {pass.views->maps[0].length, pass.views->maps[1].length,
                               pass.views->maps[2].length};
    const fft_view dense = fft_dense_view(FFT_NO_BUFFER, FFT_FP16, false, rank, lengths);
    const fft_view *out = &launch->passes[number].views[FFT_OUTPUT];
    const bool is_last = number + 1 == launch->pass_count;
    const bool is_direct = !is_last || (!relays && !is_dynamic(launch->passes, options) &&
                                        fft_view_is_plain(out) && chunk[0] == call->length[0]);
    if (number == 0)
        pass.views[FFT_INPUT] = dense;
    if (!is_direct)
        pass.views[FFT_OUTPUT] = dense;
    memcpy(pass.batch, chunk, sizeof chunk);
    pow2_arguments args =
        pow2_bind(&pass, number, chunk, number ? call->buffers[FFT_WORK] : NULL,
                  is_direct ? fft_chunk_start(call, out->buffer, out->batch) : NULL)
            .args;
    args.direct &= is_direct;
    args.wrap.tile_step = 1U << pow2_kernel_of(pass.kernel)->passes[number].shape.bits[POW2_BATCH];
    args.inverse = call->inverse;
    args.sign = call->inverse ? 1.0F : -1.0F;
    return args;
}

tc_status pow2_run_mapped(const fft_launch *launch, const fft_binding *call) {
    const pow2_kernel *kernel = pow2_kernel_of(launch->passes->kernel);
    const fft_view *out = caller_view(launch->passes, FFT_OUTPUT);
    pow2_mapped args = {
        .options = {.power = out->power,
                    .overflow_flag = out->flags_overflow ? call->overflow_flag : NULL}};
    pow2_options *options = &args.options;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        options->sides[io] = side_of(kernel, caller_view(launch->passes, io), call);
    set_batch(call, options);
    for (int i = 0; i < launch->pass_count; i++)
        args.relay.passes[i] = bind(launch, i, call, options);
    set_scales(launch, call, &args);
    const pow2_side *in = &options->sides[FFT_INPUT];
    const float eighths = 8 * in->operand.offset; // of which FP16 holds 255 * 8
    options->in_halves = FFT_FORMAT_BYTES(in->operand.format) == 1 && !in->weighs &&
                         !options->finds_amax && eighths == (float)(int)eighths;
    args.relay.passes[0].ready =
        in->operand.format == FFT_FP16 && !in->has_planes && !options->finds_amax;
    args.relay.passes[1].ready = !options->finds_amax;
    if (launch->pass_count == 1)
        return pow2_start(launch, call, args.relay.passes[0].tile_count, &args);
    options->factors = (uint32_t *)(call->buffers[FFT_COUNTERS] + FFT_RELAY_COUNTER_BYTES);
    args.relay.distance[1] = launch->passes[1].views[FFT_INPUT].batch[0] / FFT_HALF_BYTES;
    return pow2_start_relay(launch, call, &args.relay, &args);
}

#include "fft/kernels/smooth/nest.h"

#include <stdlib.h>
#include <string.h>

enum { AMPLE_SIDES = 64 };

static int32_t times(int32_t step, int64_t steps) {
    return (int32_t)(uint32_t)mix_wrapping_product(step, steps);
}

mix_cursor mix_cursor_times(const mix_cursor *step, int64_t steps) {
    mix_cursor product = {.address = mix_wrapping_product(step->address, steps),
                          .origin = mix_wrapping_product(step->origin, steps),
                          .u = times(step->u, steps),
                          .v = times(step->v, steps)};
    for (int map = 0; map < MIX_MAX_MAPS; map++)
        product.x[map] = times(step->x[map], steps);
    return product;
}

typedef struct {
    int64_t first, end;
} interval;

static interval overlap(interval a, interval b) {
    return (interval){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

// The coordinates that an unshifted map takes straight to memory; `in_bounds` for every frame too.
static interval straight_part(const mix_view *view, int axis, bool in_bounds) {
    const mix_map *map = &view->maps[axis];
    interval part = overlap((interval){0, map->length},
                            (interval){map->start, (int64_t)map->start + map->count});
    int64_t zero = map->start - map->origin;
    int64_t reach = view->hop * (view->frames - 1);
    return in_bounds ? overlap(part, (interval){zero, zero + map->extent - reach}) : part;
}

static bool has_loop_on(const mix_task *task, int axis) {
    for (int i = 0; i < task->loop_count; i++)
        if (task->loops[i].axis == axis)
            return true;
    return false;
}

// A dimension that is a whole axis need not visit the padding or the crop.
static void narrow(mix_nest *nest, int dimension, fft_end end) {
    const mix_index *index = &nest->task->dimensions[dimension];
    const mix_view *view = &nest->task->views[end];
    const mix_map *map = &view->maps[index->axis];
    mix_span *span = &nest->dimensions[dimension];
    span->length[end] = index->length[end];
    if (map->shift || index->step[end] != 1 || has_loop_on(nest->task, index->axis))
        return;
    int64_t x = view->x[index->axis];
    interval kept = overlap(straight_part(view, index->axis, !view->hop && map->edges == MIX_ZEROS),
                            (interval){x, x + index->length[end]});
    if (kept.first >= kept.end)
        return;
    span->first[end] = kept.first - x;
    span->length[end] = kept.end - kept.first;
    nest->base[end].x[index->axis] += (int32_t)span->first[end];
    nest->base[end].u += (int32_t)span->first[end] * index->u[end];
    nest->base[end].v += (int32_t)span->first[end] * index->v[end];
    nest->load_has_gaps |= end == FFT_INPUT && span->length[end] < index->length[end];
}

// Whether every coordinate that the pass reaches goes straight to memory.
static bool is_straight(const mix_nest *nest, int axis, fft_end end, bool in_bounds) {
    const mix_task *task = nest->task;
    const mix_view *view = &task->views[end];
    const mix_map *map = &view->maps[axis];
    int64_t first = nest->base[end].x[axis];
    int64_t last = first;
    for (int i = 0; i < task->dimension_count; i++)
        if (task->dimensions[i].axis == axis)
            last += (nest->dimensions[i].length[end] - 1) * task->dimensions[i].step[end] +
                    (view->packing == MIX_PAIRS);
    for (int i = 0; i < task->loop_count; i++)
        if (task->loops[i].axis == axis)
            last += (task->loops[i].length[end] - 1) * task->loops[i].step[end];
    interval straight = straight_part(view, axis, in_bounds);
    return !map->shift && !map->real_length && first >= straight.first && last < straight.end;
}

static void resolve_end(mix_nest *nest, fft_end end) {
    const mix_view *view = &nest->task->views[end];
    mix_cursor *base = &nest->base[end];
    *base = (mix_cursor){.address = view->address, .u = view->u, .v = view->v};
    memcpy(base->x, view->x, sizeof view->x);
    for (int i = 0; i < nest->task->dimension_count; i++)
        narrow(nest, i, end);
    for (int axis = 0; axis < FFT_MAX_RANK && view->maps[axis].length; axis++) {
        const mix_map *map = &view->maps[axis];
        nest->straight[end][axis] = is_straight(nest, axis, end, false);
        nest->mapped[end][axis] = map->window || !is_straight(nest, axis, end, true);
        if (!nest->mapped[end][axis]) {
            base->address += (map->origin + base->x[axis] - map->start) * map->stride;
            base->x[axis] = 0;
        }
    }
}

static void set_steps(const mix_nest *nest, const mix_index *index, mix_span *span) {
    span->axis = index->axis;
    span->filter_rows = index->filter_rows;
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++) {
        const mix_view *view = &nest->task->views[end];
        mix_cursor step = {.u = index->u[end], .v = index->v[end]};
        bool hops = index->axis == MIX_FIRST_BATCH_INDEX + MIX_FRAMES && view->hop;
        int64_t stride = hops ? mix_wrapping_product(view->hop, view->maps[0].stride)
                         : mix_is_batch(span) ? view->batch[index->axis - MIX_FIRST_BATCH_INDEX]
                                              : index->step[end] * view->maps[index->axis].stride;
        if (hops && nest->mapped[end][0])
            step.origin = view->hop;
        else if (!mix_is_batch(span) && nest->mapped[end][index->axis])
            step.x[index->axis] = (int32_t)index->step[end];
        else
            step.address = stride;
        span->step[end] = step;
        span->distance[end] = stride && span->length[end] > 1 ? llabs(stride) : INT64_MAX;
    }
}

static bool goes_on_from(const mix_span *slow, const mix_span *fast) {
    int64_t length = fast->length[FFT_INPUT];
    bool even = !mix_is_batch(slow) && !mix_is_batch(fast) &&
                slow->filter_rows == fast->filter_rows * length;
    for (fft_end end = FFT_INPUT; end < FFT_ENDS && even; end++) {
        mix_cursor whole = mix_cursor_times(&fast->step[end], length);
        even = memcmp(&whole, &slow->step[end], sizeof whole) == 0;
    }
    return even;
}

static void add_loop(mix_nest *nest, const mix_index *index) {
    mix_span span = {.length = {index->length[FFT_INPUT], index->length[FFT_OUTPUT]}};
    set_steps(nest, index, &span);
    if (mix_is_batch(&span))
        nest->batch[span.axis - MIX_FIRST_BATCH_INDEX] = span;
    if (span.length[FFT_INPUT] == 1)
        return;
    if (nest->loop_count && goes_on_from(&nest->loops[nest->loop_count - 1], &span)) {
        int64_t slower = nest->loops[--nest->loop_count].length[FFT_INPUT];
        span.length[FFT_INPUT] = span.length[FFT_OUTPUT] = span.length[FFT_INPUT] * slower;
    }
    nest->loops[nest->loop_count++] = span;
}

static bool may_be_side(const mix_nest *nest, const mix_span *loop) {
    return !nest->task->varies || !mix_is_batch(loop) ||
           loop->axis == MIX_FIRST_BATCH_INDEX + MIX_FRAMES;
}

// The loop whose points are nearer to each other on that end than any dimension's, or -1. Pairs
// and frames are only read along their own axis.
static int nearest_loop(const mix_nest *nest, fft_end end) {
    const mix_view *view = &nest->task->views[end];
    bool framed = view->hop && nest->mapped[end][0];
    if (view->packing == MIX_PAIRS || nest->task->share ||
        (end == FFT_OUTPUT && nest->task->action == MIX_PREPARE))
        return -1;
    int64_t least = INT64_MAX;
    for (int i = 0; i < nest->task->dimension_count; i++)
        if (nest->dimensions[i].distance[end] < least)
            least = nest->dimensions[i].distance[end];
    int nearest = -1;
    for (int i = 0; i < nest->loop_count; i++) {
        if (nest->loops[i].distance[end] < least && may_be_side(nest, &nest->loops[i]) &&
            !(framed && mix_is_batch(&nest->loops[i]))) {
            least = nest->loops[i].distance[end];
            nearest = i;
        }
    }
    return nearest;
}

// The nearest of those that can fill a tile, or else the longest.
static int roomiest_loop(const mix_nest *nest) {
    int best = 0;
    for (int i = 1; i < nest->loop_count; i++) {
        const mix_span *span = &nest->loops[i];
        const mix_span *rival = &nest->loops[best];
        int64_t ample = nest->task->line ? 1 : AMPLE_SIDES;
        bool both_ample = span->length[0] >= ample && rival->length[0] >= ample;
        bool is_better = both_ample ? span->distance[FFT_INPUT] <= rival->distance[FFT_INPUT]
                                    : span->length[0] >= rival->length[0];
        if (may_be_side(nest, span) && (is_better || !may_be_side(nest, rival)))
            best = i;
    }
    return best;
}

// Tiles that follow each other should lie near each other, so the other loops go fastest first.
static void choose_side(mix_nest *nest) {
    int nearest[FFT_ENDS] = {nearest_loop(nest, FFT_INPUT), nearest_loop(nest, FFT_OUTPUT)};
    if (!nest->loop_count || !may_be_side(nest, &nest->loops[roomiest_loop(nest)]))
        nest->loops[nest->loop_count++] = (mix_span){.length = {1, 1}};
    int side = nest->task->share          ? nest->loop_count - 1 // the frames
               : nearest[FFT_INPUT] >= 0  ? nearest[FFT_INPUT]
               : nearest[FFT_OUTPUT] >= 0 ? nearest[FFT_OUTPUT]
                                          : roomiest_loop(nest);
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        nest->side_is_run[end] = nearest[end] == side;
    mix_span chosen = nest->loops[side];
    nest->loops[side] = nest->loops[0];
    nest->loops[0] = chosen;
    for (int i = 2; i < nest->loop_count; i++) {
        for (mix_span *span = &nest->loops[i];
             span > &nest->loops[1] && span->distance[0] < span[-1].distance[0]; span--) {
            mix_span slower = span[-1];
            span[-1] = *span;
            *span = slower;
        }
    }
}

mix_nest mix_nest_of(const mix_task *task) {
    mix_nest nest = {.task = task};
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        resolve_end(&nest, end);
    for (int i = 0; i < task->dimension_count; i++)
        set_steps(&nest, &task->dimensions[i], &nest.dimensions[i]);
    for (int i = 0; i < task->loop_count; i++)
        add_loop(&nest, &task->loops[i]);
    choose_side(&nest);
    return nest;
}

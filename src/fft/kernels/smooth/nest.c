#include "fft/kernels/smooth/nest.h"

#include <stdlib.h>
#include <string.h>

enum { AMPLE_TRANSFORMS = 64 };

static int32_t times(int32_t step, int64_t steps) {
    return (int32_t)(uint32_t)smooth_wrapping_product(step, steps);
}

smooth_cursor smooth_cursor_times(const smooth_cursor *step, int64_t steps) {
    smooth_cursor product = {.address = smooth_wrapping_product(step->address, steps),
                             .origin = smooth_wrapping_product(step->origin, steps),
                             .u = times(step->u, steps),
                             .v = times(step->v, steps)};
    for (int map = 0; map < SMOOTH_MAX_MAPS; map++)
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
static interval straight_part(const fft_view *view, int axis, bool in_bounds) {
    const fft_map *map = &view->maps[axis];
    interval part = overlap((interval){0, map->length},
                            (interval){map->start, (int64_t)map->start + map->count});
    int64_t zero = map->start - map->origin;
    int64_t reach = view->hop * (view->frames - 1);
    return in_bounds ? overlap(part, (interval){zero, zero + map->extent - reach}) : part;
}

static bool has_loop_on(const fft_pass *pass, int axis) {
    for (int i = 0; i < pass->loop_count; i++)
        if (pass->loops[i].axis == axis)
            return true;
    return false;
}

// A dimension that is a whole axis need not visit the padding or the crop.
static void narrow(smooth_nest *nest, int dimension, fft_io io) {
    const fft_index *index = &nest->pass->dimensions[dimension];
    const fft_view *view = &nest->pass->views[io];
    const fft_map *map = &view->maps[index->axis];
    smooth_span *span = &nest->dimensions[dimension];
    span->length[io] = index->length[io];
    if (map->shift || index->step[io] != 1 || has_loop_on(nest->pass, index->axis))
        return;
    int64_t x = view->x[index->axis];
    interval kept = overlap(straight_part(view, index->axis, !view->hop && map->edges == FFT_ZEROS),
                            (interval){x, x + index->length[io]});
    if (kept.first >= kept.end)
        return;
    span->first[io] = kept.first - x;
    span->length[io] = kept.end - kept.first;
    nest->base[io].x[index->axis] += (int32_t)span->first[io];
    nest->base[io].u += (int32_t)span->first[io] * index->u[io];
    nest->base[io].v += (int32_t)span->first[io] * index->v[io];
    nest->load_has_gaps |= io == FFT_INPUT && span->length[io] < index->length[io];
}

// Whether every coordinate that the pass reaches goes straight to memory.
static bool is_straight(const smooth_nest *nest, int axis, fft_io io, bool in_bounds) {
    const fft_pass *pass = nest->pass;
    const fft_view *view = &pass->views[io];
    const fft_map *map = &view->maps[axis];
    int64_t first = nest->base[io].x[axis];
    int64_t last = first;
    for (int i = 0; i < pass->dimension_count; i++)
        if (pass->dimensions[i].axis == axis)
            last += (nest->dimensions[i].length[io] - 1) * pass->dimensions[i].step[io] +
                    (view->packing == FFT_PAIRS);
    for (int i = 0; i < pass->loop_count; i++)
        if (pass->loops[i].axis == axis)
            last += (pass->loops[i].length[io] - 1) * pass->loops[i].step[io];
    interval straight = straight_part(view, axis, in_bounds);
    return !map->shift && !map->real_length && first >= straight.first && last < straight.end;
}

static void resolve_end(smooth_nest *nest, fft_io io) {
    const fft_view *view = &nest->pass->views[io];
    smooth_cursor *base = &nest->base[io];
    *base = (smooth_cursor){.address = view->address, .u = view->u, .v = view->v};
    memcpy(base->x, view->x, sizeof view->x);
    for (int i = 0; i < nest->pass->dimension_count; i++)
        narrow(nest, i, io);
    for (int axis = 0; axis < FFT_MAX_RANK && view->maps[axis].length; axis++) {
        const fft_map *map = &view->maps[axis];
        nest->straight[io][axis] = is_straight(nest, axis, io, false);
        nest->mapped[io][axis] = map->window || !is_straight(nest, axis, io, true);
        if (!nest->mapped[io][axis]) {
            base->address += (map->origin + base->x[axis] - map->start) * map->stride;
            base->x[axis] = 0;
        }
    }
}

static void set_steps(const smooth_nest *nest, const fft_index *index, smooth_span *span) {
    span->axis = index->axis;
    span->filter_rows = index->filter_rows;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &nest->pass->views[io];
        smooth_cursor step = {.u = index->u[io], .v = index->v[io]};
        bool hops = index->axis == FFT_FIRST_BATCH_AXIS + FFT_FRAMES && view->hop;
        int64_t stride = hops ? smooth_wrapping_product(view->hop, view->maps[0].stride)
                         : smooth_is_batch(span) ? view->batch[index->axis - FFT_FIRST_BATCH_AXIS]
                                                 : index->step[io] * view->maps[index->axis].stride;
        if (hops && nest->mapped[io][0])
            step.origin = view->hop;
        else if (!smooth_is_batch(span) && nest->mapped[io][index->axis])
            step.x[index->axis] = (int32_t)index->step[io];
        else
            step.address = stride;
        span->step[io] = step;
        span->distance[io] = stride && span->length[io] > 1 ? llabs(stride) : INT64_MAX;
    }
}

static bool goes_on_from(const smooth_span *slow, const smooth_span *fast) {
    int64_t length = fast->length[FFT_INPUT];
    bool even = !smooth_is_batch(slow) && !smooth_is_batch(fast) &&
                slow->filter_rows == fast->filter_rows * length;
    for (fft_io io = FFT_INPUT; io < FFT_IO && even; io++) {
        smooth_cursor whole = smooth_cursor_times(&fast->step[io], length);
        even = memcmp(&whole, &slow->step[io], sizeof whole) == 0;
    }
    return even;
}

static void add_loop(smooth_nest *nest, const fft_index *index) {
    smooth_span span = {.length = {index->length[FFT_INPUT], index->length[FFT_OUTPUT]}};
    set_steps(nest, index, &span);
    if (smooth_is_batch(&span))
        nest->batch[span.axis - FFT_FIRST_BATCH_AXIS] = span;
    if (span.length[FFT_INPUT] == 1)
        return;
    if (nest->loop_count && goes_on_from(&nest->loops[nest->loop_count - 1], &span)) {
        int64_t slower = nest->loops[--nest->loop_count].length[FFT_INPUT];
        span.length[FFT_INPUT] = span.length[FFT_OUTPUT] = span.length[FFT_INPUT] * slower;
    }
    nest->loops[nest->loop_count++] = span;
}

static bool may_be_batch(const smooth_nest *nest, const smooth_span *loop) {
    return !nest->pass->varies || !smooth_is_batch(loop) ||
           loop->axis == FFT_FIRST_BATCH_AXIS + FFT_FRAMES;
}

// The loop whose points are nearer to each other on that end than any dimension's, or -1. Pairs
// and frames are only read along their own axis.
static int nearest_loop(const smooth_nest *nest, fft_io io) {
    const fft_view *view = &nest->pass->views[io];
    bool framed = view->hop && nest->mapped[io][0];
    if (view->packing == FFT_PAIRS || nest->pass->share ||
        (io == FFT_OUTPUT && nest->pass->action == FFT_PREPARE))
        return -1;
    int64_t least = INT64_MAX;
    for (int i = 0; i < nest->pass->dimension_count; i++)
        if (nest->dimensions[i].distance[io] < least)
            least = nest->dimensions[i].distance[io];
    int nearest = -1;
    for (int i = 0; i < nest->loop_count; i++) {
        if (nest->loops[i].distance[io] < least && may_be_batch(nest, &nest->loops[i]) &&
            !(framed && smooth_is_batch(&nest->loops[i]))) {
            least = nest->loops[i].distance[io];
            nearest = i;
        }
    }
    return nearest;
}

// The nearest of those that can fill a tile, or else the longest.
static int roomiest_loop(const smooth_nest *nest) {
    int best = 0;
    for (int i = 1; i < nest->loop_count; i++) {
        const smooth_span *span = &nest->loops[i];
        const smooth_span *rival = &nest->loops[best];
        int64_t ample = nest->pass->line ? 1 : AMPLE_TRANSFORMS;
        bool both_ample = span->length[0] >= ample && rival->length[0] >= ample;
        bool is_better = both_ample ? span->distance[FFT_INPUT] <= rival->distance[FFT_INPUT]
                                    : span->length[0] >= rival->length[0];
        if (may_be_batch(nest, span) && (is_better || !may_be_batch(nest, rival)))
            best = i;
    }
    return best;
}

// Tiles that follow each other should lie near each other, so the other loops go fastest first.
static void choose_batch(smooth_nest *nest) {
    int nearest[FFT_IO] = {nearest_loop(nest, FFT_INPUT), nearest_loop(nest, FFT_OUTPUT)};
    if (!nest->loop_count || !may_be_batch(nest, &nest->loops[roomiest_loop(nest)]))
        nest->loops[nest->loop_count++] = (smooth_span){.length = {1, 1}};
    int transform = nest->pass->share          ? nest->loop_count - 1 // the frames
                    : nearest[FFT_INPUT] >= 0  ? nearest[FFT_INPUT]
                    : nearest[FFT_OUTPUT] >= 0 ? nearest[FFT_OUTPUT]
                                               : roomiest_loop(nest);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        nest->batch_is_run[io] = nearest[io] == transform;
    smooth_span chosen = nest->loops[transform];
    nest->loops[transform] = nest->loops[0];
    nest->loops[0] = chosen;
    for (int i = 2; i < nest->loop_count; i++) {
        for (smooth_span *span = &nest->loops[i];
             span > &nest->loops[1] && span->distance[0] < span[-1].distance[0]; span--) {
            smooth_span slower = span[-1];
            span[-1] = *span;
            *span = slower;
        }
    }
}

smooth_nest smooth_nest_of(const fft_pass *pass) {
    smooth_nest nest = {.pass = pass};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        resolve_end(&nest, io);
    for (int i = 0; i < pass->dimension_count; i++)
        set_steps(&nest, &pass->dimensions[i], &nest.dimensions[i]);
    for (int i = 0; i < pass->loop_count; i++)
        add_loop(&nest, &pass->loops[i]);
    choose_batch(&nest);
    return nest;
}

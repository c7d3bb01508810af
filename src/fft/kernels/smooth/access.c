#include "fft/kernels/smooth/access.h"

// The tile's dimensions and its side, in the order of the end's memory, fastest first. The side is
// first or last.
typedef struct {
    int count;
    const mix_span *spans[MIX_MAX_DIMENSIONS + 1];
    mix_range ranges[MIX_MAX_DIMENSIONS + 1];
} order;

static void insert(order *tile, int at, const mix_span *span, mix_range range) {
    for (int i = tile->count++; i > at; i--) {
        tile->spans[i] = tile->spans[i - 1];
        tile->ranges[i] = tile->ranges[i - 1];
    }
    tile->spans[at] = span;
    tile->ranges[at] = range;
}

static order order_of(const mix_nest *nest, fft_end which, uint32_t sides) {
    order tile = {0};
    for (int i = 0; i < nest->task->dimension_count; i++) {
        const mix_span *span = &nest->dimensions[i];
        int at = 0;
        while (at < tile.count && tile.spans[at]->distance[which] < span->distance[which])
            at++;
        insert(&tile, at, span,
               (mix_range){i, (uint32_t)span->first[which], (uint32_t)span->length[which]});
    }
    insert(&tile, nest->side_is_run[which] ? 0 : tile.count, &nest->loops[0],
           (mix_range){MIX_SIDE_DIMENSION, 0, sides});
    return tile;
}

// A run of points, and rows of runs.
typedef struct {
    int count;
    int64_t strides[MIX_MAX_DIMENSIONS + 1];
    uint32_t lengths[MIX_MAX_DIMENSIONS + 1];
} levels;

// A side that is the run may be cut short, so nothing joins it.
static levels levels_of(const mix_nest *nest, fft_end which, const order *tile) {
    levels nested = {.lengths = {1, 1}};
    for (int i = 0; i < tile->count; i++) {
        int64_t stride = tile->spans[i]->step[which].address;
        uint32_t length = tile->ranges[i].length;
        int last = nested.count - 1;
        bool is_run = nest->side_is_run[which] && last <= 0;
        if (length == 1 && !(is_run && i == 0))
            continue;
        if (last >= 0 && !is_run && stride == nested.strides[last] * nested.lengths[last]) {
            nested.lengths[last] *= length;
        } else {
            nested.strides[nested.count] = stride;
            nested.lengths[nested.count++] = length;
        }
    }
    return nested;
}

bool mix_end_is_plain(const mix_nest *nest, fft_end which) {
    const mix_view *view = &nest->task->views[which];
    if (view->format != FFT_FP16 || view->packing == MIX_REAL || view->imaginary != 2 ||
        view->conjugates)
        return false;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        if (nest->mapped[which][axis])
            return false;
    order tile = order_of(nest, which, nest->loops[0].length[which] > 1 ? 2 : 1);
    levels nested = levels_of(nest, which, &tile);
    for (int i = 0; i < nested.count; i++)
        if (nested.strides[i] < 0 || nested.strides[i] > UINT32_MAX)
            return false;
    return nested.count <= 2;
}

static void plan_strides(const mix_nest *nest, fft_end which, const order *tile, mix_end *end,
                         mix_end_rules *rules) {
    levels nested = levels_of(nest, which, tile);
    end->run = mix_divider_of(nested.lengths[0]);
    end->rows = nested.lengths[1];
    end->point_stride = (uint32_t)nested.strides[0];
    end->row_stride = (uint32_t)nested.strides[1];
    bool in_vectors = end->point_stride == 4 && (end->rows == 1 || end->run.divisor % 4 == 0);
    end->path = in_vectors ? MIX_BY_VECTORS : MIX_BY_WORDS;
    rules->offsets |= end->row_stride | end->point_stride % 4;
}

// The kernel wants the run's axis first. It gets a map that changes nothing if it has none.
static void plan_maps(const mix_nest *nest, fft_end which, const mix_span *run, mix_end *end,
                      int slots[FFT_MAX_RANK]) {
    const mix_view *view = &nest->task->views[which];
    const mix_cursor *step = &run->step[which];
    end->run_step = view->packing == MIX_PAIRS ? 2 : 1;
    end->run_u = step->u;
    end->run_v = step->v;
    end->maps[0] = (mix_map){.stride = step->address / end->run_step,
                             .extent = INT32_MAX,
                             .length = INT32_MAX,
                             .count = INT32_MAX};
    end->map_count = 1;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        if (!nest->mapped[which][axis])
            continue;
        slots[axis] = step->x[axis] ? 0 : (int)end->map_count++;
        end->maps[slots[axis]] = view->maps[axis];
        end->real_edges |= view->maps[axis].real_length != 0;
        end->run_step = step->x[axis] ? step->x[axis] : end->run_step;
    }
}

static uint64_t map_offsets(const mix_view *view, const mix_end *end) {
    const mix_map *run = &end->maps[0];
    int64_t steps = end->packing != MIX_PAIRS ? 1
                                              : run->origin | run->shift | run->start | view->hop |
                                                    (run->shift ? run->length : 0);
    uint64_t offsets = (uint64_t)run->stride * (steps % 2 ? 1 : 2);
    for (uint32_t map = 1; map < end->map_count; map++)
        offsets |= (uint64_t)end->maps[map].stride;
    return offsets;
}

// 2^96 / period, by long division.
static void set_phase(const mix_view *view, mix_end *end) {
    uint64_t remainder = 1;
    for (int i = 0; i < 3 && view->period; i++) {
        end->phase_turns[i] = (uint32_t)((remainder << 32) / (uint64_t)view->period);
        remainder = (remainder << 32) % (uint64_t)view->period;
    }
    end->phase_sign = view->period ? (float)view->sign : 0;
}

// Opening a row is dear, so few threads share one, as long as they fill sectors and none is idle.
static uint32_t lane_bits_for(const mix_end *end, uint32_t threads) {
    uint32_t point_bytes = FFT_FORMAT_BYTES(end->format) * (end->packing == MIX_REAL ? 1 : 2);
    uint32_t lanes = 1;
    while (threads % (2 * lanes) == 0 && lanes < end->run.divisor &&
           ((lanes * point_bytes < 32 && 2 * MIX_ROW_BATCH * lanes <= end->run.divisor) ||
            end->rows * lanes < threads || (lanes < 32 && end->run.divisor >= 1024)))
        lanes *= 2;
    return (uint32_t)__builtin_ctz(lanes);
}

// How many of the tile's fastest dimensions make one run, since they follow on without maps.
static int run_dimensions(const mix_nest *nest, fft_end which, const order *tile, uint32_t *run) {
    const mix_view *view = &nest->task->views[which];
    int count = 1;
    *run = tile->ranges[0].length;
    while (count < tile->count - 1 && !nest->side_is_run[which] && !view->period &&
           !nest->mapped[which][tile->spans[0]->axis] &&
           !nest->mapped[which][tile->spans[count]->axis] &&
           tile->spans[count]->step[which].address == tile->spans[0]->step[which].address * *run)
        *run *= tile->ranges[count++].length;
    return count;
}

// See kernel/direct.h. A call still has to bring a pointer that is aligned.
static void plan_direct(const mix_nest *nest, fft_end which, mix_pass *pass, mix_end_rules *rules) {
    const mix_task *task = nest->task;
    mix_end *end = &pass->ends[which];
    const mix_map *map = &end->maps[0];
    const mix_cursor *side = &end->dimensions[0].step;
    const int64_t numbers = which == FFT_OUTPUT && task->power ? 1 : 2;
    bool suits = which == FFT_INPUT ? end->in_vectors && end->run.divisor % 4 == 0 &&
                                          !(map->window && end->base.x[0] != map->start)
                                    : !map->window && !task->flags_overflow;
    end->direct = suits && end->side_points == end->run.divisor && end->dimension_count == 1 &&
                  end->map_count == 1 && end->straight_starts && !side->x[0] &&
                  (end->joined || numbers == 1) &&
                  end->point_step == numbers * FFT_FORMAT_BYTES(end->format) &&
                  end->phase_sign == 0 && end->conjugation > 0;
    for (int i = 0; i < nest->loop_count && map->window; i++)
        end->direct &= !pass->loops[i].step[which].x[0];
    end->direct_hop = side->origin;
    end->direct_step = side->address + mix_wrapping_product(side->origin, map->stride);
    rules->row_offsets = (uint64_t)((map->origin + end->base.x[0] - map->start) * map->stride) |
                         (uint64_t)mix_wrapping_product(task->views[which].hop, map->stride);
    for (int i = 0; i < nest->loop_count; i++)
        rules->row_offsets |= (uint64_t)(pass->loops[i].step[which].x[0] * map->stride);
}

// If no row ever meets a limit of its first map but the ends of the extent, one check suffices.
static int64_t straight_starts(const mix_nest *nest, fft_end which, const mix_span *run,
                               const mix_end *end) {
    int axis = mix_is_batch(run) ? 0 : run->axis;
    bool mapped = run->step[which].x[axis];
    if (end->run_step != (end->packing == MIX_PAIRS ? 2 : 1) ||
        (mapped && !nest->straight[which][axis]))
        return 0;
    int64_t starts = end->maps[0].extent - (int64_t)end->run.divisor * end->run_step + 1;
    return starts > 0 ? starts : 0;
}

static mix_cursor in_slots(mix_cursor cursor, const int slots[FFT_MAX_RANK]) {
    mix_cursor moved = {cursor.address, cursor.origin, {0}, cursor.u, cursor.v};
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        moved.x[slots[axis]] += cursor.x[axis];
    return moved;
}

static void plan_rows(const mix_nest *nest, fft_end which, const order *tile, mix_pass *pass,
                      int slots[FFT_MAX_RANK], mix_end_rules *rules) {
    const mix_view *view = &nest->task->views[which];
    mix_end *end = &pass->ends[which];
    plan_maps(nest, which, tile->spans[0], end, slots);
    end->path = MIX_BY_MAPS;
    uint32_t run = 0;
    const int joined = run_dimensions(nest, which, tile, &run);
    end->run = mix_divider_of(run);
    end->rows = 1;
    end->dimension_count = (uint32_t)(tile->count - joined);
    end->side_dimension = end->dimension_count - !nest->side_is_run[which];
    for (int i = joined; i < tile->count; i++) {
        mix_cursor step = in_slots(tile->spans[i]->step[which], slots);
        end->dimensions[i - joined] = (mix_dimension){step, mix_divider_of(tile->ranges[i].length)};
        end->rows *= tile->ranges[i].length;
        rules->offsets |= (uint64_t)step.address;
    }
    end->point_step = end->maps[0].stride * end->run_step;
    end->straight_starts = straight_starts(nest, which, tile->spans[0], end);
    end->lane_bits = lane_bits_for(end, pass->threads);
    end->joined = view->packing != MIX_REAL && view->imaginary == FFT_FORMAT_BYTES(view->format);
    rules->point_offsets = map_offsets(view, end);
}

tc_status mix_plan_end(const mix_nest *nest, fft_end which, bool plain, const mix_layout *layout,
                       mix_tables *tables, mix_pass *pass, mix_end_rules *rules) {
    const mix_task *task = nest->task;
    const mix_view *view = &task->views[which];
    mix_end *end = &pass->ends[which];
    *end = (mix_end){.format = view->format,
                     .packing = view->packing,
                     .imaginary = view->imaginary,
                     .offset = view->offset,
                     .edge_weight = view->edge_weight,
                     .conjugation = view->conjugates ? -1.0F : 1.0F};
    *rules = (mix_end_rules){.buffer = view->buffer,
                             .offsets = (uint64_t)nest->base[which].address,
                             .turns_with_direction = view->turns_with_direction,
                             .conjugates_in_inverse = view->conjugates_in_inverse};
    // The sums of a block's sides make one row.
    uint32_t sides = which == FFT_OUTPUT && task->share ? 1 : pass->sides;
    order tile = order_of(nest, which, sides);
    int slots[FFT_MAX_RANK] = {0};
    set_phase(view, end);
    if (plain)
        plan_strides(nest, which, &tile, end, rules);
    else
        plan_rows(nest, which, &tile, pass, slots, rules);
    end->side_points = nest->side_is_run[which] ? 0 : end->rows * end->run.divisor / sides;

    rules->first_map = nest->mapped[which][0] ? slots[0] : -1;
    end->base = in_slots(nest->base[which], slots);
    for (int i = 0; i < nest->loop_count; i++) {
        mix_cursor step = mix_cursor_times(&nest->loops[i].step[which], i ? 1 : sides);
        pass->loops[i].step[which] = in_slots(step, slots);
        if (i || nest->loops[i].length[which] > sides)
            rules->offsets |= (uint64_t)step.address;
    }
    for (int axis = 0; axis < MIX_BATCH_AXES; axis++)
        rules->batch_steps[axis] = nest->batch[axis].step[which];

    bool frequencies = which == FFT_OUTPUT && task->action != MIX_CONVOLVE;
    TC_TRY(mix_plan_places(layout, tile.ranges, tile.count, frequencies, tables, end));
    if (end->path == MIX_BY_VECTORS && which == FFT_INPUT && !end->in_vectors)
        end->path = MIX_BY_WORDS;
    if (!plain)
        plan_direct(nest, which, pass, rules);
    return TC_OK;
}

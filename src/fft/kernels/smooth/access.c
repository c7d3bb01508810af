// Plans the load or the store of a pass.
#include "fft/kernels/smooth/lower.h"

// The tile's dimensions and its batch, in the order of memory, fastest first. The batch is
// first or last.
typedef struct {
    int count;
    const smooth_span *spans[SMOOTH_MAX_DIMENSIONS + 1];
    smooth_range ranges[SMOOTH_MAX_DIMENSIONS + 1];
} order;

static order order_of(const smooth_nest *nest, fft_io io, uint32_t transforms) {
    const int count = nest->pass->dimension_count;
    order tile = {.count = count + 1};
    for (int i = 0; i < count; i++) {
        const smooth_span *span = &nest->dimensions[i];
        int at = nest->batch_is_run[io];
        for (int other = 0; other < count; other++)
            at += nest->dimensions[other].distance[io] - (other > i) < span->distance[io];
        tile.spans[at] = span;
        tile.ranges[at] = (smooth_range){i, (uint32_t)span->first[io], (uint32_t)span->length[io]};
    }
    const int at = nest->batch_is_run[io] ? 0 : count;
    tile.spans[at] = &nest->loops[0];
    tile.ranges[at] = (smooth_range){SMOOTH_BATCH_DIMENSION, 0, transforms};
    return tile;
}

// A run of points, and rows of runs.
typedef struct {
    int count;
    int64_t strides[SMOOTH_MAX_DIMENSIONS + 1];
    uint32_t lengths[SMOOTH_MAX_DIMENSIONS + 1];
} levels;

// The last tile may have fewer transforms, so no dimension joins a batch that is the fastest.
static levels levels_of(const smooth_nest *nest, fft_io io, const order *tile) {
    levels nested = {.lengths = {1, 1}};
    for (int i = 0; i < tile->count; i++) {
        int64_t stride = tile->spans[i]->step[io].address;
        uint32_t length = tile->ranges[i].length;
        int last = nested.count - 1;
        bool is_run = nest->batch_is_run[io] && last <= 0;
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

bool smooth_access_is_plain(const smooth_nest *nest, fft_io io) {
    const fft_view *view = &nest->pass->views[io];
    if (view->format != FFT_FP16 || view->packing == FFT_REAL || view->imaginary != 2 ||
        view->is_planar || view->conjugates)
        return false;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        if (nest->mapped[io][axis])
            return false;
    order tile = order_of(nest, io, nest->loops[0].length[io] > 1 ? 2 : 1);
    levels nested = levels_of(nest, io, &tile);
    for (int i = 0; i < nested.count; i++)
        if (nested.strides[i] < 0 || nested.strides[i] > UINT32_MAX)
            return false;
    return nested.count <= 2;
}

static void plan_strides(const smooth_nest *nest, fft_io io, const order *tile,
                         smooth_access *access, smooth_access_rules *rules) {
    levels nested = levels_of(nest, io, tile);
    access->run = smooth_divider_of(nested.lengths[0]);
    access->rows = nested.lengths[1];
    access->point_stride = (uint32_t)nested.strides[0];
    access->row_stride = (uint32_t)nested.strides[1];
    bool in_vectors =
        access->point_stride == 4 && (access->rows == 1 || access->run.divisor % 4 == 0);
    access->path = in_vectors ? SMOOTH_BY_VECTORS : SMOOTH_BY_WORDS;
    rules->offsets |= access->row_stride | access->point_stride % 4;
}

// The kernel wants the run's axis first. It gets a map that changes nothing if it has none.
static void plan_maps(const smooth_nest *nest, fft_io io, const smooth_span *run,
                      smooth_access *access, int slots[FFT_MAX_RANK]) {
    const fft_view *view = &nest->pass->views[io];
    const smooth_cursor *step = &run->step[io];
    access->run_step = view->packing == FFT_PAIRS ? 2 : 1;
    access->run_u = step->u;
    access->run_v = step->v;
    access->maps[0] = (fft_map){.stride = step->address / access->run_step,
                                .extent = INT32_MAX,
                                .length = INT32_MAX,
                                .count = INT32_MAX};
    access->map_count = 1;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        if (!nest->mapped[io][axis])
            continue;
        slots[axis] = step->x[axis] ? 0 : (int)access->map_count++;
        access->maps[slots[axis]] = view->maps[axis];
        access->real_edges |= view->maps[axis].real_length != 0;
        access->run_step = step->x[axis] ? step->x[axis] : access->run_step;
    }
}

static uint64_t map_offsets(const fft_view *view, const smooth_access *access) {
    const fft_map *run = &access->maps[0];
    int64_t steps = access->packing != FFT_PAIRS ? 1
                                                 : run->origin | run->shift | run->start |
                                                       view->hop | (run->shift ? run->length : 0);
    uint64_t offsets = (uint64_t)run->stride * (steps % 2 ? 1 : 2);
    for (uint32_t map = 1; map < access->map_count; map++)
        offsets |= (uint64_t)access->maps[map].stride;
    return offsets;
}

// Opening a row is dear, so few threads share one, as long as they fill sectors and none is idle.
static uint32_t lane_bits_for(const smooth_access *access, uint32_t threads) {
    uint32_t point_bytes = FFT_FORMAT_BYTES(access->format) * (access->packing == FFT_REAL ? 1 : 2);
    uint32_t lanes = 1;
    while (threads % (2 * lanes) == 0 && lanes < access->run.divisor &&
           ((lanes * point_bytes < 32 && 2 * SMOOTH_ROW_BURST * lanes <= access->run.divisor) ||
            access->rows * lanes < threads || (lanes < 32 && access->run.divisor >= 1024)))
        lanes *= 2;
    return (uint32_t)__builtin_ctz(lanes);
}

// How many of the tile's fastest dimensions make one run, since they follow on without maps.
static int run_dimensions(const smooth_nest *nest, fft_io io, const order *tile, uint32_t *run) {
    const fft_view *view = &nest->pass->views[io];
    int count = 1;
    *run = tile->ranges[0].length;
    while (count < tile->count - 1 && !nest->batch_is_run[io] && !view->period &&
           !nest->mapped[io][tile->spans[0]->axis] && !nest->mapped[io][tile->spans[count]->axis] &&
           tile->spans[count]->step[io].address == tile->spans[0]->step[io].address * *run)
        *run *= tile->ranges[count++].length;
    return count;
}

// See device/direct.h. A call still has to bring a pointer that is aligned.
static void plan_direct(const smooth_nest *nest, fft_io io, smooth_arguments *args,
                        smooth_access_rules *rules) {
    const fft_pass *pass = nest->pass;
    smooth_access *access = &args->access[io];
    const fft_map *map = &access->maps[0];
    const smooth_cursor *transform = &access->dimensions[0].step;
    const int64_t numbers = pass->views[io].power ? 1 : 2;
    bool suits = io == FFT_INPUT ? access->in_vectors && access->run.divisor % 4 == 0 &&
                                       !(map->window && access->base.x[0] != map->start)
                                 : !map->window && !pass->views[io].flags_overflow;
    access->direct = suits && access->transform_points == access->run.divisor &&
                     access->dimension_count == 1 && access->map_count == 1 &&
                     access->straight_starts && !transform->x[0] &&
                     (access->joined || numbers == 1) &&
                     access->point_step == numbers * FFT_FORMAT_BYTES(access->format) &&
                     access->phase.sign == 0 && !pass->views[io].conjugates;
    for (int i = 0; i < nest->loop_count && map->window; i++)
        access->direct &= !args->loops[i].step[io].x[0];
    access->direct_hop = transform->origin;
    access->direct_step =
        transform->address + smooth_wrapping_product(transform->origin, map->stride);
    rules->row_offsets = (uint64_t)((map->origin + access->base.x[0] - map->start) * map->stride) |
                         (uint64_t)smooth_wrapping_product(pass->views[io].hop, map->stride);
    for (int i = 0; i < nest->loop_count; i++)
        rules->row_offsets |= (uint64_t)(args->loops[i].step[io].x[0] * map->stride);
}

// If no row ever meets a limit of its first map but the ends of the extent, one check suffices.
static int64_t straight_starts(const smooth_nest *nest, fft_io io, const smooth_span *run,
                               const smooth_access *access) {
    int axis = smooth_is_batch(run) ? 0 : run->axis;
    bool mapped = run->step[io].x[axis];
    if (access->run_step != (access->packing == FFT_PAIRS ? 2 : 1) ||
        (mapped && !nest->straight[io][axis]))
        return 0;
    return fft_most(access->maps[0].extent - (int64_t)access->run.divisor * access->run_step + 1,
                    0);
}

static smooth_cursor in_slots(smooth_cursor cursor, const int slots[FFT_MAX_RANK]) {
    smooth_cursor moved = {cursor.address, cursor.origin, {0}, cursor.u, cursor.v};
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        moved.x[slots[axis]] += cursor.x[axis];
    return moved;
}

static void plan_rows(const smooth_nest *nest, fft_io io, const order *tile, smooth_arguments *args,
                      int slots[FFT_MAX_RANK], smooth_access_rules *rules) {
    const fft_view *view = &nest->pass->views[io];
    smooth_access *access = &args->access[io];
    plan_maps(nest, io, tile->spans[0], access, slots);
    access->path = SMOOTH_BY_MAPS;
    uint32_t run = 0;
    const int joined = run_dimensions(nest, io, tile, &run);
    access->run = smooth_divider_of(run);
    access->rows = 1;
    access->dimension_count = (uint32_t)(tile->count - joined);
    access->batch_dimension = access->dimension_count - !nest->batch_is_run[io];
    for (int i = joined; i < tile->count; i++) {
        smooth_cursor step = in_slots(tile->spans[i]->step[io], slots);
        access->dimensions[i - joined] =
            (smooth_dimension){step, smooth_divider_of(tile->ranges[i].length)};
        access->rows *= tile->ranges[i].length;
        rules->offsets |= (uint64_t)step.address;
    }
    access->point_step = access->maps[0].stride * access->run_step;
    access->straight_starts = straight_starts(nest, io, tile->spans[0], access);
    access->lane_bits = lane_bits_for(access, args->threads);
    access->joined = view->packing != FFT_REAL && view->imaginary == FFT_FORMAT_BYTES(view->format);
    rules->point_offsets = map_offsets(view, access);
}

tc_status smooth_plan_access(const smooth_nest *nest, fft_io io, bool plain,
                             const smooth_layout *layout, fft_tables *tables,
                             smooth_arguments *args, smooth_access_rules *rules) {
    const fft_pass *pass = nest->pass;
    const fft_view *view = &pass->views[io];
    smooth_access *access = &args->access[io];
    *access = (smooth_access){.format = view->format,
                              .packing = view->packing,
                              .imaginary = view->imaginary,
                              .offset = view->offset,
                              .edge_weight = view->edge_weight,
                              .phase = fft_phase_of(view)};
    *rules = (smooth_access_rules){.offsets = (uint64_t)nest->base[io].address};
    // The sums of a block's transforms make one row.
    uint32_t transforms = io == FFT_OUTPUT && pass->share ? 1 : args->transforms;
    order tile = order_of(nest, io, transforms);
    int slots[FFT_MAX_RANK] = {0};
    if (plain)
        plan_strides(nest, io, &tile, access, rules);
    else
        plan_rows(nest, io, &tile, args, slots, rules);
    access->transform_points =
        nest->batch_is_run[io] ? 0 : access->rows * access->run.divisor / transforms;

    rules->first_map = nest->mapped[io][0] ? slots[0] : -1;
    access->base = in_slots(nest->base[io], slots);
    for (int i = 0; i < nest->loop_count; i++) {
        smooth_cursor step = smooth_cursor_times(&nest->loops[i].step[io], i ? 1 : transforms);
        args->loops[i].step[io] = in_slots(step, slots);
        if (i || nest->loops[i].length[io] > transforms)
            rules->offsets |= (uint64_t)step.address;
    }
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        rules->batch_steps[axis] = nest->batch[axis].step[io];

    bool frequencies = io == FFT_OUTPUT && pass->action != FFT_CONVOLVE;
    TC_TRY(smooth_plan_places(layout, tile.ranges, tile.count, frequencies, tables, access));
    if (access->path == SMOOTH_BY_VECTORS && io == FFT_INPUT && !access->in_vectors)
        access->path = SMOOTH_BY_WORDS;
    if (!plain)
        plan_direct(nest, io, args, rules);
    return TC_OK;
}

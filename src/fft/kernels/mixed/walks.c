// Turns the points that a walk takes of each transform into the tables of a run or of a grid.
#include "fft/kernels/mixed/launch.h"

#define FLAGS (MIXED_MARKED | MIXED_CONJUGATED)

// A list's points from the first on, `stride` apart, for each of some transforms.
typedef struct {
    const mixed_list *list;
    uint32_t count, stride;
    uint32_t transforms;
    bool is_relative; // to the list's first point
} series;

static uint32_t length_of(const series *of) {
    return of->count * of->transforms;
}

static mixed_point point_of(const series *of, uint32_t transform, uint32_t index) {
    const mixed_list *list = of->list;
    const mixed_point point = list->points[(size_t)index * of->stride];
    const mixed_point first = of->is_relative ? list->points[0] : (mixed_point){0};
    return (mixed_point){point.offset - first.offset + transform * list->step,
                         point.slot - first.slot + transform * list->slot_step};
}

static mixed_point point_at(const series *of, uint32_t number) {
    return point_of(of, number / of->count, number % of->count);
}

// ---- Runs

static bool is_contiguous(const mixed_list *list, uint32_t transforms) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->points[i].offset != i * list->lane_bytes)
            return false;
    return transforms == 1 || list->step == list->count * list->lane_bytes;
}

// Whether the places follow each other, but for one gap after each so many. It may note that gap.
static bool is_even(const uint16_t *places, uint32_t count, mixed_walk *walk) {
    uint32_t period = 1;
    while (period < count && places[period] == period)
        period++;
    const uint32_t gap = period < count ? places[period] - period : 0;
    for (uint32_t i = 0, place = 0, left = period; i < count; i++, place++) {
        if (places[i] != place)
            return false;
        if (!--left) {
            left = period;
            place += gap;
        }
    }
    walk->gap = smooth_divider_of(period);
    walk->gap_bytes = 4 * gap;
    return true;
}

// The flags that all slots have, and those that only some do. False if a run cannot hold them.
static bool find_flags(const series *all, mixed_walk *walk) {
    uint32_t every = FLAGS;
    uint32_t some = 0;
    uint32_t last = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        const uint32_t slot = all->list->points[i].slot;
        every &= slot;
        some |= slot == MIXED_SKIPPED ? MIXED_CONJUGATED : slot & FLAGS;
        last = (slot & MIXED_PLACE) > last ? slot & MIXED_PLACE : last;
    }
    last += (int32_t)all->list->slot_step > 0 ? (all->transforms - 1) * all->list->slot_step : 0;
    walk->flags = every;
    walk->flag = some ^ every;
    return walk->flag != FLAGS && (!walk->flag || last / 4 < MIXED_NOWHERE >> 1);
}

static tc_status plan_run(const series *all, fft_tables *tables, mixed_walk *walk) {
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, 2 * (size_t)length_of(all), &walk->lanes, &memory));
    uint16_t *places = memory;
    for (uint32_t transform = 0; transform < all->transforms; transform++) {
        for (uint32_t i = 0; i < all->count; i++) {
            const uint32_t slot = point_of(all, transform, i).slot;
            *places++ = slot & MIXED_SKIPPED
                            ? MIXED_NOWHERE
                            : (uint16_t)((slot & MIXED_PLACE) / 4 | !!(slot & walk->flag)
                                                                        << MIXED_FLAG_SHIFT);
        }
    }
    const bool has_flags = walk->flag || walk->flags;
    walk->gathers = has_flags || !is_even(memory, length_of(all), walk) ||
                    (walk->gap_bytes && (walk->gap.divisor % 4 || walk->gap_bytes % 16));
    walk->width = has_flags || walk->move != MIXED_POINTS ? 1 : 4;
    walk->lane_count[1] = (uint16_t)all->count;
    return TC_OK;
}

// ---- Grids

typedef struct {
    series lanes, steps;
    bool batch_in_lanes;
    uint32_t width;
    bool gathers;
} grid;

// Whether each `period` points lie as the first do.
static bool is_separable(const mixed_list *list, uint32_t period) {
    const mixed_point *points = list->points;
    for (uint32_t first = period; first < list->count; first += period)
        for (uint32_t i = 0; i < period; i++)
            if (points[first + i].offset - points[first].offset != points[i].offset ||
                points[first + i].slot - points[first].slot != points[i].slot - points->slot)
                return false;
    return true;
}

// Whether each `width` lanes are one aligned access in memory, and unless it gathers, in the tile.
static bool has_width(const grid *of, const mixed_walk *walk, uint32_t width, bool gathers) {
    const uint32_t lanes = length_of(&of->lanes);
    const int64_t element = of->lanes.list->lane_bytes;
    uint64_t offsets = (uint64_t)walk->imaginary;
    uint32_t places = 0;
    for (uint32_t i = 0; i < length_of(&of->steps); i++) {
        offsets |= (uint64_t)point_at(&of->steps, i).offset;
        places |= point_at(&of->steps, i).slot + of->lanes.list->points->slot;
    }
    for (uint32_t i = 0; i < lanes && lanes % width == 0; i += width) {
        const mixed_point first = point_at(&of->lanes, i);
        offsets |= (uint64_t)first.offset;
        places |= first.slot;
        for (uint32_t j = 1; j < width; j++) {
            const mixed_point next = point_at(&of->lanes, i + j);
            if (next.offset != first.offset + j * element ||
                (gathers ? (next.slot ^ first.slot) & ~MIXED_PLACE
                         : next.slot != first.slot + 4 * j))
                return false;
        }
    }
    return lanes % width == 0 && offsets % (width * (uint64_t)element) == 0 &&
           (gathers || (places & MIXED_PLACE) % (4 * width) == 0);
}

static grid grid_of(const mixed_list *list, const mixed_walk *walk, fft_io io, uint32_t period,
                    bool batch_in_lanes) {
    grid own = {{list, period, 1, batch_in_lanes ? walk->transforms : 1, false},
                {list, list->count / period, period, batch_in_lanes ? 1 : walk->transforms, true},
                batch_in_lanes,
                .width = 1};
    // Only real values and plain points are converted in vectors, and only on load.
    const bool is_wide = walk->move < MIXED_CONVERTED || (io == FFT_INPUT && !list->mirrors);
    own.gathers =
        io == FFT_OUTPUT && walk->move == MIXED_POINTS && !has_width(&own, walk, 4, false);
    if (is_wide && has_width(&own, walk, 4, own.gathers))
        own.width = 4;
    else if (walk->move == MIXED_IN_PARTS && has_width(&own, walk, 2, false))
        own.width = 2;
    return own;
}

// Bursts of steps, of which short lanes waste parts of sectors and long ones crowd L1.
static double cost_of(const grid *of) {
    const uint32_t burst = of->width == 4 ? MIXED_BURST / 2 : MIXED_BURST;
    const uint32_t bursts = (length_of(&of->steps) + burst - 1) / burst;
    const double lanes = length_of(&of->lanes);
    return lanes / of->width * bursts * (burst + 3) * (1 + 8 * of->width / lanes) + lanes / 8;
}

// Transforms that lie between each other's points go into the lanes.
static grid choose_grid(const mixed_list *list, const mixed_walk *walk, fft_io io) {
    uint32_t inner = 1;
    while (!list->along_batch && inner < list->count && list->points[inner].offset < list->step)
        inner++;
    if (list->along_batch || (walk->transforms > 1 && inner < list->count &&
                              list->count % inner == 0 && is_separable(list, inner)))
        return grid_of(list, walk, io, inner, true);
    grid best = grid_of(list, walk, io, list->count, false);
    for (uint32_t steps = 2; steps <= list->count && steps * walk->transforms <= 32 * MIXED_BURST;
         steps++) {
        if (list->count % steps || !is_separable(list, list->count / steps))
            continue;
        const grid tried = grid_of(list, walk, io, list->count / steps, false);
        best = cost_of(&tried) < cost_of(&best) ? tried : best;
    }
    return best;
}

static tc_status add_table(const series *of, fft_tables *tables, uint32_t *table) {
    const size_t count = (length_of(of) / MIXED_BURST + 1) * (size_t)MIXED_BURST;
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, 8 * count, table, &memory));
    uint32_t *words = memory;
    for (uint32_t i = 0; i < count; i++) {
        const mixed_point point = i < length_of(of) ? point_at(of, i) : (mixed_point){0};
        *words++ = (uint32_t)point.offset;
        *words++ = point.slot;
    }
    return TC_OK;
}

static tc_status plan_grid(const grid *chosen, fft_tables *tables, mixed_walk *walk) {
    const uint32_t lanes = length_of(&chosen->lanes);
    if (!lanes)
        return TC_OK;
    walk->width = (uint8_t)chosen->width;
    walk->gathers = chosen->gathers;
    walk->lane_count[chosen->batch_in_lanes] = (uint16_t)chosen->lanes.count;
    walk->step_count[!chosen->batch_in_lanes] = (uint16_t)chosen->steps.count;
    walk->units[0] = smooth_divider_of(lanes);
    walk->units[1] = smooth_divider_of((lanes - 1) / chosen->width + 1);
    TC_TRY(add_table(&chosen->lanes, tables, &walk->lanes));
    return add_table(&chosen->steps, tables, &walk->steps);
}

// ---- The choice

static void drop_skipped(mixed_list *list) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->points[i].slot != MIXED_SKIPPED)
            list->points[count++] = list->points[i];
    list->count = count;
}

static uint32_t compact_bytes(const mixed_list *list, const mixed_walk *walk) {
    const int64_t bytes = list->count * list->lane_bytes * (walk->imaginary ? 2 : 1);
    const int64_t last = list->points[list->count - 1].offset + fft_most(walk->imaginary, 0);
    const bool has_gaps = list->step > 2 * bytes;
    return last > 2 * bytes || (has_gaps && walk->transforms > 1) ? 0
           : has_gaps                                             ? (uint32_t)last
                      : (uint32_t)fft_least(list->step, 2 * bytes);
}

tc_status mixed_plan_walk(mixed_list *list, fft_io io, fft_tables *tables, mixed_walk *walk) {
    const series all = {list, list->count, 1, walk->transforms, false};
    if (length_of(&all) > UINT16_MAX)
        return TC_FAIL(TC_INTERNAL_ERROR, "a walk has more points than it can count");
    mixed_walk run = *walk;
    const bool has_runs =
        walk->move == MIXED_POINTS || (walk->move == MIXED_CONVERTED && io == FFT_OUTPUT);
    const bool may_run = find_flags(&all, &run) && has_runs && !list->along_batch &&
                         is_contiguous(list, walk->transforms);
    if (io == FFT_INPUT && walk->move == MIXED_POINTS &&
        (run.flag || run.flags || list->along_batch))
        run.move = walk->move = MIXED_AMENDED;
    run.compact_bytes = walk->compact_bytes = compact_bytes(list, walk);
    if (may_run) {
        TC_TRY(plan_run(&all, tables, &run));
        // A grid can load vectors past several gaps.
        if (io == FFT_OUTPUT || !run.gathers || run.width == 1 ||
            choose_grid(list, walk, io).width < 4) {
            *walk = run;
            return TC_OK;
        }
    }
    drop_skipped(list);
    if (!list->count)
        return TC_OK;
    walk->address += list->points->offset;
    for (uint32_t i = list->count; i-- > 0;)
        list->points[i].offset -= list->points->offset;
    const grid chosen = choose_grid(list, walk, io);
    return plan_grid(&chosen, tables, walk);
}

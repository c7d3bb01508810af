// Covers the points that a walk takes of each transform with lanes. It tries a few steps through
// memory, and keeps the one whose warps would move the tile soonest.
#include <stdlib.h>

#include "fft/kernels/cost.h"
#include "fft/kernels/mixed/launch.h"

enum { WARP = 32, SECTOR_BYTES = 32, LINE_BYTES = 128 };

// The walk has all but its table.
typedef struct {
    mixed_walk walk;
    mixed_entry *lanes;
    uint32_t count, plain_count; // the latter of those before the first that needs mending
    double cost;
} cover;

typedef struct {
    const mixed_list *list;
    fft_io io;
    uint32_t threads;
    uint8_t *taken; // for each point
    cover tried, best;
} search;

// ---- Units

// Whether each `width` points are one aligned access in memory and in the tile.
static bool has_units_along(const mixed_list *list, const mixed_walk *walk, uint32_t width) {
    bool has = list->count % width == 0 &&
               (walk->transforms == 1 || (list->step % (width * list->lane_bytes) == 0 &&
                                          list->slot_step % (4 * width) == 0));
    for (uint32_t i = 0; i < list->count && has; i++) {
        const mixed_point first = list->points[i - i % width];
        has = list->points[i].offset == first.offset + i % width * list->lane_bytes &&
              list->points[i].slot == first.slot + 4 * (i % width) &&
              first.offset % (width * list->lane_bytes) == 0 &&
              (first.slot & MIXED_PLACE) % (4 * width) == 0;
    }
    return has;
}

// The same of one point in `width` transforms. A store of whole points can gather them.
static bool has_units_across(const mixed_list *list, mixed_walk *walk, fft_io io, uint32_t width) {
    uint64_t offsets = 0;
    uint32_t places = list->slot_step == 4 ? 0 : 4;
    for (uint32_t i = 0; i < list->count; i++) {
        offsets |= (uint64_t)list->points[i].offset;
        places |= list->points[i].slot & MIXED_PLACE;
    }
    walk->gathers = places % (4 * width) != 0;
    return list->step == list->lane_bytes && offsets % (width * (uint64_t)list->lane_bytes) == 0 &&
           (!walk->gathers || (io == FFT_OUTPUT && walk->move == MIXED_POINTS));
}

// Only plain points and real values are converted in vectors, and only on load.
static void choose_width(const mixed_list *list, fft_io io, mixed_walk *walk) {
    const bool is_wide =
        !list->has_marks && (walk->move < MIXED_CONVERTED || (io == FFT_INPUT && !list->mirrors));
    for (int bits = 2; is_wide && bits >= (walk->move == MIXED_IN_PARTS ? 1 : 2); bits--) {
        const uint32_t width = 1U << bits;
        if ((walk->imaginary | list->starts) % (width * list->lane_bytes) == 0 &&
            (walk->course == MIXED_ACROSS ? has_units_across(list, walk, io, width)
                                          : has_units_along(list, walk, width))) {
            walk->width_bits = (uint8_t)bits;
            return;
        }
    }
    walk->gathers = false;
}

// ---- Lanes

static int32_t place_of(const mixed_point *point) {
    return (int32_t)(point->slot & MIXED_PLACE);
}

static int32_t u_of(const mixed_point *point) {
    return (int32_t)(point->slot >> MIXED_U_SHIFT & (MIXED_U_COUNT - 1));
}

// Takes up to `most` points from that one on. `ahead[i]` is where the search for a lane's step i
// last ended, since lanes start in the order of memory.
static mixed_entry take_lane(const search *all, uint32_t first, uint32_t most, uint32_t *ahead) {
    const mixed_list *list = all->list;
    const mixed_point *last = &list->points[first];
    mixed_entry lane = {(uint32_t)last->offset, last->slot, .count = 1};
    for (; lane.count < most; lane.count++) {
        const int64_t offset = last->offset + all->tried.walk.step;
        uint32_t next = ahead[lane.count];
        while (next < list->count && list->points[next].offset < offset)
            next++;
        ahead[lane.count] = next;
        while (next < list->count && list->points[next].offset == offset &&
               (all->taken[next] || (list->points[next].slot ^ lane.slot) & MIXED_FLAGS))
            next++;
        const mixed_point *point = &list->points[next];
        if (next == list->count || point->offset != offset ||
            (lane.count > 1 && (place_of(point) - place_of(last) != lane.place_step ||
                                u_of(point) - u_of(last) != lane.u_step)))
            break;
        lane.place_step = place_of(point) - place_of(last);
        lane.u_step = (int16_t)(u_of(point) - u_of(last));
        all->taken[next] = true;
        last = point;
    }
    return lane;
}

static int by_place(const void *a, const void *b) {
    const uint32_t slots[] = {((const mixed_entry *)a)->slot, ((const mixed_entry *)b)->slot};
    return (int)(slots[0] & MIXED_PLACE) - (int)(slots[1] & MIXED_PLACE);
}

// Flags come last, where there are few.
static int by_flags(const void *a, const void *b) {
    const mixed_entry *lanes[] = {a, b};
    const int more = !!(lanes[0]->slot & MIXED_FLAGS) - !!(lanes[1]->slot & MIXED_FLAGS);
    return more ? more
                : (lanes[0]->offset > lanes[1]->offset) - (lanes[0]->offset < lanes[1]->offset);
}

// Across transforms each lane is a run of memory by itself, so neighbours in the tile go together,
// which lie in different banks.
static void list_lanes(search *all, uint32_t most) {
    const mixed_list *list = all->list;
    cover *own = &all->tried;
    uint32_t ahead[MIXED_MOST_STEPS] = {0};
    memset(all->taken, 0, list->count);
    own->count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const mixed_point *point = &list->points[i];
        if (all->taken[i])
            continue;
        all->taken[i] = true;
        own->lanes[own->count++] = own->walk.course == MIXED_THROUGH
                                       ? (mixed_entry){(uint32_t)point->offset, point->slot,
                                                       own->walk.transform_place, (uint16_t)most, 0}
                                       : take_lane(all, i, most, ahead);
    }
    uint32_t flagged = 0;
    for (uint32_t i = 0; i < own->count; i++)
        flagged += !!(own->lanes[i].slot & MIXED_FLAGS);
    const bool has_few = own->walk.move == MIXED_AMENDED && 4 * flagged < own->count;
    own->plain_count = has_few ? own->count - flagged : 0;
    if (has_few)
        qsort(own->lanes, own->count, sizeof *own->lanes, by_flags);
    if (own->walk.course == MIXED_ACROSS)
        qsort(own->lanes, has_few ? own->plain_count : own->count, sizeof *own->lanes, by_place);
}

// A round has as many lanes as leave a seat for each thread, if it `fits`; or else all. Transforms
// that lie between each other's points are neighbours in a warp too.
static void arrange_seats(const search *all, uint32_t most, bool fits, cover *own) {
    mixed_walk *walk = &own->walk;
    walk->group = (uint8_t)(walk->course == MIXED_THROUGH  ? most
                            : walk->course == MIXED_ACROSS ? 1U << walk->width_bits
                                                           : 1);
    const uint32_t groups = (walk->transforms + walk->group - 1U) / walk->group;
    if (!own->count || !groups)
        return;
    uint32_t inner = 1;
    while (walk->course == MIXED_ALONG && groups > 1 && inner < own->count &&
           own->lanes[inner].offset < all->list->step)
        inner++;
    const bool is_apart = walk->course != MIXED_ACROSS &&
                          (walk->course == MIXED_THROUGH || groups == 1 || inner == own->count);
    const uint32_t granule = is_apart ? SECTOR_BYTES / FFT_POINT_BYTES : inner;
    const uint32_t fitting = all->threads / groups / granule * granule;
    const uint32_t room = fitting ? fitting : granule;
    const uint32_t lanes = fits && room < own->count ? room
                           : is_apart                ? own->count
                                                     : ((own->count - 1) / inner + 1) * inner;
    walk->inner = smooth_divider_of(is_apart ? lanes : inner);
    walk->groups = smooth_divider_of(groups);
    walk->seats = lanes * groups;
    walk->rounds = (uint16_t)((own->count - 1) / lanes + 1);
    walk->round_lanes = (uint16_t)lanes;
    walk->plain_rounds = (uint8_t)fft_least(own->plain_count / lanes, UINT8_MAX);
}

// ---- Costs, in instructions

typedef struct {
    uint32_t threads, steps, sectors, lines, conflicts;
    int64_t end; // of the last thread's first unit
    uint8_t readers[WARP];
} warp_load;

// Wide accesses reach the banks in as many phases as they have words.
static void add_seat(warp_load *warp, const mixed_walk *walk, mixed_entry lane,
                     uint32_t transform) {
    const int64_t offset = lane.offset + (int64_t)transform * walk->transform_step;
    const int64_t last = offset + (1 << (walk->width_bits + walk->element_bits)) - 1;
    const uint32_t word =
        ((lane.slot & MIXED_PLACE) + transform * (uint32_t)walk->transform_place) / 4;
    const uint32_t bits = walk->gathers ? 0 : walk->width_bits;
    const uint32_t left = walk->course == MIXED_THROUGH ? walk->transforms - transform : lane.count;
    warp->steps = (uint32_t)fft_most(warp->steps, fft_least(lane.count, left));
    warp->sectors += !warp->threads || last / SECTOR_BYTES != warp->end / SECTOR_BYTES;
    warp->lines += !warp->threads || last / LINE_BYTES != warp->end / LINE_BYTES;
    warp->end = last;
    const uint32_t bank = warp->threads++ / (WARP >> bits) * (WARP >> bits) + (word % WARP >> bits);
    warp->conflicts = (uint32_t)fft_most(warp->conflicts, ++warp->readers[bank]);
}

// The mean of all warps' times, and that of the busiest. A load may go over its lanes twice. Half
// of a lane's cost is the wait for its entry.
static double cost_of(const search *all, const cover *own) {
    enum { SEAT_COST = 60, LANE_COST = 70, WAVEFRONT_COST = 2 };
    const mixed_walk *walk = &own->walk;
    const uint32_t width = 1U << walk->width_bits;
    const int turns = 1 + (all->io == FFT_INPUT && walk->move != MIXED_POINTS && !own->plain_count);
    const double each = 5 * turns + (all->list->along_batch ? 11 : 1) * width;
    const uint32_t warps = all->threads / WARP;
    double times[WARP] = {0};
    double sum = 0;
    double most = 0;
    for (uint32_t first = 0; first < walk->seats; first += WARP) {
        double time = SEAT_COST;
        for (uint32_t round = 0; round < walk->rounds; round++) {
            warp_load warp = {0};
            for (uint32_t seat = first; seat < first + WARP && seat < walk->seats; seat++) {
                const uint32_t row = seat / walk->inner.divisor;
                const uint32_t lane = row / walk->groups.divisor * walk->inner.divisor +
                                      seat % walk->inner.divisor + round * walk->round_lanes;
                if (lane < own->count)
                    add_seat(&warp, walk, own->lanes[lane],
                             row % walk->groups.divisor * walk->group);
            }
            time += LANE_COST * turns +
                    warp.steps * (each + WAVEFRONT_COST * (warp.conflicts * width + warp.lines) +
                                  0.5 * warp.sectors);
        }
        sum += time;
        most = fft_dearer(most, times[first / WARP % warps] += time);
    }
    return sum / warps + most +
           (all->list->is_carried ? 4.0 * walk->rounds * walk->round_lanes : 0);
}

// ---- The choice

static void try_cover(search *all, mixed_course course, int64_t step, uint32_t most) {
    cover *tried = &all->tried;
    tried->walk.course = (uint8_t)course;
    tried->walk.step = (uint32_t)step;
    list_lanes(all, most);
    mixed_entry *const spare = all->best.lanes;
    for (int fits = 1; fits >= 0; fits--) {
        arrange_seats(all, most, fits, tried);
        tried->cost = cost_of(all, tried);
        all->best = tried->cost < all->best.cost ? *tried : all->best;
    }
    tried->lanes = all->best.lanes == spare ? tried->lanes : spare;
}

// Shorter lanes may share the work more evenly. Those that only stand in for a run need not.
static void search_covers(search *all) {
    const mixed_list *list = all->list;
    const mixed_walk given = all->tried.walk;
    for (int i = 0; i < list->step_count; i++)
        try_cover(all, (mixed_course)given.course, list->steps[i], MIXED_MOST_STEPS);
    if (given.run_points && list->count > all->threads)
        return;
    const int64_t step = all->best.walk.step;
    const uint32_t longest = all->best.lanes->count;
    for (uint32_t parts = 2; parts <= 4 && longest > 2 * parts; parts++)
        try_cover(all, (mixed_course)given.course, step, (longest - 1) / parts + 1);
    if (given.course == MIXED_ACROSS || given.transforms <= 1 || !list->count)
        return;
    const uint32_t fewest = (given.transforms - 1U) / MIXED_MOST_STEPS + 1;
    const uint32_t enough = (uint32_t)fft_most(all->threads / list->count, fewest);
    for (uint32_t groups = enough; groups < enough + 3; groups++)
        try_cover(all, MIXED_THROUGH, list->step, (given.transforms - 1U) / groups + 1);
}

tc_status mixed_plan_lanes(mixed_list *list, fft_io io, uint32_t threads, fft_tables *tables,
                           mixed_walk *walk) {
    const bool is_across = list->along_batch || (walk->transforms > 1 && list->count > 1 &&
                                                 list->points[1].offset > list->step);
    walk->course = is_across ? MIXED_ACROSS : MIXED_ALONG;
    walk->element_bits = (uint8_t)__builtin_ctzll((uint64_t)list->lane_bytes);
    walk->transform_step = walk->transforms > 1 ? (uint32_t)list->step : 0;
    walk->transform_place = (int32_t)list->slot_step;
    choose_width(list, io, walk);
    list->count >>= is_across ? 0 : walk->width_bits;
    for (uint32_t i = 0; i < list->count && !is_across; i++)
        list->points[i] = list->points[(size_t)i << walk->width_bits];

    void *memory = NULL;
    TC_TRY(fft_zeros(list->count * (2 * sizeof(mixed_entry) + 1), &memory));
    mixed_entry *lanes = memory;
    search all = {list,
                  io,
                  threads,
                  (uint8_t *)&lanes[2 * (size_t)list->count],
                  {*walk, lanes, .cost = 0},
                  {*walk, &lanes[list->count], .cost = INFINITY}};
    search_covers(&all);
    *walk = all.best.walk;
    void *table = NULL;
    const size_t bytes = (size_t)walk->rounds * walk->round_lanes * sizeof *lanes;
    const tc_status status = fft_tables_add(tables, bytes, &walk->lanes, &table);
    if (!status)
        memcpy(memset(table, 0, bytes), all.best.lanes, all.best.count * sizeof *lanes);
    free(memory);
    return status;
}

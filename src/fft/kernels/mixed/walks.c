// Plans a walk from the points that it takes of each transform: as lanes, and perhaps as a run too.
#include "fft/kernels/mixed/launch.h"

static bool is_contiguous(const mixed_list *list, uint32_t transforms) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->points[i].offset != i * list->lane_bytes)
            return false;
    return transforms == 1 || list->step == list->count * list->lane_bytes;
}

// In words.
static uint32_t place_in_run(const mixed_list *list, uint32_t point) {
    return (list->points[point % list->count].slot + point / list->count * list->slot_step) / 4;
}

// Whether the places follow each other, but for one gap of vectors after each so many vectors. It
// may note that gap.
static bool is_even(const mixed_list *list, uint32_t count, mixed_walk *walk) {
    uint32_t period = 1;
    while (period < count && place_in_run(list, period) == period)
        period++;
    const uint32_t gap = period < count ? place_in_run(list, period) - period : 0;
    bool even = !gap || (period | gap) % 4 == 0;
    for (uint32_t i = 0; i < count && even; i++)
        even = place_in_run(list, i) == i + i / period * gap;
    walk->gap = smooth_divider_of(period);
    walk->gap_bytes = 4 * gap;
    return even;
}

// A load would wait for a table between its bursts, so it takes none.
static tc_status plan_run(const mixed_list *list, fft_io io, fft_tables *tables, mixed_walk *walk) {
    const uint32_t count = list->count * walk->transforms;
    if (!is_contiguous(list, walk->transforms))
        return TC_OK;
    if (is_even(list, count, walk)) {
        walk->run_points = (uint16_t)list->count;
    } else if (io == FFT_OUTPUT && count % 4 == 0 && !list->is_carried) {
        void *memory = NULL;
        TC_TRY(fft_tables_add(tables, 2 * (size_t)count, &walk->run_places, &memory));
        for (uint32_t i = 0; i < count; i++)
            ((uint16_t *)memory)[i] = (uint16_t)place_in_run(list, i);
        walk->run_points = (uint16_t)list->count;
    }
    return TC_OK;
}

static uint32_t compact_bytes(const mixed_list *list, const mixed_walk *walk) {
    const int64_t bytes = list->count * list->lane_bytes * (walk->imaginary ? 2 : 1);
    const int64_t last = list->points[list->count - 1].offset + fft_most(walk->imaginary, 0);
    const bool has_gaps = list->step > 2 * bytes;
    return last > 2 * bytes || (has_gaps && walk->transforms > 1) ? 0
           : has_gaps                                             ? (uint32_t)last
                      : (uint32_t)fft_least(list->step, 2 * bytes);
}

tc_status mixed_plan_walk(mixed_list *list, fft_io io, uint32_t threads, fft_tables *tables,
                          mixed_walk *walk) {
    if (list->count * walk->transforms > UINT16_MAX)
        return TC_FAIL(TC_INTERNAL_ERROR, "a walk has more points than it can count");
    uint32_t flags = 0;
    for (uint32_t i = 0; i < list->count; i++)
        flags |= list->points[i].slot & MIXED_FLAGS;
    list->has_marks = list->mirrors && flags & MIXED_MARKED;
    walk->waits |= list->has_marks;
    walk->compact_bytes = compact_bytes(list, walk);
    if (walk->move == MIXED_POINTS && !flags && !list->along_batch)
        TC_TRY(plan_run(list, io, tables, walk));
    else if (walk->move == MIXED_POINTS)
        walk->move = list->has_marks     ? MIXED_AVERAGED
                     : list->along_batch ? MIXED_TWIDDLED
                     : io == FFT_INPUT   ? MIXED_AMENDED
                                         : MIXED_POINTS;
    return mixed_plan_lanes(list, io, threads, tables, walk);
}

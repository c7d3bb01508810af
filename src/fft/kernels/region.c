#include "fft/kernels/region.h"

typedef struct {
    int64_t first, end;
} interval;

static interval overlap(interval a, interval b) {
    return (interval){fft_most(a.first, b.first), fft_least(a.end, b.end)};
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

// A dimension that is a whole axis need not visit the padding or the crop.
static void narrow(const fft_pass *pass, fft_io io, int dimension, fft_region *region) {
    const fft_index *index = &pass->indices[dimension];
    const fft_view *view = &pass->views[io];
    const fft_map *map = &view->maps[index->axis];
    region->length[dimension] = index->length[io];
    if (map->shift || index->step[io] != 1 ||
        fft_pass_reach(pass, io, index->axis) > index->length[io])
        return;
    int64_t x = view->x[index->axis];
    interval kept = overlap(straight_part(view, index->axis, !view->hop && map->edges == FFT_ZEROS),
                            (interval){x, x + index->length[io]});
    if (kept.first >= kept.end)
        return;
    const int32_t first = (int32_t)(region->first[dimension] = kept.first - x);
    region->length[dimension] = kept.end - kept.first;
    region->x[index->axis] += first;
    region->u += first * index->u[io];
    region->v += first * index->v[io];
    region->is_narrowed |= region->length[dimension] < index->length[io];
}

// Whether every coordinate that the pass reaches goes straight to memory.
static bool is_straight(const fft_pass *pass, fft_io io, const fft_region *region, int axis,
                        bool in_bounds) {
    const fft_view *view = &pass->views[io];
    const fft_map *map = &view->maps[axis];
    const int64_t first = region->x[axis];
    int64_t last = first + (view->packing == FFT_PAIRS && axis == fft_view_rank(view) - 1);
    for (int i = 0; i < pass->index_count; i++) {
        const fft_index *index = &pass->indices[i];
        const int64_t length = i < pass->dimension_count ? region->length[i] : index->length[io];
        last += index->axis == axis ? (length - 1) * index->step[io] : 0;
    }
    interval straight = straight_part(view, axis, in_bounds);
    return !map->shift && !map->real_length && first >= straight.first && last < straight.end;
}

void fft_drop_idle_map(const fft_pass *pass, fft_io io, int axis, fft_region *region) {
    const fft_map *map = &pass->views[io].maps[axis];
    if (map->window || !is_straight(pass, io, region, axis, true))
        return;
    region->mapped[axis] = false;
    region->address += (map->origin + region->x[axis] - map->start) * map->stride;
    region->x[axis] = 0;
}

fft_region fft_region_of(const fft_pass *pass, fft_io io, bool keeps_maps) {
    const fft_view *view = &pass->views[io];
    fft_region region = {.address = view->address,
                         .x = {view->x[0], view->x[1], view->x[2]},
                         .u = view->u,
                         .v = view->v};
    for (int i = 0; i < pass->dimension_count; i++)
        narrow(pass, io, i, &region);
    for (int axis = 0; axis < fft_view_rank(view); axis++) {
        region.straight[axis] = is_straight(pass, io, &region, axis, false);
        region.mapped[axis] = true;
        if (!keeps_maps)
            fft_drop_idle_map(pass, io, axis, &region);
    }
    return region;
}

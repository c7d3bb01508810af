#include "fft/kernels/single/nest.h"

#include <stdlib.h>

// A spectrum lies in the order of its frequencies: a row for each tile's worth, dense within it.
static int64_t spectrum_distance(const fft_pass *pass, int number) {
    int64_t points = number < pass->dimension_count ? 1 : pass->indices[number].filter_rows;
    for (int i = number < pass->dimension_count ? number + 1 : 0; i < pass->dimension_count; i++)
        points *= pass->sizes[i];
    return pass->spectrum ? points * SINGLE_POINT_BYTES : 0;
}

static bool spans_far(const fft_pass *pass, fft_io io) {
    double span = 0;
    for (const fft_index *index = pass->indices; index < pass->indices + pass->dimension_count;
         index++)
        span += (double)(index->length[io] * index->step[io]) *
                (double)llabs(pass->views[io].maps[index->axis].stride);
    return span >= SINGLE_MOST_SPAN;
}

// Whether the last dimension is all of the last axis, before any chirp.
static bool has_last_axis(const fft_pass *pass) {
    const fft_index *index = &pass->indices[pass->dimension_count - 1];
    return index->axis == fft_view_rank(pass->views) - 1 &&
           fft_pass_reach(pass, FFT_INPUT, index->axis) == index->length[FFT_INPUT];
}

// A chirp that has no part in the loops is the same in every tile.
static bool has_whole_chirp(const fft_pass *pass, fft_io io) {
    bool is_whole = pass->action == FFT_CONVOLVE && pass->views[io].conjugates_in_inverse;
    for (int i = pass->dimension_count; i < pass->index_count; i++)
        is_whole &= !pass->indices[i].u[io];
    return is_whole;
}

// A half spectrum's marks would keep its axes mapped. Odd rows and a chirp's table need none.
static fft_region region_without_marks(const fft_pass *pass, fft_io io, bool keeps_maps,
                                       fft_view *view) {
    fft_pass unmarked = *pass;
    for (fft_map *map = unmarked.views[io].maps; map < unmarked.views[io].maps + FFT_MAX_RANK;
         map++)
        map->real_length = (int32_t)(map->halved = false);
    if (view)
        *view = unmarked.views[io];
    return fft_region_of(&unmarked, io, keeps_maps);
}

// Of a mapped axis' highest digit, the values that lie wholly in the padding or the crop need no
// jobs. If the others lie wholly outside it, they need no map.
static void narrow_highest_digit(const fft_pass *pass, fft_io io, int dimension, bool keeps_maps,
                                 fft_region *region) {
    const fft_index *index = &pass->indices[dimension];
    const fft_view *view = &pass->views[io];
    const fft_map *map = &view->maps[index->axis];
    const int64_t step = index->step[io];
    const bool has_pairs = view->packing == FFT_PAIRS && index->axis == fft_view_rank(view) - 1;
    if (step == 1 || !region->mapped[index->axis] || map->shift ||
        fft_pass_reach(pass, io, index->axis) << has_pairs != step * index->length[io])
        return;
    const int64_t x = region->x[index->axis];
    const int64_t first = fft_clamp((map->start - x) / step, 0, index->length[io] - 1);
    const int64_t last = fft_clamp((fft_least(map->length, map->start + map->count) - 1 - x) / step,
                                   first, index->length[io] - 1);
    region->first[dimension] = first;
    region->length[dimension] = last - first + 1;
    region->x[index->axis] += (int32_t)(first * step);
    region->u += (int32_t)first * index->u[io];
    region->v += (int32_t)first * index->v[io];
    if (!keeps_maps)
        fft_drop_idle_map(pass, io, index->axis, region);
}

static void resolve_view(single_nest *nest, fft_io io) {
    const fft_pass *pass = nest->pass;
    fft_view *view = &nest->views[io];
    fft_region *region = &nest->regions[io];
    *view = pass->views[io];
    const bool keeps_maps = (view->varies && view->hop) || spans_far(pass, io);
    const bool is_bare =
        view->format == FFT_FP32 && !view->conjugates && !view->power && !view->flags_overflow;
    if (is_bare && has_whole_chirp(pass, io)) {
        *region = region_without_marks(pass, io, keeps_maps, NULL);
        nest->has_chirp[io] = !single_is_mapped(region);
    }
    if (io == FFT_OUTPUT && pass->action == FFT_PREPARE) {
        *view = fft_dense_view(pass->spectrum, FFT_FP32, false, 0, NULL);
        memcpy(region->length, pass->sizes, sizeof pass->sizes);
        nest->is_plain[io] = true;
        return;
    }
    if (io == FFT_INPUT && nest->is_hermitian)
        *region = region_without_marks(pass, io, keeps_maps, view);
    else if (!nest->has_chirp[io])
        *region = fft_region_of(pass, io, keeps_maps);
    for (int i = 0; i < pass->dimension_count; i++)
        narrow_highest_digit(pass, io, i, keeps_maps, region);
    const bool has_twiddle =
        io == FFT_OUTPUT ? !view->conjugates_in_inverse : pass->action == FFT_BACKWARD;
    nest->rotates |= io == FFT_OUTPUT && view->period && has_twiddle;
    nest->is_plain[io] = is_bare && !single_is_mapped(region) && (has_twiddle || !view->period);
}

static single_index index_of(const single_nest *nest, int number) {
    const fft_pass *pass = nest->pass;
    const fft_index *given = &pass->indices[number];
    const bool is_dimension = number < pass->dimension_count;
    single_index index = {.axis = given->axis,
                          .size = is_dimension ? pass->sizes[number] : given->length[FFT_INPUT],
                          .coordinate = given->axis};
    index.distance[SINGLE_SPECTRUM] = index.address[SINGLE_SPECTRUM] =
        spectrum_distance(pass, number);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_region *region = &nest->regions[io];
        const int64_t stride = io == FFT_OUTPUT && pass->action == FFT_PREPARE
                                   ? index.address[SINGLE_SPECTRUM]
                                   : given->step[io] * nest->views[io].maps[given->axis].stride;
        index.first[io] = is_dimension ? region->first[number] : 0;
        index.length[io] = is_dimension ? region->length[number] : index.size;
        index.distance[io] = llabs(stride);
        index.address[io] = region->mapped[given->axis] ? 0 : stride;
        index.x[io] = region->mapped[given->axis] ? (int32_t)given->step[io] : 0;
        index.u[io] = nest->views[io].preprocesses ? (int32_t)given->step[io] : given->u[io];
        index.v[io] = given->v[io];
    }
    return index;
}

static single_index batch_index(const single_nest *nest, int axis) {
    const fft_pass *pass = nest->pass;
    const int64_t length = pass->batch[axis];
    single_index index = {.axis = FFT_MAX_RANK + axis,
                          .size = length,
                          .length = {length, length},
                          .coordinate = SINGLE_FRAME};
    if (pass->spectrum && axis == pass->channel_axis)
        index.distance[SINGLE_SPECTRUM] = index.address[SINGLE_SPECTRUM] =
            pass->filter_rows * fft_tile_points(pass) * SINGLE_POINT_BYTES;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &nest->views[io];
        const bool hops = axis == FFT_FRAMES && view->hop;
        const int64_t stride = io == FFT_OUTPUT && pass->action == FFT_PREPARE
                                   ? index.address[SINGLE_SPECTRUM]
                               : hops ? fft_saturated_product(view->hop, view->maps[0].stride)
                                      : view->batch[axis];
        index.distance[io] = stride;
        index.x[io] = hops && nest->regions[io].mapped[0];
        index.address[io] = index.x[io] ? 0 : stride;
    }
    return index;
}

// Whether the two are one longer loop.
static bool goes_on_from(const single_index *slow, const single_index *fast) {
    const int64_t steps = fast->size;
    bool even = true;
    for (int side = 0; side < SINGLE_SIDES; side++)
        even &= slow->address[side] == fast->address[side] * steps;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        even &= slow->x[io] == fast->x[io] * steps && (!slow->x[io] || slow->axis == fast->axis) &&
                slow->u[io] == fast->u[io] * steps && slow->v[io] == fast->v[io] * steps;
    return even;
}

static void add_loop(single_nest *nest, single_index loop) {
    single_index *last = &nest->indices[nest->count - 1];
    if (nest->count > nest->dimension_count && !single_is_batch(&loop) &&
        goes_on_from(last, &loop)) {
        loop.size = loop.length[FFT_INPUT] = loop.length[FFT_OUTPUT] = loop.size * last->size;
        *last = loop;
    } else if (loop.size > 1) {
        nest->indices[nest->count++] = loop;
    }
}

single_nest single_nest_of(const fft_pass *pass, bool has_batch) {
    single_nest nest = {.pass = pass,
                        .dimension_count = pass->dimension_count,
                        .held_count = pass->dimension_count};
    const int64_t size = pass->sizes[pass->dimension_count - 1];
    nest.is_hermitian = pass->action == FFT_TRANSFORM && size % 2 && has_last_axis(pass) &&
                        !pass->views[FFT_INPUT].is_two_sided &&
                        (pass->views[FFT_INPUT].packing == FFT_REAL ||
                         pass->views[FFT_INPUT].maps[fft_view_rank(pass->views) - 1].halved);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        resolve_view(&nest, io);
    for (int i = 0; i < pass->index_count; i++) {
        if (i < pass->dimension_count)
            nest.indices[nest.count++] = index_of(&nest, i);
        else
            add_loop(&nest, index_of(&nest, i));
    }
    for (int axis = 0; axis < FFT_BATCH_AXES && has_batch; axis++)
        add_loop(&nest, batch_index(&nest, axis));
    return nest;
}

#include "fft/kernels/mixed/points.h"

#include <stdlib.h>

static void find_places(mixed_points *all, uint32_t *places) {
    const bool has_times = all->io == all->nest->times;
    for (int i = 0; i < all->nest->dimension_count; i++) {
        const smooth_radices *radices = &all->layout->shape.radices[i];
        all->places[i] = places;
        for (uint32_t k = 0; k < all->nest->dimensions[i].length; k++) {
            const bool exists =
                !radices->real ||
                (has_times ? k < all->words : (int)k % radices->real < radices->at[0]);
            *places++ = exists ? 4 * smooth_place(all->layout, i, !has_times, k) : MIXED_ABSENT;
        }
    }
}

tc_status mixed_open_points(const mixed_nest *nest, const smooth_layout *layout, fft_io io,
                            mixed_points *all) {
    *all = (mixed_points){nest, layout, io,
                          nest->ranged[io] < 0 ? NULL : &nest->loops[nest->ranged[io]],
                          .real = mixed_real_dimension(&layout->shape)};
    if (all->real >= 0) {
        const smooth_radices *radices = &layout->shape.radices[all->real];
        all->words = nest->dimensions[all->real].length / radices->real * radices->at[0];
    }
    size_t lengths = 0;
    for (int i = 0; i < nest->dimension_count; i++) {
        int rank = 0;
        for (int other = 0; other < nest->dimension_count; other++)
            rank += nest->dimensions[other].step[io] - (other > i) < nest->dimensions[i].step[io];
        all->order[rank] = i;
        lengths += (size_t)nest->dimensions[i].length;
    }
    void *memory = NULL;
    TC_TRY(fft_zeros(lengths * sizeof(uint32_t), &memory));
    all->places[0] = memory;
    find_places(all, memory);
    return TC_OK;
}

void mixed_close_points(mixed_points *all) {
    free(all->places[0]);
}

bool mixed_next_position(const mixed_points *all, mixed_position *point) {
    for (int level = 0; level < all->nest->dimension_count; point->at[all->order[level++]] = 0)
        if (++point->at[all->order[level]] < all->nest->dimensions[all->order[level]].length)
            return true;
    return false;
}

uint32_t mixed_place_of(const mixed_points *all, mixed_position point) {
    uint32_t place = 0;
    for (int i = 0; i < all->nest->dimension_count; i++) {
        if (all->places[i][point.at[i]] == MIXED_ABSENT)
            return MIXED_ABSENT;
        place += all->places[i][point.at[i]];
    }
    return place;
}

static int64_t index_of(const mixed_points *all, const mixed_span *span, int64_t x) {
    const fft_map *map = &all->nest->pass->views[all->io].maps[span->axis];
    if (!mixed_is_mapped(all->nest, all->io, span))
        return x;
    const int64_t shifted = x + map->shift;
    const int64_t index = shifted - (shifted < map->length ? 0 : map->length) - map->start;
    return x < map->length && index >= 0 && index < map->count ? index : -1;
}

int64_t mixed_index_at(const mixed_points *all, int dimension, int64_t at, int64_t ranged) {
    const mixed_span *span = &all->nest->dimensions[dimension];
    const bool is_split = all->ranged && all->ranged->axis == span->axis;
    return index_of(all, span, at * span->unit[all->io] + (is_split ? ranged : 0));
}

int64_t mixed_offset_of(const mixed_points *all, mixed_position point) {
    const fft_map *maps = all->nest->pass->views[all->io].maps;
    int64_t offset = 0;
    if (all->ranged && !mixed_dimension_on(all->nest, all->ranged->axis)) {
        const int64_t index = index_of(all, all->ranged, point.ranged);
        if (index < 0)
            return -1;
        offset = index * maps[all->ranged->axis].stride;
    }
    for (int i = 0; i < all->nest->dimension_count; i++) {
        const int64_t index = mixed_index_at(all, i, point.at[i], point.ranged);
        if (index < 0)
            return -1;
        offset += index * maps[all->nest->dimensions[i].axis].stride;
    }
    return offset;
}

// Where a block's tile lies, and which part of it a walk takes. From here on `io` and `level` are
// constants.
#ifndef FFT_KERNELS_MIXED_DEVICE_TILE_H
#define FFT_KERNELS_MIXED_DEVICE_TILE_H

#include "fft/kernels/mixed/device/arguments.h"
#include "fft/kernels/smooth/device/stage.h"

// A block's work. In a relay, that is of a later transform than the arguments describe.
typedef struct {
    uint32_t tile;
    uint32_t item;         // that transform's number
    int64_t shift[FFT_IO]; // bytes
} mixed_work;

enum { MIXED_NO_OWN = 1, MIXED_NO_IMAGE = 2 };

typedef struct {
    uint8_t *own, *image; // but for the ranged loop
    int32_t ranged;       // where its first transform lies along that
    int32_t transforms;   // that exist
    uint32_t column;      // the number of the first along the batch
    uint32_t v;           // but for the batch
    uint32_t item;
    uint32_t lacks; // what padding or a crop leaves out
    float weight;   // but for the batch
} mixed_tile;

// The index of a coordinate, which exists if that is below the map's count.
TC_DEVICE uint32_t mixed_map_index(const mixed_map *map, uint32_t x) {
    x += map->shift;
    return x - (x >= map->length ? map->length : 0) - map->start;
}

TC_DEVICE float mixed_map_weight(const mixed_arguments *pass, const mixed_map *map,
                                 uint32_t index) {
    return index >= map->count ? 0
           : map->window       ? tc_float_of(fft_read(pass->tables + (map->window + 4 * index), 4))
                               : 1;
}

TC_DEVICE mixed_tile mixed_locate(const mixed_arguments *pass, fft_io io, const mixed_work *work,
                                  mixed_level level) {
    uint8_t *data = pass->sides[io].data + work->shift[io];
    mixed_tile tile = {data, data, 0, 0, 0, 0, work->item, 0, 1};
    uint32_t number = work->tile;
    TC_ROLLED
    for (uint32_t i = 0; i < pass->loop_count; i++) {
        const mixed_loop *loop = &pass->loops[i];
        const uint32_t rest = fft_divide(number, &loop->count);
        uint32_t steps = number - rest * loop->count.divisor;
        number = rest;
        if (i == 0) {
            const int64_t left = pass->batch_length - (int64_t)steps * pass->transforms;
            tile.transforms = (int32_t)(left < pass->transforms ? left : pass->transforms);
            tile.column = steps * pass->transforms;
        }
        uint32_t image = loop->is_negated && steps ? loop->count.divisor - steps : steps;
        if ((int32_t)i == pass->sides[io].ranged_loop)
            tile.ranged = (int32_t)(i ? steps : tile.column);
        tile.v += steps * loop->v;
        tile.item += (i ? steps : tile.column) * loop->items;
        if (level == MIXED_MAPPED && i && loop->map && io == pass->options.mapped_side) {
            const mixed_map *map = &pass->options.maps[loop->map - 1];
            steps = mixed_map_index(map, steps);
            image = mixed_map_index(map, image);
            tile.lacks |=
                (steps < map->count ? 0 : MIXED_NO_OWN) | (image < map->count ? 0 : MIXED_NO_IMAGE);
            tile.weight *= mixed_map_weight(pass, map, steps);
            steps = steps < map->count ? steps : 0;
            image = image < map->count ? image : 0;
        }
        tile.own += steps * loop->step[io];
        tile.image += image * loop->step[io];
    }
    return tile;
}

// A walk takes a prefix of its tables, moved to where its first transform lies.
typedef struct {
    uint8_t *data;
    uint32_t slot;
    uint32_t transforms, lanes, steps;
} mixed_part;

TC_DEVICE mixed_part mixed_part_of(const mixed_arguments *pass, const mixed_walk *walk,
                                   const mixed_tile *tile, fft_io io, mixed_level level) {
    const mixed_side *side = &pass->sides[io];
    mixed_part part = {tile->own, 0, (uint32_t)tile->transforms, 0, 0};
    if (level > MIXED_LEAN && side->ranged_loop >= 0) {
        const bool is_batch = side->ranged_loop == 0;
        const int32_t count = is_batch ? tile->transforms : 1;
        const int32_t first = fft_within(walk->first - tile->ranged, 0, count);
        const int32_t end = fft_within(walk->end - tile->ranged, first, count);
        const int32_t steps =
            walk->is_image ? walk->end - (tile->ranged + end) : tile->ranged + first - walk->first;
        part.data = (walk->is_image ? tile->image : tile->own) + steps * side->ranged_step;
        part.transforms = (uint32_t)(is_batch ? end - first : (end - first) * tile->transforms);
        if (is_batch)
            part.slot =
                (uint32_t)(walk->is_image ? end - walk->transforms : first) * pass->transform_bytes;
    }
    if (level == MIXED_MAPPED && tile->lacks & (walk->is_image ? MIXED_NO_IMAGE : MIXED_NO_OWN))
        part.transforms = 0;
    part.data += walk->address;
    part.lanes = walk->lane_count[0] + walk->lane_count[1] * part.transforms;
    part.steps = walk->step_count[0] + walk->step_count[1] * part.transforms;
    return part;
}

// Whether it is whole units of that width, aligned in the tile, and in memory for `bytes` a lane.
TC_DEVICE bool mixed_has_width(const mixed_walk *walk, const mixed_part *part, uint32_t width,
                               uint32_t bytes) {
    const uint32_t odd = part->lanes | (walk->gathers ? 0 : part->slot / 4);
    return walk->width >= width && odd % width == 0 &&
           ((uint32_t)(uintptr_t)part->data & (width * bytes - 1)) == 0;
}

#endif

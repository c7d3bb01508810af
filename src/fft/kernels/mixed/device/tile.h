// Where a block's tile lies, and which part of it a walk takes. From here on `level` is a
// constant.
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
    uint32_t v;         // but for the batch
    uint32_t column;    // the number of its first transform along the batch
    int32_t transforms; // that exist
    uint32_t item;
    int32_t ranged;       // where the first lies along the ranged loop
    float weight;         // but for the batch
    uint8_t *own, *image; // but for the ranged loop
    uint32_t lacks;       // what padding or a crop leaves out
} mixed_tile;

// A kernel may carry its tables after its arguments.
TC_DEVICE const uint8_t *mixed_tables(const mixed_arguments *pass) {
#ifdef SMOOTH_CARRIES_TABLES
    return ((const mixed_carried *)pass)->tables;
#else
    return pass->tables;
#endif
}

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
    uint8_t *data = pass->sides[io].data + (io ? work->shift[FFT_OUTPUT] : work->shift[FFT_INPUT]);
    mixed_tile tile = {0, 0, 0, work->item, 0, 1, data, data, 0};
    uint32_t number = work->tile;
    TC_ROLLED
    for (uint32_t i = 0; i < pass->loop_count; i++) {
        const mixed_loop *loop = &pass->loops[i];
        uint32_t steps = fft_take_digit(&number, &loop->count);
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

// A walk takes the first so many of its transforms, moved to where they lie.
typedef struct {
    uint8_t *data;
    uint32_t slot;
    uint32_t transforms;
    uint32_t split; // log2 of the threads that share a unit, or MIXED_AS_RUN
} mixed_part;

enum { MIXED_AS_RUN = 3 };

// Vectors must be whole, and aligned in memory and in the tile. Only parts have loops for pairs.
TC_DEVICE uint32_t mixed_split_of(const mixed_walk *walk, const mixed_part *part) {
    const uint32_t element = (uint32_t)(uintptr_t)part->data >> walk->element_bits;
    if (walk->run_points &&
        (walk->run_points * part->transforms | part->slot / 4 | element) % 4 == 0)
        return MIXED_AS_RUN;
    const uint32_t odd = (walk->course == MIXED_ACROSS ? part->transforms : 0) |
                         (walk->gathers ? 0 : part->slot / 4) | element;
    return !(odd & ((1U << walk->width_bits) - 1))        ? 0
           : walk->move == MIXED_IN_PARTS && odd % 2 == 0 ? 1
                                                          : walk->width_bits;
}

TC_DEVICE mixed_part mixed_part_of(const mixed_arguments *pass, const mixed_walk *walk,
                                   const mixed_tile *tile, fft_io io, mixed_level level) {
    const mixed_side *side = &pass->sides[io];
    mixed_part part = {tile->own, 0, (uint32_t)tile->transforms, 0};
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
    if (level > MIXED_LEAN && walk->move == MIXED_ZEROS &&
        (tile->own != tile->image || tile->lacks))
        part.transforms = 0;
    part.data += walk->address;
    part.split = mixed_split_of(walk, &part);
    return part;
}

#endif

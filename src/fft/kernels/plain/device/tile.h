// Where a block's tile lies, and which part of it a walk takes. From here on `io` is a constant, as
// is `lean`: a lean kernel moves only whole points, with nothing done to them, in one walk a side.
#ifndef FFT_KERNELS_PLAIN_DEVICE_TILE_H
#define FFT_KERNELS_PLAIN_DEVICE_TILE_H

#include "fft/kernels/plain/device/arguments.h"
#include "fft/kernels/smooth/device/stage.h"

typedef struct {
    uint8_t *own, *image; // but for the halved loop
    int32_t halved;       // the frequency along that, of its first transform
    int32_t transforms;   // that exist
    uint32_t column;      // the number of the first along the batch
    uint32_t v;           // but for the batch
} plain_tile;

TC_DEVICE plain_tile plain_locate(const plain_arguments *pass, fft_io io, uint32_t number,
                                  int64_t shift, bool lean) {
    uint8_t *data = pass->sides[io].data + shift;
    plain_tile tile = {data, data, 0, 0, 0, 0};
    TC_ROLLED
    for (uint32_t level = 0; level < pass->loop_count; level++) {
        const plain_loop *loop = &pass->loops[level];
        const uint32_t rest = fft_divide(number, &loop->count);
        const uint32_t steps = number - rest * loop->count.divisor;
        number = rest;
        if (level == 0) {
            const int64_t left = pass->batch_length - (int64_t)steps * pass->transforms;
            tile.transforms = (int32_t)(left < pass->transforms ? left : pass->transforms);
            tile.column = steps * pass->transforms;
        }
        tile.own += steps * loop->step[io];
        if (lean)
            continue;
        const bool wraps = loop->mirror == PLAIN_NEGATED && steps;
        tile.image += (wraps ? loop->count.divisor - steps : steps) * loop->step[io];
        tile.v += steps * loop->v;
        if (loop->mirror == PLAIN_HALVED)
            tile.halved = (int32_t)(level ? steps : tile.column);
    }
    return tile;
}

// A walk takes a prefix of its tables, moved to where its first transform lies.
typedef struct {
    uint8_t *data;
    uint32_t slot;
    uint32_t transforms, lanes, steps;
} plain_part;

TC_DEVICE plain_part plain_part_of(const plain_arguments *pass, const plain_walk *walk,
                                   const plain_tile *tile, fft_io io, bool lean) {
    const plain_side *side = &pass->sides[io];
    plain_part part = {tile->own, 0, (uint32_t)tile->transforms, 0, 0};
    if (!lean && side->halved_length) {
        const bool is_batch = pass->loops[0].mirror == PLAIN_HALVED;
        const int32_t count = is_batch ? tile->transforms : 1;
        const int32_t first = fft_within(walk->first - tile->halved, 0, count);
        const int32_t end = fft_within(walk->end - tile->halved, first, count);
        int32_t k = tile->halved + (walk->is_image ? end - 1 : first);
        k = walk->is_image && k ? side->halved_length - k : k;
        part.data = (walk->is_image ? tile->image : tile->own) + k * side->halved_step;
        part.transforms = (uint32_t)(is_batch ? end - first : (end - first) * tile->transforms);
        if (is_batch)
            part.slot = (walk->is_image ? (uint32_t)end - walk->transforms : (uint32_t)first) *
                        pass->transform_bytes;
    }
    part.lanes = walk->lane_count[0] + walk->lane_count[1] * part.transforms;
    part.steps = walk->step_count[0] + walk->step_count[1] * part.transforms;
    return part;
}

#endif

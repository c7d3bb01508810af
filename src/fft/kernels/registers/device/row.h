// Where a line of dense complex FP16 lies in memory.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_ROW_H
#define FFT_KERNELS_REGISTERS_DEVICE_ROW_H

#include "fft/kernels/smooth/device/prefetch.h"

// The points of the line that are in memory.
typedef struct {
    uint8_t *data; // where point 0 would be
    uint32_t first, count;
    bool in_vectors;
} mix_stretch;

TC_DEVICE mix_stretch mix_stretch_of(const mix_end *end, const mix_tile *tile) {
    const mix_map *map = &end->maps[0];
    const int64_t position = tile->at.origin + map->origin;
    const int64_t first = position < 0 ? -position : 0;
    const int64_t left = map->extent - position;
    const int64_t count = (left < map->count ? left : map->count) - first;
    mix_stretch stretch = {end->data + tile->at.address + 4 * (position - map->start),
                           (uint32_t)(map->start + first), count > 0 ? (uint32_t)count : 0, false};
    stretch.in_vectors = ((uintptr_t)stretch.data | 4 * (stretch.first | stretch.count)) % 16 == 0;
    return stretch;
}

TC_DEVICE bool mix_stretch_has(const mix_stretch *stretch, uint32_t point) {
    return point - stretch->first < stretch->count;
}

TC_DEVICE void mix_prefetch_line(const mix_pass *pass) {
    if (!mix_looks_ahead(pass))
        return;
    const mix_tile later = mix_later_tile(pass);
    const mix_stretch stretch = mix_stretch_of(&pass->ends[FFT_INPUT], &later);
    mix_prefetch(stretch.data + 4 * stretch.first, 4 * stretch.count);
}

#endif

// Where a register-resident FFT's row of dense complex FP16 lies in memory.
#ifndef FFT_KERNELS_REGISTERS_DEVICE_ROW_H
#define FFT_KERNELS_REGISTERS_DEVICE_ROW_H

#include "fft/kernels/smooth/device/prefetch.h"

// The points of the transform that are in memory.
typedef struct {
    uint8_t *data; // where point 0 would be
    uint32_t first, count;
    bool in_vectors;
} reg_row;

TC_DEVICE reg_row reg_row_of(const smooth_access *access, const smooth_tile *tile) {
    const fft_map *map = &access->maps[0];
    const int64_t position = tile->at.origin + map->origin;
    const int64_t first = position < 0 ? -position : 0;
    const int64_t left = map->extent - position;
    const int64_t count = (left < map->count ? left : map->count) - first;
    reg_row row = {access->data + tile->at.address + 4 * (position - map->start),
                   (uint32_t)(map->start + first), count > 0 ? (uint32_t)count : 0, false};
    row.in_vectors = ((uintptr_t)row.data | 4 * (row.first | row.count)) % 16 == 0;
    return row;
}

TC_DEVICE bool reg_row_has(const reg_row *row, uint32_t point) {
    return point - row->first < row->count;
}

TC_DEVICE void reg_prefetch_row(const smooth_arguments *pass) {
    if (!smooth_looks_ahead(pass))
        return;
    const smooth_tile later = smooth_later_tile(pass);
    const reg_row row = reg_row_of(&pass->access[FFT_INPUT], &later);
    smooth_prefetch(row.data + 4 * row.first, 4 * row.count);
}

#endif

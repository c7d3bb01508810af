// One warp finds where the block's tile lies, and posts that in shared memory for the others.
#ifndef FFT_KERNELS_MIXED_DEVICE_BOARD_H
#define FFT_KERNELS_MIXED_DEVICE_BOARD_H

#include <string.h>

#include "fft/kernels/mixed/device/tile.h"

// The board has two vectors for each side's tile, and then one for each walk's part.
enum { MIXED_POSTED_PARTS = 2 * FFT_IO, MIXED_SIDE_LANES = 16 };

// Each half of a warp takes a side, and a lane a walk.
TC_DEVICE void mixed_post(const mixed_arguments *pass, const mixed_work *work, mixed_level level) {
    const fft_io io = (fft_io)(tc_thread() / MIXED_SIDE_LANES % 2);
    const uint32_t number = pass->sides[io].first_walk + tc_thread() % MIXED_SIDE_LANES;
    const mixed_tile tile = mixed_locate(pass, io, work, level);
    const uint32_t words[8] = {tile.v,    tile.column,           (uint32_t)tile.transforms, 0,
                               tile.item, (uint32_t)tile.ranged, tc_bits_of(tile.weight),   0};
    TC_UNROLL
    for (int i = 0; i < (int)level; i++)
        if (tc_thread() % MIXED_SIDE_LANES == 0)
            tc_shared_store(pass->board + 16 * (2 * io + i), &words[4 * i], 4);
    if (number >= pass->sides[io].end_walk)
        return;
    const mixed_part part = mixed_part_of(pass, &pass->walks[number], &tile, io, level);
    const uint64_t address = (uintptr_t)part.data;
    const uint32_t posted[4] = {(uint32_t)address, (uint32_t)(address >> 32), part.slot,
                                part.transforms | part.split << 16};
    tc_shared_store(pass->board + 16 * (MIXED_POSTED_PARTS + number), posted, 4);
}

// A lane has L2 fetch what its walk will load of a later tile, whose first wait is then shorter.
TC_DEVICE void mixed_prefetch(const mixed_arguments *pass, const mixed_work *work,
                              mixed_level level) {
    const uint32_t number = tc_thread() % 32;
    if (number >= pass->sides->end_walk)
        return;
    const mixed_tile tile = mixed_locate(pass, FFT_INPUT, work, level);
    const mixed_part part = mixed_part_of(pass, &pass->walks[number], &tile, FFT_INPUT, level);
    const uint32_t bytes = part.transforms * pass->walks[number].compact_bytes / 16 * 16;
    if (bytes)
        tc_prefetch_l2_bulk(part.data, bytes);
}

// Without what only its parts need. A general kernel has only the first three fields.
TC_DEVICE mixed_tile mixed_posted_tile(const mixed_arguments *pass, fft_io io, mixed_level level) {
    uint32_t words[8] = {0};
    TC_UNROLL
    for (int i = 0; i < (int)level; i++)
        tc_shared_load(&words[4 * i], pass->board + 16 * (2 * io + i), 4);
    const mixed_tile tile = {words[0],
                             words[1],
                             (int32_t)words[2],
                             words[4],
                             (int32_t)words[5],
                             tc_float_of(words[6]),
                             NULL,
                             NULL,
                             0};
    return tile;
}

TC_DEVICE mixed_part mixed_posted_part(const mixed_arguments *pass, uint32_t walk) {
    uint32_t words[4];
    tc_shared_load(words, pass->board + 16 * (MIXED_POSTED_PARTS + walk), 4);
    mixed_part part = {NULL, words[2], words[3] & 0xffffU, words[3] >> 16};
    memcpy((void *)&part.data, words, sizeof part.data);
    return part;
}

#endif

// Has L2 fetch the input of a later block, whose first wait is then for L2 and not for memory.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_PREFETCH_H
#define FFT_KERNELS_SMOOTH_DEVICE_PREFETCH_H

#include "fft/kernels/smooth/device/tile.h"

// One thread of a block does, if there is such a block.
TC_DEVICE bool mix_looks_ahead(const mix_pass *pass) {
    return tc_thread() == 0 && pass->lead && tc_block() + pass->lead < tc_block_count();
}

TC_DEVICE mix_tile mix_later_tile(const mix_pass *pass) {
    return mix_locate_block(pass, FFT_INPUT, tc_block() + pass->lead, 0);
}

TC_DEVICE void mix_prefetch(const uint8_t *from, uint32_t bytes) {
    if (bytes >= 16)
        tc_prefetch(from, bytes / 16 * 16);
}

// For an input without maps, which has a lead only if its tiles are dense.
TC_DEVICE void mix_prefetch_dense(const mix_pass *pass) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    if (mix_looks_ahead(pass)) {
        const mix_tile later = mix_later_tile(pass);
        mix_prefetch(end->data + later.at.address, 4 * later.sides * end->side_points);
    }
}

#endif

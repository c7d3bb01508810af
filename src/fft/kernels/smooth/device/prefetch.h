// Has L2 fetch the input of a later block, whose first wait is then for L2 and not for memory.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_PREFETCH_H
#define FFT_KERNELS_SMOOTH_DEVICE_PREFETCH_H

#include "fft/kernels/smooth/device/tile.h"

// One thread of a block does, if there is such a block.
TC_DEVICE bool smooth_looks_ahead(const smooth_arguments *pass) {
    return tc_thread() == 0 && pass->lead && tc_block() + pass->lead < tc_block_count();
}

TC_DEVICE smooth_tile smooth_later_tile(const smooth_arguments *pass) {
    return smooth_locate_block(pass, FFT_INPUT, tc_block() + pass->lead, 0);
}

TC_DEVICE void smooth_prefetch(const uint8_t *from, uint32_t bytes) {
    if (bytes >= 16)
        tc_prefetch_l2_bulk(from, bytes / 16 * 16);
}

// For an input without maps, which has a lead only if its tiles are dense.
TC_DEVICE void smooth_prefetch_dense(const smooth_arguments *pass) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    if (smooth_looks_ahead(pass)) {
        const smooth_tile later = smooth_later_tile(pass);
        smooth_prefetch(access->data + later.at.address,
                        4 * later.transforms * access->transform_points);
    }
}

#endif

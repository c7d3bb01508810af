// Bluestein's chirp exp(-2 pi i u^2 / period), for one u after another, as complex halves.
#ifndef FFT_KERNELS_SMOOTH_TILE_CHIRP_H
#define FFT_KERNELS_SMOOTH_TILE_CHIRP_H

#include "fft/kernels/common/roots.h"
#include "runtime/half.h"

// The differences of squares grow evenly, so two products give each value.
typedef struct {
    fft_host_root value, step, growth;
} smooth_chirp_source;

static inline smooth_chirp_source smooth_chirp_from(int64_t u, int64_t period) {
    return (smooth_chirp_source){fft_host_root_of(-u * u, period),
                                 fft_host_root_of(-2 * u - 1, period),
                                 fft_host_root_of(-2, period)};
}

static inline uint32_t smooth_take_chirp(smooth_chirp_source *chirp) {
    const fft_host_root taken = chirp->value;
    chirp->value = fft_host_root_product(taken, chirp->step);
    chirp->step = fft_host_root_product(chirp->step, chirp->growth);
    return tc_float_to_half((float)taken.re) | (uint32_t)tc_float_to_half((float)taken.im) << 16;
}

#endif

// The spectrometers and filter banks for integer samples: their entries in the registry.
#ifndef FFT_KERNELS_CHANNELS_KERNEL_H
#define FFT_KERNELS_CHANNELS_KERNEL_H

#include "fft/kernels/channels/device/arguments.h"
#include "fft/kernels/channels/device/shape.h"
#include "fft/kernels/family.h"

typedef struct {
    fft_kernel base; // a filter bank's has the shared memory of the least window
    uint32_t length;
    bool is_bank;
    chan_result result;
    uint32_t polarisations;
} chan_kernel;

// The second has the passes of long spectrometers.
extern const fft_family chan_family, chan_long_family;

// Whether it has only options that the kernels know, for frames of n points.
bool chan_suits_task(const fft_task *task, int64_t n);

static inline uint32_t chan_own_polarisations(const chan_kernel *kernel) {
    return CHAN_OWN_POLARISATIONS(kernel->length, kernel->polarisations);
}

// The blocks that read the same samples.
static inline uint32_t chan_sharers(const chan_kernel *kernel) {
    return CHAN_SHARERS(kernel->length, kernel->polarisations);
}

#endif

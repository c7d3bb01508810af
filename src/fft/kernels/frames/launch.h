// What the parts of the family share on the host.
#ifndef FFT_KERNELS_FRAMES_LAUNCH_H
#define FFT_KERNELS_FRAMES_LAUNCH_H

#include "fft/kernels/frames/kernel.h"

typedef struct {
    frames_arguments args;     // but for what a call brings; `run` is the most that has room
    uint32_t constants, terms; // their tables
} frames_launch;

static inline const frames_kernel *frames_kernel_of(const fft_pass *pass) {
    return (const frames_kernel *)pass->kernel;
}

// ---- fit.c

// Fills in what follows from the pass and the device. False if shared memory has no room.
bool frames_fit(const fft_pass *pass, const tc_device_limits *limits, frames_arguments *args);
size_t frames_shared_bytes(const frames_layout *layout);
// Cuts signals of so many frames, or of the inverse's hops, into tasks for `warps` resident warps.
void frames_share(const frames_kernel *kernel, frames_arguments *args, int64_t signals,
                  int64_t frames, int64_t warps);
// The hops that cover an overlap-add's signal.
int64_t frames_hops(const fft_map *signal, int64_t hop);

// ---- constants.c

tc_status frames_add_constants(const frames_kernel *kernel, fft_tables *tables, uint32_t *table);

// ---- bands.c

// Sets the bands, their steps and the count of terms. False if there are too many.
bool frames_count_terms(const fft_view *out, frames_arguments *args);
tc_status frames_add_terms(const fft_view *out, const frames_arguments *args, fft_tables *tables,
                           uint32_t *table);

// ---- band_products.c

// The same, where tensor cores can take the bands. Otherwise it changes nothing.
bool frames_count_slots(const frames_kernel *kernel, const fft_view *out, frames_arguments *args);
tc_status frames_add_slot_weights(const frames_kernel *kernel, const fft_view *out,
                                  const frames_arguments *args, fft_tables *tables,
                                  uint32_t *table);

// ---- cost.c

double frames_cost(fft_pass *pass, const tc_device_limits *limits);

#endif

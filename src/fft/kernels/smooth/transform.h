// A mixed-radix plan bound to a device: its kernels are loaded, and its tables are there.
#ifndef FFT_KERNELS_SMOOTH_TRANSFORM_H
#define FFT_KERNELS_SMOOTH_TRANSFORM_H

#include "fft/plan/plan.h"
#include "fft/problem/call.h"

typedef struct {
    smooth_plan plan;
    tc_device device;
    uint8_t *tables;
    tc_function window_amax; // if calls bring an input window
} smooth_transform;

// The device memory that creating it takes for a moment, besides its tables.
size_t smooth_setup_bytes(const smooth_plan *plan);

tc_status smooth_transform_create(const fft_problem *problem, const tc_device *device,
                                  smooth_transform **transform);
void smooth_transform_destroy(smooth_transform *transform);
tc_status smooth_transform_run(const smooth_transform *transform, const fft_call *given);

#endif

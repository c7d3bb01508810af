// A mixed-radix plan bound to a device: its kernels are loaded, and its tables are there.
#ifndef FFT_KERNELS_SMOOTH_TRANSFORM_H
#define FFT_KERNELS_SMOOTH_TRANSFORM_H

#include "fft/plan/plan.h"
#include "fft/problem/call.h"

typedef struct {
    mix_plan plan;
    tc_device device;
    uint8_t *tables;
    tc_function window_peak; // if calls bring an input window
} mix_transform;

// The device memory that creating it takes for a moment, besides its tables.
size_t mix_setup_bytes(const mix_plan *plan);

tc_status mix_transform_create(const fft_problem *problem, const tc_device *device,
                               mix_transform **transform);
void mix_transform_destroy(mix_transform *transform);
tc_status mix_transform_run(const mix_transform *transform, const fft_call *given);

#endif

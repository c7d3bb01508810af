// A plan bound to a device, with its kernels loaded. It never changes, so threads may share it.
#ifndef FFT_EXEC_H
#define FFT_EXEC_H

#include <stddef.h>

#include "fft/kernels/pow2/plan.h"
#include "fft/kernels/smooth/transform.h"
#include "fft/problem/call.h"
#include "runtime/device.h"

typedef struct fft_transform {
    smooth_transform *mixed; // if set, the rest is not used
    fft_plan plan;
    tc_device device;
    tc_function functions[POW2_MAX_KERNELS]; // one for each kernel of the route
} fft_transform;

// Plans within `device->limits`.
tc_status fft_transform_create(const fft_problem *problem, const tc_device *device,
                               fft_transform **transform);
// The same along a given route, to test or time kernels that the planner would not choose.
tc_status fft_transform_create_along(const fft_problem *problem, const pow2_route *route,
                                     const tc_device *device, fft_transform **transform);
void fft_transform_destroy(fft_transform *transform);
// If no call of its can run any more, this first spares the destroyer a wait for the device.
void fft_transform_free_idle_tables(fft_transform *transform);

// Bytes of device memory.
typedef struct {
    size_t workspace;
    size_t tables; // which the transform holds itself
    size_t setup;  // which it takes besides, while it is being created
} fft_memory;

// What fft_transform_create would take and ask for. It allocates nothing on the device.
tc_status fft_transform_estimate(const fft_problem *problem, const tc_device *device,
                                 fft_memory *memory);

size_t fft_transform_table_bytes(const fft_transform *transform);
size_t fft_transform_workspace_bytes(const fft_transform *transform);
// What a call of that placement uses of it, from its start.
size_t fft_transform_call_bytes(const fft_transform *transform, bool in_place);

// As snprintf: returns the length of the whole text.
size_t fft_transform_describe(const fft_transform *transform, char *text, size_t capacity);

tc_status fft_transform_run(const fft_transform *transform, const fft_call *call);

#endif

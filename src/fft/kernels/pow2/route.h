// The kernels that a transform goes through.
#ifndef FFT_KERNELS_POW2_ROUTE_H
#define FFT_KERNELS_POW2_ROUTE_H

#include "fft/kernels/pow2/split.h"

enum { POW2_MAX_KERNELS = POW2_MAX_PASSES + 1 }; // the last may be the one that unfolds

typedef struct {
    int count;
    const pow2_kernel *kernels[POW2_MAX_KERNELS];
} pow2_route;

// The route with the least expected time among the kernels that fit the device.
tc_status pow2_route_choose(const fft_problem *problem, const tc_device_limits *limits,
                            pow2_route *route);
// Appends the kernel that unfolds, if the problem needs it. False if there is none, or no route.
bool pow2_route_complete(const fft_problem *problem, pow2_route *route);

#endif

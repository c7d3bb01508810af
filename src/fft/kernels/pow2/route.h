// The kernels that a transform goes through.
#ifndef FFT_KERNELS_POW2_ROUTE_H
#define FFT_KERNELS_POW2_ROUTE_H

#include "fft/kernels/pow2/split.h"

enum { FFT_MAX_KERNELS = FFT_MAX_PASSES + 1 }; // the last may be the one that unfolds

typedef struct {
    int count;
    const fft_kernel *kernels[FFT_MAX_KERNELS];
} fft_route;

// The route with the least expected time among the kernels that fit the device.
tc_status fft_route_choose(const fft_problem *problem, const tc_device_limits *limits,
                           fft_route *route);
// Appends the kernel that unfolds, if the problem needs it. False if there is none, or no route.
bool fft_route_complete(const fft_problem *problem, fft_route *route);

#endif

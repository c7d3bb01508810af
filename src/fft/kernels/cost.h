// The one unit of cost is the byte: a time is given as the memory traffic that a copy would get
// through meanwhile. A pass over FP16 points that is bound by memory costs 8 a point. The constants
// were measured on an H100, and scale with the limits of the device.
#ifndef FFT_KERNELS_COST_H
#define FFT_KERNELS_COST_H

#include <math.h>

#include "fft/kernels/family.h"

#define FFT_INSTRUCTION_COST 0.14 // of one thread's
// Of each byte that a load or a store moves, where neighbouring threads' values lie apart, and
// where runs of columns are not aligned for vectors.
#define FFT_SCATTERING_COST 3.0
#define FFT_MISALIGNMENT_COST 0.3

// Launch delays, as the bytes that one multiprocessor copies meanwhile.
enum { FFT_LAUNCH_DELAY = 61600, FFT_CLUSTER_DELAY = 50400, FFT_TABLE_DELAY = 60000 };

static inline double fft_dearer(double a, double b) {
    return a > b ? a : b;
}

enum { FFT_PREFETCH_LEAD = 4 << 20 }; // bytes ahead of the blocks, that L2 may fetch

// `work` is the cost of all tiles on a full device. A small call takes as long as one block does,
// however few there are: most of its tile's cost, and its `delay`.
static inline double fft_launch_cost(const tc_device_limits *limits, double work, double tile,
                                     double delay) {
    const double one_block = (0.73 * tile + delay) * limits->multiprocessors;
    return (double)FFT_LAUNCH_DELAY * limits->multiprocessors + fft_dearer(work, one_block);
}

// On one multiprocessor. With one, nothing computes while it waits for memory.
static inline int fft_resident_blocks(const tc_device_limits *limits, const tc_kernel *code,
                                      int resident_threads) {
    return tc_fitting_blocks(limits, code, resident_threads / code->threads);
}

#endif

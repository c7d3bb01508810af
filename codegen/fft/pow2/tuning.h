// The settings that a kernel gets where its name is silent, and the time to expect of it.
#ifndef CODEGEN_FFT_POW2_TUNING_H
#define CODEGEN_FFT_POW2_TUNING_H

#include "codegen/fft/pow2/spec.h"

// Log2 of sizes in points.
enum {
    LINE_BITS = 5,         // 128 bytes, the run that memory serves best
    SMALL_TILE_BITS = 12,  // a chunk for each of four warps
    MEDIUM_TILE_BITS = 13, // a block's share in a cluster, which needs two buffers
    LARGE_TILE_BITS = 14,  // three such blocks fill a multiprocessor
};

int default_batch_bits(const pow2_shape *shape, int cluster_bits);
pass_spec default_tuning(pow2_shape shape, int cluster_bits, pass_role role);

// In copies of the data. The planner compares sums of these.
double expected_cost(const kernel_spec *kernel);

#endif

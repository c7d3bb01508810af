// Chooses a pass's kernel, the shape of its tile, and the size of its blocks.
#ifndef FFT_KERNELS_SMOOTH_CHOICE_H
#define FFT_KERNELS_SMOOTH_CHOICE_H

#include "fft/kernels/smooth/nest.h"
#include "fft/kernels/smooth/tile/layout.h"

typedef struct {
    const mix_kernel *kernel;
    mix_layout layout;
    int threads;
    size_t side_table, shared_bytes;
} mix_choice;

// The kernel has at least that role. `swept` asks for sides of whole vectors.
tc_status mix_choose(const mix_nest *nest, mix_role role, bool swept,
                     const tc_device_limits *limits, mix_choice *choice);

// Whether this build can serve every length in that role, rather than in the fused one.
bool mix_has_role(mix_role role);

tc_status mix_find_sum_kernel(const mix_kernel **kernel);

#endif

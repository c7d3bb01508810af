// Chooses a pass's kernel, the shape of its tile, and the size of its blocks.
#ifndef FFT_KERNELS_SMOOTH_CHOICE_H
#define FFT_KERNELS_SMOOTH_CHOICE_H

#include "fft/kernels/smooth/nest.h"
#include "fft/kernels/smooth/tile/layout.h"

typedef struct {
    const smooth_kernel *kernel;
    smooth_layout layout;
    int threads;
    size_t scale_table, shared_bytes;
} smooth_choice;

// The kernel has at least that role. `swept` asks for sides of whole vectors.
tc_status smooth_choose(const smooth_nest *nest, smooth_role role, bool swept,
                        const tc_device_limits *limits, smooth_choice *choice);

// Whether this build can serve every length in that role, rather than in the fused one.
bool smooth_has_role(smooth_role role);

tc_status smooth_find_sum_kernel(const smooth_kernel **kernel);

#endif

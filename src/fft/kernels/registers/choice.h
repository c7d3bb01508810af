// Which problems have a kernel that takes a line at a time; see kernel/line_shape.h.
#ifndef FFT_KERNELS_REGISTERS_CHOICE_H
#define FFT_KERNELS_REGISTERS_CHOICE_H

#include "fft/kernels/smooth/device/registry.h"
#include "fft/problem/problem.h"

// The OR of the lengths, all powers of two, at which a convolver could take the problem.
int64_t reg_convolver_sizes(const fft_problem *problem, const tc_device_limits *limits);

// The problem's convolver or spectrometer for an FFT of `size` points, or NULL.
const smooth_kernel *reg_kernel_for(const fft_problem *problem, int64_t size,
                                    const tc_device_limits *limits);

// The shortest line that could take the problem by Bluestein's method, or NULL.
const smooth_kernel *reg_bluestein_kernel(const fft_problem *problem,
                                          const tc_device_limits *limits);

size_t reg_shared_bytes(const smooth_kernel *kernel);

#endif

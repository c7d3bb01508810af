// The shapes of the kernels that take a line at a time; see fft/kernels/registers/device/shape.h.
#ifndef CODEGEN_FFT_REGISTERS_H
#define CODEGEN_FFT_REGISTERS_H

#include <stdbool.h>

#include "fft/kernels/smooth/device/registry.h"

bool line_exists(int length);

// Fails on a length that is no line's.
smooth_kernel line_kernel(smooth_role role, int length);

#endif

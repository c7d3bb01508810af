// The plain mixed-radix kernels have entries in the registry as the other smooth ones do.
#ifndef FFT_KERNELS_PLAIN_KERNEL_H
#define FFT_KERNELS_PLAIN_KERNEL_H

#include "fft/kernels/plain/device/arguments.h"
#include "fft/kernels/smooth/kernel.h"

extern const fft_family plain_family;

#endif

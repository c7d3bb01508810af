// The mixed-radix transforms have entries in the registry as the other smooth ones do.
#ifndef FFT_KERNELS_MIXED_KERNEL_H
#define FFT_KERNELS_MIXED_KERNEL_H

#include "fft/kernels/mixed/device/arguments.h"
#include "fft/kernels/smooth/kernel.h"

extern const fft_family mixed_family, mixed_carried_family;

#endif

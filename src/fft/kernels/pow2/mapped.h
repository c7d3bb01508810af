// The host's side of the mapped kernels, which take complex transforms with any format and option.
#ifndef FFT_KERNELS_POW2_MAPPED_H
#define FFT_KERNELS_POW2_MAPPED_H

#include "fft/kernels/pow2/kernel.h"

bool pow2_mapped_takes(const pow2_kernel *kernel, const fft_task *task);
// What the views add to the time of the kernel, in copies of FP16; or INFINITY.
double pow2_mapped_copies(const fft_pass *passes);
// That a relay with so many slots needs after its counters.
size_t pow2_factor_bytes(const pow2_kernel *kernel, int slots);

tc_status pow2_run_mapped(const fft_launch *launch, const fft_binding *call);

#endif

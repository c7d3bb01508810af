// As fft_root, with all of FP32's digits.
#ifndef FFT_KERNELS_COMMON_EXACT_ROOT_H
#define FFT_KERNELS_COMMON_EXACT_ROOT_H

#include "device/exact_root.h"
#include "fft/kernels/common/arithmetic.h"

TC_DEVICE fft_complex fft_exact_root(uint32_t phase, float sign) {
    fft_complex root;
    tc_exact_root(phase, sign, &root.re, &root.im);
    return root;
}

#endif

// Dynamic range. FP16 holds any transform once it is scaled by the power of two that brings its
// amax, the largest magnitude of a real or imaginary part, into [2^14, 2^15). Its moduli are then
// at most 2^15.5, and so are their means.
#ifndef FFT_KERNELS_COMMON_AMAX_H
#define FFT_KERNELS_COMMON_AMAX_H

enum { FFT_UNIT_AMAX = 141 << 23 }; // the bits of 2^14, for which that power is 1

#endif

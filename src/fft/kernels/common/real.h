// A real transform of N = 2M values x is the complex one of the M points z[t] = x[2t] + i x[2t+1].
// With w = exp(-2 pi i / N) and Z* short for conj(Z[M - k]), for k from 0 to M:
//
//     R2C post-processing    X[k] = ((Z[k] + Z*) - i w^k (Z[k] - Z*)) / 2
//     C2R pre-processing     Z[k] =  (X[k] + X*) + i w^-k (X[k] - X*)
//
// Both take k and its mirror image M - k together. Where other axes are already transformed, the
// mirror image has their frequencies negated too.
#ifndef FFT_KERNELS_COMMON_REAL_H
#define FFT_KERNELS_COMMON_REAL_H

typedef enum { FFT_NO_REAL_STEP, FFT_PREPROCESS, FFT_POSTPROCESS } fft_real_step;

#endif

// Roots of unity on the host, where the GPU library does without libm.
#ifndef FFT_KERNELS_COMMON_ROOTS_H
#define FFT_KERNELS_COMMON_ROOTS_H

#include <math.h>
#include <stdint.h>

typedef struct {
    double re, im;
} fft_host_root;

static inline fft_host_root fft_host_root_product(fft_host_root a, fft_host_root b) {
    return (fft_host_root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// exp(2 pi i power / period), by its series. It is good to 1e-15.
static inline fft_host_root fft_host_root_of(int64_t power, int64_t period) {
    power %= period;
    power -= 2 * power / period * period;
    const double angle = 2 * M_PI * (double)power / (double)period;
    fft_host_root sum = {0, 0};
    fft_host_root term = {1, 0};
    for (int order = 1; order <= 30; order++) {
        sum = (fft_host_root){sum.re + term.re, sum.im + term.im};
        term = (fft_host_root){-term.im * angle / order, term.re * angle / order};
    }
    return sum;
}

#endif

// Roots of unity on the host, where the GPU library does without libm.
#ifndef FFT_KERNELS_COMMON_ROOTS_H
#define FFT_KERNELS_COMMON_ROOTS_H

#include <math.h>
#include <stdint.h>

typedef struct {
    double re, im;
} mix_root;

static inline mix_root mix_root_product(mix_root a, mix_root b) {
    return (mix_root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// exp(2 pi i power / period), by its series. It is good to 1e-15.
static inline mix_root mix_root_of(int64_t power, int64_t period) {
    power %= period;
    power -= 2 * power / period * period;
    const double angle = 2 * M_PI * (double)power / (double)period;
    mix_root sum = {0, 0};
    mix_root term = {1, 0};
    for (int order = 1; order <= 30; order++) {
        sum = (mix_root){sum.re + term.re, sum.im + term.im};
        term = (mix_root){-term.im * angle / order, term.re * angle / order};
    }
    return sum;
}

#endif

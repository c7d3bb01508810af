// Roots of unity with all of FP32's digits, which the special function unit does not give.
#ifndef TC_DEVICE_EXACT_ROOT_H
#define TC_DEVICE_EXACT_ROOT_H

#include <math.h>

#include "device/primitives.h"

// exp(sign 2 pi i phase / 2^32). The nearest quarter turn is taken out exactly, and polynomials do
// the angle that is left, at most pi / 4: Taylor's, with the last term of the cosine shrunk to
// stand for the rest.
TC_DEVICE void tc_exact_root(uint32_t phase, float sign, float *real, float *imaginary) {
    const uint32_t quarters = (phase + (1U << 29)) >> 30;
    const float steps = (float)(int32_t)(phase - (quarters << 30));
    const float x =
        fmaf(steps, 1.4629181e-9F, steps * -4.0709404e-17F); // 2 pi / 2^32, in two parts
    const float y = x * x;
    const float sine =
        x + x * y * (-1.0F / 6 + y * (1.0F / 120 + y * (-1.0F / 5040 + y * (1.0F / 362880))));
    const float cosine = 1 + y * (-0.5F + y * (1.0F / 24 + y * (-1.0F / 720 + y * (1.0F / 40590))));
    const float re = quarters & 1 ? -sine : cosine;
    const float im = quarters & 1 ? cosine : sine;
    *real = quarters & 2 ? -re : re;
    *imaginary = im * (quarters & 2 ? -sign : sign);
}

#endif

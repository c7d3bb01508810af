// The special function unit's logarithm, for the few kernels that need it.
#ifndef TC_DEVICE_LOGARITHM_H
#define TC_DEVICE_LOGARITHM_H

#include "device/primitives.h"

// log2(max(value, least)), where `least` is positive and normal. A NaN stays one. It is off by at
// most 2^-22 in [1/2, 2], and by two units in the last place elsewhere.
TC_DEVICE float tc_clamped_log2(float value, float least) {
#ifdef __CUDACC__
    asm("max.NaN.f32 %0, %0, %1; lg2.approx.ftz.f32 %0, %0;" : "+f"(value) : "f"(least));
    return value;
#else
    return log2f(value < least ? least : value);
#endif
}

#endif

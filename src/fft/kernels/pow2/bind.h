// Turns a pass's plan and a call into launch arguments.
#ifndef FFT_KERNELS_POW2_BIND_H
#define FFT_KERNELS_POW2_BIND_H

#include "fft/kernels/pow2/pass.h"

// What a call brings.
typedef struct {
    const void *in;
    void *out;
    int64_t count; // the length of the first batch axis; not 0
    double scale;  // of the whole transform
    bool inverse;
} pow2_pass_call;

void pow2_bind(const pow2_pass_plan *plan, const pow2_geometry *geometry,
               const pow2_pass_call *call, pow2_arguments *arguments);

#endif

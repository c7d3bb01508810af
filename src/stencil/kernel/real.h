// The kernel's number type, which REAL_BITS chooses. Every product that feeds a sum is an explicit
// real_fma, so that no compiler's choice of what to fuse can change a result.
#ifndef STENCIL_KERNEL_REAL_H
#define STENCIL_KERNEL_REAL_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "device/primitives.h"
#include "stencil/kernel/arguments.h"

#if REAL_BITS == 32
typedef float real;
typedef uint32_t real_bits;
#define REAL_OF(number) ((number).fp32)
#define real_fma fmaf
#define real_round rintf
#define real_min fminf
#define real_max fmaxf
enum { EXPONENT_BITS = 8 };
#else
typedef double real;
typedef uint64_t real_bits;
#define REAL_OF(number) ((number).fp64)
#define real_fma fma
#define real_round rint
#define real_min fmin
#define real_max fmax
enum { EXPONENT_BITS = 11 };
#endif

enum {
    FRACTION_BITS = REAL_BITS - 1 - EXPONENT_BITS,
    EXPONENT_BIAS = (1 << (EXPONENT_BITS - 1)) - 1,
    LANES = STENCIL_VECTOR_BYTES * 8 / REAL_BITS, // values in a vector
};

// These move a vector.
TC_DEVICE void load_shared(real *values, uint32_t offset) {
    uint32_t words[4];
    tc_shared_load(words, offset, 4);
    memcpy(values, words, sizeof words);
}

TC_DEVICE void load_global(real *values, const char *from) {
    uint32_t words[4];
    tc_global_load_vector(words, from);
    memcpy(values, words, sizeof words);
}

TC_DEVICE void store_global(char *to, const real *values) {
    uint32_t words[4];
    memcpy(words, values, sizeof words);
    tc_global_store_streaming(to, words, 4);
}

TC_DEVICE void raise_flag(uint32_t *flag) {
    uint32_t one = 1;
    tc_global_store(flag, &one, 1);
}

#endif

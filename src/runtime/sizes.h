// Arithmetic on sizes.
#ifndef TC_RUNTIME_SIZES_H
#define TC_RUNTIME_SIZES_H

#include <stddef.h>
#include <stdint.h>

static inline size_t tc_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t tc_max(size_t a, size_t b) {
    return a > b ? a : b;
}

// How many pieces of `piece` cover `whole`.
static inline size_t tc_ceil_div(size_t whole, size_t piece) {
    return whole / piece + (whole % piece != 0);
}

static inline size_t tc_round_up(size_t value, size_t multiple) {
    return tc_ceil_div(value, multiple) * multiple;
}

static inline int64_t tc_common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

#endif

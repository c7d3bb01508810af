// Factors a length into the radices of its stages. The generator and the planner share it.
#ifndef FFT_KERNELS_SMOOTH_TILE_RADICES_H
#define FFT_KERNELS_SMOOTH_TILE_RADICES_H

#include <stdbool.h>

#include "fft/kernels/smooth/device/arguments.h"

enum { SMOOTH_MAX_TILE_POINTS = 65535, SMOOTH_MAX_DIGITS = SMOOTH_MAX_STAGES / 2 };

// The radices of one length, in the order of its stages.
typedef struct {
    int count;
    int at[SMOOTH_MAX_DIGITS];
    int largest;
    int real; // unless 0, the first stage takes so many real values, to at[0] = real / 2 + 1 points
} smooth_radices;

enum { SMOOTH_MAX_REAL_RADIX = 2 * SMOOTH_MAX_RADIX - 1 };

enum { SMOOTH_USUAL_TILE_POINTS = 8192 }; // four such blocks share a multiprocessor

// From 1 to 2. A larger tile has larger tables and leaves them less L1, so a plain transform needs
// more warps to hide its waits. Other kernels lose more by that than they gain.
static inline double smooth_oversize(uint32_t points) {
    const double ratio = (double)points / SMOOTH_USUAL_TILE_POINTS;
    return ratio < 1 ? 1 : ratio < 2 ? ratio : 2;
}

// What a choice of radices must allow for.
typedef struct {
    bool gathered;   // the result is stored as rows
    bool is_columns; // the tile has its transforms fastest
    bool general;    // the kernel is not specialised, and large radices suit it less
    bool plain;      // it is general and only transforms, and they suit its large tiles least
    int most;        // unless 0, no radix is larger; the cost is INFINITY if there are none such
} smooth_demands;

// The cheapest radices for a length of at most SMOOTH_MAX_TILE_POINTS with no prime factor above
// FFT_LARGEST_RADIX_PRIME.
// `*cost`, unless NULL, gets the expected instructions a point.
smooth_radices smooth_choose_radices(int length, smooth_demands demands, double *cost);
// Likewise with a real first stage of that radix. The cost is that of each point that it leaves.
smooth_radices smooth_choose_real_radices(int length, int real, smooth_demands demands,
                                          double *cost);

// The stride that a digit takes instead of `stride`, so that a column's first four points lie in
// different banks. Whole vectors stay aligned.
static inline uint32_t smooth_padded_stride(uint32_t stride) {
    return stride % 16 == 0 || (stride % 8 == 0 && stride > 32) ? stride + 4 : stride;
}

#endif

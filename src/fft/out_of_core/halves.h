// Splits one large transform into two batches of small ones, with a middle array between them.
//
// Several axes split into the slowest and the others. One axis of length N = R C, with R `rows` and
// C `columns`, takes the four-step algorithm. With W_n = exp(-2 pi i / n) forward,
//
//     X[k1 + R k2] = sum_t2 W_C^(k2 t2) W_N^(k1 t2) sum_t1 W_R^(k1 t1) x[C t1 + t2]
//
// The first trip takes the inner sums, multiplies by the twiddles W_N^(k1 t2), and stores the
// result transposed. The second takes the outer sums. A real transform needs only k1 <= R/2, and a
// C2R takes the same steps backwards.
#ifndef FFT_OUT_OF_CORE_HALVES_H
#define FFT_OUT_OF_CORE_HALVES_H

#include "fft/out_of_core/trip.h"

typedef struct {
    fft_trip_problem tasks[2];
    size_t middle_bytes; // of a host array of its own; 0 if the output serves
} fft_halves;

// R, or for several axes the length of the first. If it is 0, there is no split, and `*why_not`
// says why.
int64_t fft_halving_rows(const fft_problem *problem, const char **why_not);

// For one transform of the batch.
fft_halves fft_halve(const fft_problem *problem, int64_t rows, bool in_place);

#endif

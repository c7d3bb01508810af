// Splits one large transform into two batches of small ones, with a middle array between them.
//
// Several axes split into the slowest and the others. One axis of length `rows` x `columns` is a
// matrix: its columns are transformed, twiddled and stored as rows, and then the columns of that.
#ifndef FFT_OUT_OF_CORE_HALVES_H
#define FFT_OUT_OF_CORE_HALVES_H

#include "fft/out_of_core/trip.h"

typedef struct {
    fft_trip_problem tasks[2];
    size_t middle_bytes; // of a host array of its own; 0 if the output serves
} fft_halves;

// The length of the first axis of that matrix, or for several axes, of the first. If it is 0, there
// is no split, and `*why_not` says why.
int64_t fft_halving_rows(const fft_problem *problem, const char **why_not);

// For one transform of the batch.
fft_halves fft_halve(const fft_problem *problem, int64_t rows, bool in_place);

#endif

// A run over the chosen rows.
#ifndef BENCH_FFT_ROWS_H
#define BENCH_FFT_ROWS_H

#include <stdio.h>

#include "bench/fft/measure.h"

typedef struct {
    const bench_row *row;
    measured result;
    double floor_ms; // to move the input, the operands and the output once
    double plain_ms; // of the plain FP16 transform, where the target is a multiple of that
} row_result;

// Frees the options' rows. Ends the program if tcFFT got any wrong.
void run_rows(bench_options *options);

// In floors; NaN if the row has none.
double target_floors(const row_result *row);

// Reorders the results.
void print_summary(FILE *stream, row_result *results, size_t count);

#endif

// A run over the chosen rows.
#ifndef BENCH_FFT_ROWS_H
#define BENCH_FFT_ROWS_H

#include <stdio.h>

#include "bench/fft/measure.h"

typedef struct {
    const bench_row *row;
    measured result;
    double floor_ms; // to move the input, the taps and the output once
} row_result;

// Frees the options' rows. Ends the program if tcFFT got any wrong.
void run_rows(bench_options *options);

// Reorders the results.
void print_summary(FILE *stream, row_result *results, size_t count);

#endif

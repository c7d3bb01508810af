// Judges the peaks that the demo printed.
#ifndef TESTS_DEMO_PEAKS_H
#define TESTS_DEMO_PEAKS_H

#include <stddef.h>

#include "tests/demo/run.h"

typedef struct {
    long bin;
    double decibels;
} tone;

// It succeeded, and found these and no others, strongest first.
void expect_peaks(const program_run *run, const tone *tones, size_t count);

#endif

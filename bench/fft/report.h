// Results as a table, as CSV or both, written a row at a time so that a cut-off run keeps them.
#ifndef BENCH_FFT_REPORT_H
#define BENCH_FFT_REPORT_H

#include <stdio.h>

#include "bench/fft/measure.h"

enum { MAX_CELLS = 48 };

typedef struct {
    const char *name;    // in CSV, which always has every column
    const char *heading; // in the table; NULL leaves the column out
    int cell, width;
} report_column;

typedef struct {
    FILE *table;
    FILE *csv[2]; // stdout, the file
    machine_info machine;
    report_column columns[MAX_CELLS]; // up to one with no name
    char cells[MAX_CELLS][MAX_NAME];
} bench_report;

// The legend goes above the table.
void report_open(bench_report *report, const bench_options *options, const char *legend,
                 const report_column columns[MAX_CELLS]);
void report_close(bench_report *report);

// Cells that are not set stay empty, as does one that is given a NaN.
void report_text(bench_report *report, int cell, const char *text);
void report_number(bench_report *report, int cell, const char *format, double value);
void report_end_row(bench_report *report);

#endif

// Any problem that the API takes, and how it is spelled. PROBLEM_SYNTAX has the words.
#ifndef BENCH_FFT_PROBLEM_H
#define BENCH_FFT_PROBLEM_H

#include "tests/reference/job_spec.h"

// No GPU holds a call of this size, and no count up to it overflows as bytes.
#define MAX_CALL_POINTS (1LL << 36)

extern const char PROBLEM_SYNTAX[];

typedef struct {
    test_job job;    // its first batch axis is 0 until problem_set_batch, unless it was spelled
    bool windows[2]; // for each test_side
    bool pageable;
    long long columns; // interleaved transforms
} bench_problem;

// "4096" or "2^12", from 0 to MAX_CALL_POINTS. Returns the text after it, or NULL.
const char *scan_count(const char *text, long long *count);

// Ends the program if `text` is not a problem. What the API refuses is left to the API.
bench_problem parse_problem(const char *text);

// Whether every length that follows from the problem is positive, and a call is not absurdly large.
bool problem_has_data(const bench_problem *problem);
// For each index of the first batch axis: the larger side's numbers, or the transforms' own.
long long problem_numbers(const bench_problem *problem, bool on_larger_side);
void problem_set_batch(bench_problem *problem, long long batch);

// What a call must read besides its input: taps, gates and a second input.
size_t job_operand_bytes(const test_job *job);

// The input's noise reaches this far from its centre.
double job_amplitude(const test_job *job);

#endif

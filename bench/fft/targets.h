// Whole jobs in classes, each with the time that it should stay within on an H100.
#ifndef BENCH_FFT_TARGETS_H
#define BENCH_FFT_TARGETS_H

#include "bench/fft/lists.h"

// Whether the list is "targets", or "targets:CLASS" with a class that exists.
bool is_target_list(const char *name);
// Every power of two and named length of that list.
void add_targets(row_list *list, const char *name);
// One of its rows with another hop, signal, batch, or where the class has any, another shape.
void add_drawn_target(row_list *list, const char *name, test_random *random);

// The plain FP16 transform of as many points as a job has in its frames.
bench_problem plain_problem(const test_job *job);

#endif

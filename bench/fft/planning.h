// The host's time to plan a problem that it has not planned before.
#ifndef BENCH_FFT_PLANNING_H
#define BENCH_FFT_PLANNING_H

#include "bench/fft/options.h"

void measure_planning(const bench_options *options);

#endif

// Times work on the default stream with CUDA events. Every result is milliseconds a call.
#ifndef BENCH_SUPPORT_TIMING_H
#define BENCH_SUPPORT_TIMING_H

#include <stddef.h>

enum { DEFAULT_SAMPLES = 7, MAX_SAMPLES = 1000 };

// Queues one call's work, and does not wait for it.
typedef void timed_call(void *context);

// The median of `samples` pairs of calls, after a warm-up. The queue never runs dry between them,
// so this is the GPU's time as long as a call outlasts its launch.
double time_median(timed_call *call, void *context, int samples);

// The mean of `calls` back-to-back calls from an idle GPU, so the cost of launching counts.
double time_burst(timed_call *call, void *context, int calls);

// The faster of a copy kernel and cudaMemcpyAsync: one read and one write of `bytes`.
double time_copy(void *to, const void *from, size_t bytes, int samples);

// Bytes a second each way between pinned memory and the GPU, while both ways are busy.
double two_way_rate(void);

#endif

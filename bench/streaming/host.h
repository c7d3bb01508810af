// Large host arrays for the stencils' benchmark.
#ifndef BENCH_STREAMING_HOST_H
#define BENCH_STREAMING_HOST_H

#include <stddef.h>
#include <stdint.h>

enum { HOST_THREADS = 16 };

// Shares out [0, count) among HOST_THREADS threads.
typedef void share_of_work(void *context, size_t first, size_t end, int thread);
void in_parallel(share_of_work *work, void *context, size_t count);

// Uniform in [-1, 1), and the same for the same index.
double noise_at(uint64_t index);

// One of a few pinned arrays, which last as long as the program because pinning is slow.
enum { PINNED_ARRAYS = 3 };
#define PINNED_BYTES ((size_t)4 << 30)
void *pinned_array(int number);

void bench_stencils_in_core(void);
void bench_stencils_out_of_core(void);

#endif

// Any problem as a careful user of cuFFT would write it: a kernel to load, the transforms, and a
// kernel to store, each only where it is needed.
#ifndef BENCH_CUFFT_BASELINE_H
#define BENCH_CUFFT_BASELINE_H

#include "bench/cufft/transform.h"
#include "bench/fft/ours.h"

typedef struct {
    int format;   // that cuFFT computes in. FP64 is for checking: it also stores FP64.
    bool strided; // cuFFT itself takes the sides that only have strides or overlap
    bool padded;  // a linear filter's lengths are powers of two, not the next 7-smooth ones
    int block;    // unless 0, overlap-save in blocks of at least so many times the taps
} cufft_method;

// Overlap-save may read a last block whole, so that many zeros follow the input.
size_t baseline_input_slack(const test_job *job);

typedef struct {
    const char *name;
    size_t bytes;        // that it must read and write
    glue_kernel *kernel; // NULL for a transform
    glue work;
    cufft_transform transform;
} baseline_stage;

enum { MAX_STAGES = 8 };

typedef struct {
    char name[48];
    baseline_stage stages[MAX_STAGES];
    void *buffers[2 * MAX_STAGES];
    int stage_count, buffer_count;
    bool refused;
} cufft_baseline;

// False, with nothing to destroy, if the method does not apply or cuFFT refuses.
bool baseline_create(cufft_baseline *made, const test_job *job, const job_operands *operands,
                     void *in, void *out, cufft_method method);
void baseline_destroy(cufft_baseline *baseline);

// Two timed_calls. The first sets `refused` if cuFFT will not run what it planned.
void baseline_run(void *baseline);
void baseline_run_stage(void *stage);

#endif

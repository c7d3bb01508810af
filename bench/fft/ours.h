// tcFFT as the benchmarks call it, on either back end, and what a call needs besides its data.
#ifndef BENCH_FFT_OURS_H
#define BENCH_FFT_OURS_H

#include "bench/fft/problem.h"

// In the processor's memory, and NULL where the problem has none.
typedef struct {
    void *filter;
    int *overflow_flag;
    float *windows[2][3];   // for each test_side and axis
    void *arrays[OPERANDS]; // gates and a second input, which whoever has the input fills
} job_operands;

typedef struct {
    test_job job; // with its windows and bands, on the host
    job_operands operands;
    void *spectrum; // of the taps, if they are prepared
    tcfftHandle plan;
    double bound; // on the error, as the manual promises it
    const void *in;
    void *out;
    tcfftResult result; // the first failure, after which nothing more runs
} our_call;

// False, with a message on stderr and nothing to destroy, if tcFFT refuses the problem.
bool our_call_create(our_call *call, const bench_problem *problem, bool describe);
void our_call_destroy(our_call *call);

// A timed_call over an our_call.
void our_run(void *context);
// Says on stderr why not.
bool our_call_succeeded(const our_call *call);

#endif

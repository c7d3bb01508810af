// One problem's results. measure_cuda.c has them all, and measure_emu.c only tcFFT's error.
#ifndef BENCH_FFT_MEASURE_H
#define BENCH_FFT_MEASURE_H

#include <math.h>

#include "bench/fft/options.h"

// From best to worst. From OURS_WRONG on they are tcFFT's own faults, which fail the run.
typedef enum { ALL_RIGHT, PEER_WRONG, OURS_WRONG, OURS_FAILED, OURS_REFUSED } verdict;

typedef enum {
    OURS,
    OURS_IN_PLACE,
    CUFFT,        // the fastest way to do the same
    CUFFT_FP16,   // the fastest of those ways in FP16 or BF16
    CUFFT_FP32,   // in FP32, with FP32 on both sides unless the input is integers
    CUFFTDX_FP16, // one fused kernel, in that arithmetic on the same data
    CUFFTDX_FP32,
    CONTENDERS
} contender;

// What a run's own wall time goes on.
enum { ON_PLANS, ON_REFERENCE, ON_COPIES, ON_OURS, ON_PEERS, EXPENSES };

// Both are NaN for a contender that did not run, and the time for a fused one that was wrong.
typedef struct {
    double ms, error;
} outcome;

typedef struct {
    verdict status;
    tcfftResult failure; // of a call
    outcome of[CONTENDERS];
    double ms_per_byte; // of input or output, at the rate of a copy
    double bound;
    size_t workspace_bytes;
    char method[48]; // cuFFT's
    double spent_ms[EXPENSES];
} measured;

static inline measured nothing_measured(verdict status) {
    measured result = {status, .ms_per_byte = NAN, .bound = NAN};
    for (int i = 0; i < CONTENDERS; i++)
        result.of[i] = (outcome){NAN, NAN};
    return result;
}

static inline verdict worse_verdict(verdict a, verdict b) {
    return a > b ? a : b;
}

// What a run's numbers were measured on. Only the first is set on the emulator.
typedef struct {
    const char *gpu;
    char driver[96];
    char cufft[48];
    bool has_cufftdx;
} machine_info;

// Ends the program if there is no usable processor.
machine_info open_machine(void);

// `peers` is PEERS_EVERYWHERE, PEERS_FUSED or PEERS_NOWHERE.
measured measure_problem(const bench_problem *problem, const bench_options *options,
                         peer_choice peers);

#endif

// One distributed transform, against FFTW. Each rank makes the whole input, and checks its own box.
#ifndef TESTS_MP_TRIAL_H
#define TESTS_MP_TRIAL_H

#include "tests/mp/suite.h"
#include "tests/reference/shape.h"

typedef enum { NOISE, CONSTANT, IMPULSE } trial_signal;

typedef struct {
    tcfftProblem problem; // with its rank and type set
    tcfftMpOptions options;
    int direction; // as the type has it, if real
    bool in_place;
    trial_signal signal;
    double level, scale; // 0 stands for 1, and for 1 / sqrt(N)
    uint64_t seed;
} mp_trial;

test_shape trial_shape(const mp_trial *trial);
// Good until the next call.
const char *trial_name(const mp_trial *trial);

// A planned trial, with its arrays on the device.
typedef struct {
    mp_trial trial;
    tcfftMpHandle plan;
    void *arrays[2]; // in and out
    size_t bytes[2];
    void *input; // on the host
} trial_run;

trial_run trial_begin(const mp_trial *trial);
void trial_exec(const trial_run *run);
// The error is within 1.5 times one GPU's bound, and nothing else was written. Frees the run.
void trial_end(trial_run *run);

// All three.
tcfftMpInfo trial_check(const mp_trial *trial);

#endif

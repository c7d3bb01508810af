// Runs the kernels that serve both back ends, and makes their input.
#ifndef TESTS_RUNTIME_TRIALS_H
#define TESTS_RUNTIME_TRIALS_H

#include "runtime/device.h"
#include "tests/runtime/kernels/arguments.h"

typedef struct {
    trial_arguments arguments; // in the back end's memory
    size_t extra_shared_bytes;
    void *stream;
} trial;

// The kernel that runs the trial.
tc_kernel trial_kernel(const trial *run);

// Opens the current device, loads the kernel, clears the counters and launches.
tc_status run_trial(const trial *run);
// The same on the emulator, in the program that holds both back ends.
tc_status emulate_trial(const trial *run);

// ALL_WORDS seeded words of the kind that the trial reads.
void make_trial_input(trial_kind kind, uint32_t *words);

float word_as_float(uint32_t word);

#endif

// What the GPU's tests share. They use the CUDA runtime, as the library's callers do.
#ifndef TESTS_RUNTIME_GPU_GPU_H
#define TESTS_RUNTIME_GPU_GPU_H

#include "tests/runtime/suite.h"
#include "tests/runtime/trials.h"
#include "tests/support/cuda_ok.h"

// A trial with its input in GPU memory.
trial prepare_trial(trial_kind kind, uint32_t cluster_blocks);
// Waits for the GPU, copies out ALL_WORDS words, and frees the trial's memory.
void finish_trial(const trial *run, uint32_t *out);
// Finishes a trial that has been launched, and compares it with the emulator's.
void expect_as_emulated(const trial *run);

void add_primitive_tests(TCase *tests);
void add_context_tests(TCase *tests);

#endif

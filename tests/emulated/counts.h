// What the emulator counts in one call of a plan.
#ifndef TESTS_EMULATED_COUNTS_H
#define TESTS_EMULATED_COUNTS_H

#include "runtime/emulator/control.h"
#include "tests/support/job.h"

// It counts the loads of the input apart.
tc_emu_counters count_exec(tcfftHandle plan, const job_arrays *arrays);
// Runs the plan again under one of the schedules, which must not change the output's bits.
void expect_same_bits_in_schedule(tcfftHandle plan, const job_arrays *arrays, int order);

#endif

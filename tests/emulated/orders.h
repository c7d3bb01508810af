// For kernels whose blocks wait for each other.
#ifndef TESTS_EMULATED_ORDERS_H
#define TESTS_EMULATED_ORDERS_H

#include "runtime/emulator/control.h"
#include "tests/support/backend/emu_schedules.h"
#include "tests/support/job.h"

// The job is right on noise, with the same bits in that order. Returns how many launches it takes.
int expect_right_in(const schedule *order, const test_job *job);
// Shrinks the device until small calls get relays. A ring then has only a few slots.
test_job on_relaying_chip(test_job job);

#endif

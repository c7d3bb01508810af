// What the emulator's tests share. Their kernels are plain functions beside them.
#ifndef TESTS_RUNTIME_EMULATOR_EMU_H
#define TESTS_RUNTIME_EMULATOR_EMU_H

#include "device/primitives.h"
#include "runtime/emulator/control.h"
#include "tests/runtime/suite.h"

enum { SCRATCH_WORDS = 1024, SMALL_THREADS = 64, SMALL_SHARED_BYTES = 8192, SCHEDULES = 54 };

typedef void small_kernel(uint32_t *scratch);

// Runs `body` in blocks of two warps, over `scratch`.
tc_status run_small(small_kernel *body, uint32_t blocks, int cluster_blocks, uint32_t *scratch);
tc_kernel small_kernel_description(int cluster_blocks);

// Sets one of the SCHEDULES combinations of orders, interleaving and residency.
void choose_schedule(int number);

void add_half_tests(TCase *tests);
void add_primitive_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_race_tests(TCase *tests);
void add_counter_tests(TCase *tests);
void add_control_tests(TCase *tests);
void add_handle_table_tests(TCase *tests);

#endif

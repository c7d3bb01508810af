// The groups of public tests that need the emulator's controls.
#ifndef TESTS_EMULATED_GROUPS_H
#define TESTS_EMULATED_GROUPS_H

#include "tests/support/suites.h"

void add_traffic_tests(TCase *tests);
void add_staged_tests(TCase *tests);
void add_chunk_tests(TCase *tests);

#endif

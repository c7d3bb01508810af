// For a test program that has one case, and links none of the other support code.
#ifndef TESTS_SUPPORT_SINGLE_CASE_H
#define TESTS_SUPPORT_SINGLE_CASE_H

#include "tests/support/runner.h"

// Returns the program's exit status.
static inline int run_single_case(const char *suite_name, TCase *tests) {
    Suite *suite = suite_create(suite_name);
    suite_add_tcase(suite, tests);
    return run_suite(suite, CK_FORK_GETENV);
}

#endif

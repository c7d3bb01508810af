// Runs Check's suites, for any test program.
#ifndef TESTS_SUPPORT_RUNNER_H
#define TESTS_SUPPORT_RUNNER_H

#include <check.h>
#include <stdbool.h>
#include <stdlib.h>

// A timeout of 0 is none, which is all that Check offers without forks.
static inline TCase *add_case(Suite *suite, const char *name, int timeout_seconds) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, timeout_seconds);
    suite_add_tcase(suite, tests);
    return tests;
}

// A program that uses a GPU needs CK_NOFORK, as a CUDA context does not survive a fork.
// Frees the runner, and returns the program's exit status.
static inline int run_at_least(int least_tests, SRunner *runner, enum fork_status forks) {
    srunner_set_fork_status(runner, forks);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) >= least_tests && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static inline int run_suite(Suite *suite, enum fork_status forks) {
    return run_at_least(0, srunner_create(suite), forks);
}

#endif

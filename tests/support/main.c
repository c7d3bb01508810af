// Runs the suites named as arguments, or else all the regular ones.
// With --jobs it prints one command for each regular suite, so that they can run side by side.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/backend.h"
#include "tests/support/runner.h"
#include "tests/support/suites.h"

enum { TIMEOUT_SECONDS = 900 };

#define ROW(suite, name, add_tests) {suite, name, add_tests},
static const test_group common_groups[] = {COMMON_GROUPS(ROW){NULL, NULL, NULL}};

// Lighter forms of "shapes", for slow tools. They run only when named.
static const test_group extra_groups[] = {{"quick", "a few shapes", add_quick_shape_tests},
                                          {"unguarded", "every shape", add_unguarded_shape_tests},
                                          {NULL, NULL, NULL}};

static bool starts_suite(const test_group *groups, int index) {
    return index == 0 || strcmp(groups[index].suite, groups[index - 1].suite) != 0;
}

static void print_jobs(const char *program, const test_group *groups) {
    for (int i = 0; groups[i].suite; i++)
        if (starts_suite(groups, i))
            printf("%s %s\n", program, groups[i].suite);
}

// Adds the suite called `name`, or all if that is NULL. Returns whether there was any.
static bool add_suites(SRunner *runner, const test_group *groups, const char *name) {
    Suite *suite = NULL;
    for (int i = 0; groups[i].suite; i++) {
        if (name && strcmp(name, groups[i].suite) != 0)
            continue;
        if (starts_suite(groups, i)) {
            suite = suite_create(groups[i].suite);
            srunner_add_suite(runner, suite);
        }
        groups[i].add_tests(add_case(suite, groups[i].name, TIMEOUT_SECONDS));
    }
    return suite != NULL;
}

static bool select_suites(SRunner *runner, int count, char **names) {
    if (count == 0) {
        add_suites(runner, common_groups, NULL);
        add_suites(runner, backend_groups, NULL);
    }
    for (int i = 0; i < count; i++)
        if (!add_suites(runner, common_groups, names[i]) &&
            !add_suites(runner, backend_groups, names[i]) &&
            !add_suites(runner, extra_groups, names[i])) {
            (void)fprintf(stderr, "There is no suite called %s; --jobs lists them.\n", names[i]);
            return false;
        }
    return true;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--jobs") == 0) {
        print_jobs(argv[0], backend_groups);
        print_jobs(argv[0], common_groups);
        return EXIT_SUCCESS;
    }
    SRunner *runner = srunner_create(NULL);
    if (select_suites(runner, argc - 1, argv + 1))
        return run_at_least(1, runner, backend_is_gpu() ? CK_NOFORK : CK_FORK_GETENV);
    srunner_free(runner);
    return EXIT_FAILURE;
}

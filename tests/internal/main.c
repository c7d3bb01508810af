// The tests below the public API. "kernels", "schedules" and "tiles" walk the registry, and with no
// argument it runs the others. --jobs prints the commands that cover all but "tiles", which is for
// racecheck.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/internal/trial.h"
#include "tests/support/backend.h"

enum { TIMEOUT_SECONDS = 900, SHARDS = 7 };

static TCase *new_group(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    suite_add_tcase(suite, tests);
    return tests;
}

static void add_other_tests(Suite *suite) {
    add_limit_tests(new_group(suite, "limits"));
#ifndef INTERNAL_ON_GPU
    add_layout_tests(new_group(suite, "layouts"));
    add_planner_tests(new_group(suite, "planner"));
    add_emulated_tests(new_group(suite, "emulated"));
#endif
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--jobs") == 0) {
        printf("%s\n", argv[0]);
        if (!backend_is_gpu())
            printf("%s schedules\n", argv[0]);
        for (int shard = 1; shard <= SHARDS; shard++)
            printf("TEST_SHARD=%d/%d %s kernels\n", shard, SHARDS, argv[0]);
        return EXIT_SUCCESS;
    }
    Suite *suite = suite_create("internal");
    if (argc == 1)
        add_other_tests(suite);
    else if (strcmp(argv[1], "kernels") == 0)
        add_kernel_tests(new_group(suite, "kernels"));
    else if (strcmp(argv[1], "tiles") == 0)
        add_tile_tests(new_group(suite, "tiles"));
#ifndef INTERNAL_ON_GPU
    else if (strcmp(argv[1], "schedules") == 0)
        add_schedule_tests(new_group(suite, "schedules"));
#endif
    SRunner *runner = srunner_create(suite);
    if (backend_is_gpu())
        srunner_set_fork_status(runner, CK_NOFORK); // a CUDA context does not survive a fork
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

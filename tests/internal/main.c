// The tests below the public API. "kernels", "schedules" and "tiles" walk the registry, and with no
// argument it runs the others. --jobs prints the commands that cover all but "tiles", which is for
// racecheck.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/internal/trial.h"
#include "tests/support/backend.h"
#include "tests/support/runner.h"

enum { TIMEOUT_SECONDS = 900, SHARDS = 7, GPU_SHARDS = 14 };

static void add_other_tests(Suite *suite) {
    add_limit_tests(add_case(suite, "limits", TIMEOUT_SECONDS));
#ifndef INTERNAL_ON_GPU
    add_layout_tests(add_case(suite, "layouts", TIMEOUT_SECONDS));
    add_planner_tests(add_case(suite, "planner", TIMEOUT_SECONDS));
    add_plan_tests(add_case(suite, "plans", TIMEOUT_SECONDS));
    add_emulated_tests(add_case(suite, "emulated", TIMEOUT_SECONDS));
#endif
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--jobs") == 0) {
        printf("%s\n", argv[0]);
        if (!backend_is_gpu())
            printf("%s schedules\n", argv[0]);
        // On a GPU the relays have whole batches, whose references keep a core for minutes.
        const int shards = backend_is_gpu() ? GPU_SHARDS : SHARDS;
        for (int shard = 1; shard <= shards; shard++)
            printf("TEST_SHARD=%d/%d %s kernels\n", shard, shards, argv[0]);
        return EXIT_SUCCESS;
    }
    Suite *suite = suite_create("internal");
    if (argc == 1)
        add_other_tests(suite);
    else if (strcmp(argv[1], "kernels") == 0)
        add_kernel_tests(add_case(suite, "kernels", TIMEOUT_SECONDS));
    else if (strcmp(argv[1], "tiles") == 0)
        add_tile_tests(add_case(suite, "tiles", TIMEOUT_SECONDS));
#ifndef INTERNAL_ON_GPU
    else if (strcmp(argv[1], "schedules") == 0)
        add_schedule_tests(add_case(suite, "schedules", TIMEOUT_SECONDS));
#endif
    return run_at_least(1, srunner_create(suite), backend_is_gpu() ? CK_NOFORK : CK_FORK_GETENV);
}

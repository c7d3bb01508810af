// With TEST_SHARD=2/5, a program runs the second of every five tests, and reports the slow ones.
// Check cannot choose among a loop's turns, so the linker passes the tests through here.
#include <check.h>
#include <stdio.h>
#include <stdlib.h>

#include "examples/support/stopwatch.h"

typedef void test_adder(TCase *tests, const TTest *test, int signal, int status, int first,
                        int end);
test_adder add_to_check __asm__("__real__tcase_add_test");
test_adder add_to_shard __asm__("__wrap__tcase_add_test");

static double started;

static void start_clock(void) {
    started = wall_ms();
}

static void report_if_slow(void) {
    double seconds = (wall_ms() - started) / 1000;
    if (seconds >= 2)
        (void)fprintf(stderr, "%5.1f s: %s\n", seconds, tcase_name());
}

void add_to_shard(TCase *tests, const TTest *test, int signal, int status, int first, int end) {
    static const TCase *timed;
    static long seen;
    char *text = getenv("TEST_SHARD");
    if (!text) {
        add_to_check(tests, test, signal, status, first, end);
        return;
    }
    const long shard = strtol(text, &text, 10);
    const long shards = *text == '/' ? strtol(text + 1, NULL, 10) : 0;
    if (shard < 1 || shard > shards) {
        (void)fputs("TEST_SHARD must be like 2/5.\n", stderr);
        exit(EXIT_FAILURE);
    }
    if (tests != timed)
        tcase_add_checked_fixture(tests, start_clock, report_if_slow);
    timed = tests;
    for (int turn = first; turn < end; turn++)
        if (seen++ % shards == shard - 1)
            add_to_check(tests, test, signal, status, turn, turn + 1);
}

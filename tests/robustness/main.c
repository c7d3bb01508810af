// Runs the robustness tests. Those that do not depend on the device run on the emulator alone.
#include "tests/robustness/faults.h"
#include "tests/robustness/groups.h"
#include "tests/support/runner.h"

enum { TIMEOUT_SECONDS = 600 };

int main(void) {
    Suite *suite = suite_create("robustness");
    add_failure_tests(add_case(suite, "failures", TIMEOUT_SECONDS));
    if (device_computes) {
        add_fuzz_tests(add_case(suite, "fuzz", TIMEOUT_SECONDS));
        add_overlap_tests(add_case(suite, "overlaps", TIMEOUT_SECONDS));
    }
    return run_suite(suite, CK_FORK); // each test needs a library that has not been used
}

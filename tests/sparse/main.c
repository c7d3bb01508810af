// The tests of libtcsparse, for either back end. CK_RUN_CASE chooses one group.
// With the argument "light", a GPU runs only as much as the emulator does.
#include <string.h>

#include "tests/sparse/support.h"
#include "tests/support/runner.h"

enum { TIMEOUT_SECONDS = 300 };

bool at_full_size;

int main(int count, char *words[]) {
    at_full_size = backend_is_gpu() && !(count == 2 && strcmp(words[1], "light") == 0);
    Suite *suite = suite_create("sparse");
    add_sparse_backend_tests(suite, TIMEOUT_SECONDS);
    add_sparse_error_tests(add_case(suite, "errors", TIMEOUT_SECONDS));
    add_sparse_case_tests(add_case(suite, "cases", TIMEOUT_SECONDS));
    add_sparse_gradient_tests(add_case(suite, "gradients", TIMEOUT_SECONDS));
    add_sparse_draw_tests(add_case(suite, "draws", TIMEOUT_SECONDS));
    add_sparse_scan_tests(add_case(suite, "scan", TIMEOUT_SECONDS));
    return run_suite(suite, backend_is_gpu() ? CK_NOFORK : CK_FORK_GETENV);
}

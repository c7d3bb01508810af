#include "tests/stencil/grids.h"

int main(void) {
    Suite *suite = suite_create("stencil");
    add_step_tests(suite);
    add_compression_tests(suite);
    add_refusal_tests(suite);
    add_backend_tests(suite);
    return run_suite(suite, CK_NOFORK);
}

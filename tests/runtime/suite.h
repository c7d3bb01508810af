#ifndef TESTS_RUNTIME_SUITE_H
#define TESTS_RUNTIME_SUITE_H

#include <string.h>

#include "runtime/status.h"
#include "tests/support/checks.h"

#define SUCCEEDS(call) REQUIRE((call) == TC_OK, "%s: %s", #call, tc_last_message())

#define FAILS(call, status, words)                                                     \
    do {                                                                               \
        ck_assert_int_eq(call, status);                                                \
        REQUIRE(strstr(tc_last_message(), words), "\"%s\" is missing from: %s", words, \
                tc_last_message());                                                    \
    } while (0)

#endif

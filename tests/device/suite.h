#ifndef TC_TESTS_DEVICE_SUITE_H
#define TC_TESTS_DEVICE_SUITE_H

#include <check.h>
#include <string.h>

#include "base/status.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// Check records every assertion that passes, which is too slow for loops over data.
#define REQUIRE(condition, ...)        \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

#define SUCCEEDS(call) REQUIRE((call) == TC_OK, "%s: %s", #call, tc_last_message())

#define FAILS(call, status, words)                                                     \
    do {                                                                               \
        ck_assert_int_eq(call, status);                                                \
        REQUIRE(strstr(tc_last_message(), words), "\"%s\" is missing from: %s", words, \
                tc_last_message());                                                    \
    } while (0)

#endif

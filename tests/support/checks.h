// What tests of any of the libraries add to Check.
#ifndef TESTS_SUPPORT_CHECKS_H
#define TESTS_SUPPORT_CHECKS_H

#include <check.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// Unlike ck_assert_msg this writes nothing when it passes, so it may stand in long loops.
#define REQUIRE(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))

#endif

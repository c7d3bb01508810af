// What tests of any of the libraries add to Check.
#ifndef TESTS_SUPPORT_CHECKS_H
#define TESTS_SUPPORT_CHECKS_H

#include <check.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// Unlike ck_assert_msg this writes nothing when it passes, so it may stand in long loops.
#define REQUIRE(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))

// TEST and LOOP_TEST are START_TEST for a file that is one group: add_file_tests adds them all, in
// the file's order. A loop's bounds are evaluated then, so they may be calls.
#define TEST(name) LOOP_TEST(name, 0, 1)
#define LOOP_TEST(name, first, end)                                                    \
    enum { name##_place = __COUNTER__ };                                               \
    _Static_assert((int)name##_place < MOST_FILE_TESTS, "too many tests in one file"); \
    static const TTest *(name);                                                        \
    static void name##_add(TCase *tests) {                                             \
        tcase_add_loop_test(tests, name, first, end);                                  \
    }                                                                                  \
    __attribute__((constructor)) static void name##_list(void) {                       \
        file_tests[name##_place] = name##_add;                                         \
    }                                                                                  \
    START_TEST(name)

enum { MOST_FILE_TESTS = 64 };
static void (*file_tests[MOST_FILE_TESTS])(TCase *tests);

static inline void add_file_tests(TCase *tests) {
    for (int i = 0; i < MOST_FILE_TESTS; i++)
        if (file_tests[i])
            file_tests[i](tests);
}

#endif

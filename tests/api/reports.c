// What the library says about itself and its plans.
#include <string.h>

#include "tests/support/backend.h"
#include "tests/support/suites.h"

TEST(the_library_names_itself) {
    int version = -1;
    SUCCEEDS(tcfftGetVersion(&version));
    ck_assert_int_eq(version, TCFFT_VERSION);
    ck_assert_str_eq(tcfftGetBackend(), backend_is_gpu() ? "cuda" : "emulator");
}

TEST(codes_have_names) {
    ck_assert_str_eq(tcfftGetErrorString(TCFFT_SUCCESS), "TCFFT_SUCCESS");
    ck_assert_str_eq(tcfftGetErrorString(TCFFT_NO_WORKSPACE), "TCFFT_NO_WORKSPACE");
    ck_assert_str_eq(tcfftGetErrorString((tcfftResult)999), "unknown tcfftResult");
}

TEST(describing_works_like_snprintf) {
    tcfftHandle plan = 0;
    char whole[4096];
    size_t length = 0;
    SUCCEEDS(tcfftPlan1d(&plan, 65536, TCFFT_C2C, 3));
    SUCCEEDS(tcfftDescribe(plan, NULL, 0, &length));
    SUCCEEDS(tcfftDescribe(plan, whole, sizeof whole, NULL));
    ck_assert_uint_eq(strlen(whole), length);
    ck_assert_ptr_nonnull(strstr(whole, "65536"));
    ck_assert_ptr_nonnull(strstr(whole, "workspace"));

    for (size_t capacity = 1; capacity <= length + 1; capacity++) {
        char part[sizeof whole + 1];
        size_t reported = 0;
        memset(part, '#', sizeof part);
        SUCCEEDS(tcfftDescribe(plan, part, capacity, &reported));
        REQUIRE(reported == length && memcmp(part, whole, capacity - 1) == 0 &&
                    part[capacity - 1] == '\0' && part[capacity] == '#',
                "the text is cut wrongly at a capacity of %zu", capacity);
    }
    FAILS(tcfftDescribe(plan, NULL, 8, &length), TCFFT_INVALID_VALUE, "text is NULL");
    SUCCEEDS(tcfftDestroy(plan));
}

void add_report_tests(TCase *tests) {
    add_file_tests(tests);
}

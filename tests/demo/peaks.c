#include "tests/demo/peaks.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

void expect_peaks(const program_run *run, const tone *tones, size_t count) {
    static const char mark[] = "\n    bin ";
    ck_assert_msg(run->status == 0, "the demo failed: %s", run->err);
    const char *line = run->out;
    for (size_t i = 0; i < count; i++) {
        line = strstr(line, mark);
        ck_assert_msg(line, "peak %zu of %zu is missing", i + 1, count);
        line += strlen(mark);
        ck_assert_int_eq(strtol(line, NULL, 10), tones[i].bin);
        const char *unit = strstr(line, " dBFS");
        ck_assert_ptr_nonnull(unit);
        ck_assert_double_eq_tol(strtod(unit - strlen("-100.0"), NULL), tones[i].decibels, 0.2);
    }
    ck_assert_msg(!strstr(line, mark), "there are more than %zu peaks:%.300s", count, line);
}

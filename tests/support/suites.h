// The groups of tests that go through the public API, and the assertions that they share.
#ifndef TESTS_SUPPORT_SUITES_H
#define TESTS_SUPPORT_SUITES_H

#include "tcfft.h"
#include "tests/support/checks.h"

#define SUCCEEDS(call) expect_result((call), TCFFT_SUCCESS, "", #call, __FILE__, __LINE__)
// The call returns `code`, and its message contains `words`.
#define FAILS(call, code, words) expect_result((call), code, words, #call, __FILE__, __LINE__)

void expect_result(tcfftResult result, tcfftResult wanted, const char *words, const char *call,
                   const char *file, int line);

// Check has no skips of its own.
void report_skip(const char *what, const char *why);

// A suite runs as one process; the groups of one suite must be listed together.
typedef struct {
    const char *suite;
    const char *name;
    void (*add_tests)(TCase *tests);
} test_group;

// Those that only this back end has, up to one with a NULL suite.
extern const test_group backend_groups[];

void add_planning_tests(TCase *tests);
void add_bad_plan_tests(TCase *tests);
void add_exec_tests(TCase *tests);
void add_handle_tests(TCase *tests);
void add_work_area_tests(TCase *tests);
void add_thread_tests(TCase *tests);
void add_report_tests(TCase *tests);
void add_any_length_tests(TCase *tests);
void add_bad_option_tests(TCase *tests);
void add_option_call_tests(TCase *tests);

void add_shape_tests(TCase *tests);
void add_quick_shape_tests(TCase *tests);
void add_unguarded_shape_tests(TCase *tests);
void add_identity_tests(TCase *tests);
void add_range_tests(TCase *tests);
void add_row_tests(TCase *tests);
void add_recorded_tests(TCase *tests);
void add_user_case_tests(TCase *tests);
void add_real_shape_tests(TCase *tests);
void add_kind_tests(TCase *tests);
void add_real_range_tests(TCase *tests);
void add_bf16_range_tests(TCase *tests);
void add_ignored_part_tests(TCase *tests);
void add_workspace_tests(TCase *tests);
void add_draw_tests(TCase *tests);
// The GPU's share of draws for one of several suites; add_draw_tests takes that of suite 0.
void add_draw_slices(TCase *tests, int suite);

void add_length_tests(TCase *tests);
void add_job_draw_tests(TCase *tests);
// Further lengths and seeds, for the GPU's suites from 1 on.
void add_length_slice(TCase *tests, int suite);
void add_job_draw_slice(TCase *tests, int suite);
void add_job_range_tests(TCase *tests);
void add_filter_range_tests(TCase *tests);
void add_job_corner_tests(TCase *tests);
void add_tile_kernel_tests(TCase *tests);
void add_line_tests(TCase *tests);
void add_bluestein_tests(TCase *tests);
void add_clip_tests(TCase *tests);
void add_known_value_tests(TCase *tests);
void add_signal_job_tests(TCase *tests);

#endif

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

// Those of every back end: the suite, the name, and the function that adds the tests.
#define COMMON_GROUPS(GROUP)                                        \
    GROUP("shapes", "every shape", add_shape_tests)                 \
    GROUP("draws", "draws", add_draw_tests)                         \
    GROUP("jobs", "draws", add_job_draw_tests)                      \
    GROUP("whole", "draws", add_whole_job_draw_tests)               \
    GROUP("whole", "known values", add_whole_job_tests)             \
    GROUP("wide", "images and long signals", add_wide_filter_tests) \
    GROUP("clips", "lengths and windows", add_clip_tests)           \
    GROUP("lengths", "every length", add_length_tests)              \
    GROUP("fp32", "every length", add_fp32_length_tests)            \
    GROUP("fp32", "shapes", add_fp32_shape_tests)                   \
    GROUP("fp32", "range", add_fp32_tests)                          \
    GROUP("options", "known values", add_known_value_tests)         \
    GROUP("options", "range", add_job_range_tests)                  \
    GROUP("options", "range of filters", add_filter_range_tests)    \
    GROUP("options", "corners", add_job_corner_tests)               \
    GROUP("adjoints", "windows and padding", add_adjoint_tests)     \
    GROUP("adjoints", "real input", add_real_input_tests)           \
    GROUP("kernels", "tiles", add_tile_kernel_tests)                \
    GROUP("kernels", "lines", add_line_tests)                       \
    GROUP("kernels", "chirps", add_bluestein_tests)                 \
    GROUP("kernels", "FP32", add_fp32_kernel_tests)                 \
    GROUP("frames", "kernels", add_frame_kernel_tests)              \
    GROUP("frames", "range", add_frame_range_tests)                 \
    GROUP("radio", "channels", add_channel_kernel_tests)            \
    GROUP("long", "spectrometers", add_long_spectrometer_tests)     \
    GROUP("filters", "rows", add_real_filter_tests)                 \
    GROUP("filters", "short rows", add_short_filter_tests)          \
    GROUP("mapped", "powers of two", add_mapped_kernel_tests)       \
    GROUP("signals", "usual jobs", add_signal_job_tests)            \
    GROUP("real", "every shape", add_real_shape_tests)              \
    GROUP("real", "range", add_real_range_tests)                    \
    GROUP("real", "ignored parts", add_ignored_part_tests)          \
    GROUP("kinds", "shapes", add_kind_tests)                        \
    GROUP("kinds", "workspace", add_workspace_tests)                \
    GROUP("range", "range", add_range_tests)                        \
    GROUP("range", "constants", add_constant_tests)                 \
    GROUP("bf16", "range", add_bf16_range_tests)                    \
    GROUP("properties", "identities", add_identity_tests)           \
    GROUP("properties", "rows", add_row_tests)                      \
    GROUP("properties", "recorded data", add_recorded_tests)        \
    GROUP("properties", "users' cases", add_user_case_tests)        \
    GROUP("api", "planning", add_planning_tests)                    \
    GROUP("api", "bad plans", add_bad_plan_tests)                   \
    GROUP("api", "any length", add_any_length_tests)                \
    GROUP("api", "bad options", add_bad_option_tests)               \
    GROUP("api", "calls with options", add_option_call_tests)       \
    GROUP("api", "operands", add_operand_tests)                     \
    GROUP("api", "exec", add_exec_tests)                            \
    GROUP("api", "handles", add_handle_tests)                       \
    GROUP("api", "work areas", add_work_area_tests)                 \
    GROUP("api", "threads", add_thread_tests)                       \
    GROUP("api", "reports", add_report_tests)

#define DECLARE_GROUP(suite, name, add_tests) void add_tests(TCase *tests);
COMMON_GROUPS(DECLARE_GROUP)

void add_quick_shape_tests(TCase *tests);
void add_unguarded_shape_tests(TCase *tests);
// The GPU's share of draws for one of several suites; add_draw_tests takes that of suite 0.
void add_draw_slices(TCase *tests, int suite);
// Further lengths and seeds, for the GPU's suites from 1 on.
void add_length_slice(TCase *tests, int suite);
void add_job_draw_slice(TCase *tests, int suite);

#endif

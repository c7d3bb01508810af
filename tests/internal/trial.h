// Runs transforms below the public API, where a test can choose the kernels and the limits.
#ifndef TESTS_INTERNAL_TRIAL_H
#define TESTS_INTERNAL_TRIAL_H

#include "fft/exec.h"
#include "fft/kernels/pow2/kernel.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

#define WORKS(call) ck_assert_msg((call) == TC_OK, "%s: %s", #call, tc_last_message())

typedef struct {
    bool inverse, in_place;
    int in_offset, out_offset; // elements off a 256-byte boundary
} trial_options;

// A small problem, and the kernels for its FFT and then NULL.
typedef struct {
    fft_problem problem;
    const fft_kernel *kernels[4];
} trial;

// The registry's kernels for powers of two, but for the mapped ones.
int pow2_kernel_count(void);
const pow2_kernel *pow2_kernel_at(int index);

// What a call out of place launches for its data.
static inline const fft_sequence *data_of(const fft_plan *plan) {
    return &plan->schedules[0].sequences[FFT_DATA_SEQUENCE];
}

int passes_of(const fft_plan *plan);

extern const tc_device_limits h100_limits, a100_limits, rtx4090_limits;

// Dense, and complex FP16.
fft_problem problem_of(int outer_bits, int inner_bits, int64_t batch);
fft_problem volume_of(const int bits[3], int64_t batch);
// The dense problem of this kind and format that has the same complex transform.
fft_problem problem_as(fft_problem problem, fft_kind kind, fft_format format);

// One that puts `kernel` to full use: several tiles, twiddles, and a ragged batch.
trial trial_for(const pow2_kernel *kernel);
bool kernel_fits(const pow2_kernel *kernel, const tc_device_limits *limits);
// The same trial as another kind and format.
trial trial_as(trial complex_fp16, fft_kind kind, fft_format format);
// These hand over as the smaller ones do, and would take the slowest tools many minutes.
bool is_large_relay(const pow2_kernel *kernel);

size_t trial_values(const fft_transform *transform, fft_io io);
// Runs seeded data through it, between guard zones. Free the result.
double complex *trial_run(const fft_transform *transform, trial_options options);
// The same, and holds the result to the error bound.
void trial_check(const fft_transform *transform, trial_options options);

void add_kernel_tests(TCase *tests);
void add_tile_tests(TCase *tests);
void add_limit_tests(TCase *tests);
void add_layout_tests(TCase *tests);
void add_planner_tests(TCase *tests);
void add_plan_tests(TCase *tests);
void add_schedule_tests(TCase *tests);
void add_emulated_tests(TCase *tests);

#endif

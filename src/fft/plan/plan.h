// A problem as programs for the mixed-radix kernels. Making one needs no device.
#ifndef FFT_PLAN_PLAN_H
#define FFT_PLAN_PLAN_H

#include "fft/plan/program.h"

// What a call runs. Its workspace holds the filter's spectrum or the peak of the call's window, the
// sums, and then the work.
typedef struct {
    smooth_program filter; // empty without one
    smooth_program data;
    size_t sums_offset, work_offset, workspace_bytes;
} smooth_course;

typedef struct {
    fft_problem problem;
    int course_count;
    smooth_course courses[2]; // the second is for calls in place, where those differ
    fft_tables tables;
    // The spectra of the axes' chirps are made once, and follow the tables on the device.
    smooth_program chirps[FFT_MAX_RANK];
    size_t chirp_offsets[FFT_MAX_RANK];
    size_t device_bytes, workspace_bytes;
} smooth_plan;

// Whether the problem is more than the kernels for powers of two can do.
bool smooth_is_needed(const fft_problem *problem);

// The plan needs smooth_free_plan even if this fails.
tc_status smooth_make_plan(const fft_problem *problem, const tc_device_limits *limits,
                           smooth_plan *plan);
void smooth_free_plan(smooth_plan *plan);

static inline const smooth_course *smooth_course_for(const smooth_plan *plan, bool in_place) {
    return &plan->courses[in_place && plan->course_count > 1];
}

// As snprintf: returns the length of the whole text.
size_t smooth_describe_plan(const smooth_plan *plan, char *text, size_t capacity);

#endif

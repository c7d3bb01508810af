// Plans the adding up of a signal's frames: their power, or an overlap-add.
#ifndef FFT_PLAN_SOLVERS_SUMS_H
#define FFT_PLAN_SOLVERS_SUMS_H

#include "fft/plan/program.h"

static inline bool smooth_problem_sums(const fft_problem *problem) {
    return problem->frames.hop && (problem->frames.summed || problem->frames.signal == FFT_OUTPUT);
}

// Moves the job's output to rows of FP32 in FFT_SUMS, and plans the kernel that takes them from
// there to the caller's. `program->sum.rows` is how many a signal has.
tc_status smooth_plan_sums(const fft_problem *problem, const tc_device_limits *limits,
                           smooth_job *job, smooth_program *program);

#endif

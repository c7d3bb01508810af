// The adjoint of a real transform of even length is its inverse, with a window on the half
// spectrum: every bin but DC and Nyquist stands for its mirror image too. That window is
//
//     (1, w, ..., w, 1) = w (1/w, 1, ..., 1, 1/w),   w = 1/2 on a C2R's input, 2 on an R2C's output
//
// So w joins the gain, and an FP32 real step, which treats those two bins apart anyway, takes 1/w.
#include "fft/plan/solvers/solvers.h"

static bool has_window(const fft_problem *problem, fft_io io, float weight) {
    const int last = problem->rank - 1;
    const int64_t length = problem->axes[last].length;
    const float *window = problem->sides[io].window[last];
    bool has = window && length % 2 == 0 && length > 2 && !problem->sides[io].start[last];
    for (int64_t k = 0; has && k < fft_problem_length(problem, last, io); k++)
        has = window[k] == (k == 0 || 2 * k == length ? 1 : weight);
    return has;
}

void fft_solve_adjoint(fft_search *search, fft_task *task) {
    const fft_io io = task->kind == FFT_C2R ? FFT_INPUT : FFT_OUTPUT;
    const float weight = io == FFT_INPUT ? 0.5F : 2;
    if (!search->depth && (task->kind == FFT_C2R || task->kind == FFT_R2C) &&
        !search->problem->power && has_window(search->problem, io, weight)) {
        fft_task flat = *task;
        flat.views[io].maps[task->rank - 1].window = 0;
        flat.gain *= weight;
        flat.edge_gain = 1 / weight;
        flat.single = true;
        flat.allows_half = false;
        fft_solve(search, &flat);
    }
    fft_solve(search, task);
}

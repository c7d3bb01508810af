// The adjoint of a real transform is its inverse, with a window on the half spectrum: every bin but
// DC and Nyquist stands for its mirror image too. For an even length that window is
//
//     (1, w, ..., w, 1) = w (1/w, 1, ..., 1, 1/w),   w = 1/2 on a C2R's input, 2 on an R2C's output
//
// So w joins the gain, and an FP32 real step, which treats those two bins apart anyway, takes 1/w.
#include "fft/plan/solvers/solvers.h"

static const float weights[FFT_IO] = {0.5F, 2};

static bool counts_mirrors(const fft_problem *problem, fft_io io) {
    const int last = problem->rank - 1;
    const float *window = problem->sides[io].window[last];
    bool counts = window && !problem->sides[io].start[last] && !problem->power;
    for (int64_t k = 0; counts && k < fft_problem_length(problem, last, io); k++)
        counts = window[k] == (k == 0 || 2 * k == problem->axes[last].length ? 1 : weights[io]);
    return counts;
}

void fft_solve_adjoint(fft_search *search, fft_task *task) {
    const fft_io io = task->kind == FFT_C2R ? FFT_INPUT : FFT_OUTPUT;
    const int64_t length = task->axes[task->rank - 1].length;
    task->is_adjoint = !search->depth && (task->kind == FFT_C2R || task->kind == FFT_R2C) &&
                       counts_mirrors(search->problem, io);
    if (task->is_adjoint && length % 2 == 0 && length > 2) {
        fft_task flat = *task;
        flat.views[io].maps[task->rank - 1].window = 0;
        flat.gain *= weights[io];
        flat.edge_gain = 1 / weights[io];
        flat.single = true;
        flat.allows_half = false;
        fft_solve(search, &flat);
    }
    fft_solve(search, task);
}

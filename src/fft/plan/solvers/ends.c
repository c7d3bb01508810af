// The options that most kernels do not have. A child plan works on dense FP32 instead, which a
// prologue loads or an epilogue stores. The child keeps the maps, so both only walk what is in
// memory.
#include "fft/plan/solvers/solvers.h"

static void add_end(fft_draft *draft, fft_action action, const fft_view *in, const fft_view *out) {
    fft_pass *pass = fft_add_pass(draft, action, in, out);
    for (int axis = 0; axis < fft_view_rank(out); axis++) {
        const int64_t length = out->bands.count ? out->bands.count : out->maps[axis].count;
        fft_add_index(pass, FFT_WHOLE_AXIS(axis, length), length);
    }
}

// It frames the signal, and takes the windows.
void fft_solve_prologue(fft_search *search, fft_task *task) {
    const fft_view *in = &task->views[FFT_INPUT];
    if (!fft_view_needs_prologue(in)) {
        fft_solve(search, task);
        return;
    }
    fft_task child = *task;
    fft_view *rows = &child.views[FFT_INPUT];
    *rows = fft_fp32_view(FFT_LOADED, in, task->batch);
    for (int axis = 0; axis < task->rank; axis++)
        rows->maps[axis].window = 0;
    child.single = true;
    child.in_place = false;
    child.sums_power = false; // or a chunk would have all frames of a signal
    add_end(fft_begin_draft(search, task), FFT_PROLOGUE, in, rows);
    if (fft_add_child(search, child))
        fft_submit(search);
}

// The pass that ends an overlap-add stores any format itself.
void fft_solve_epilogue(fft_search *search, fft_task *task) {
    const fft_view *out = &task->views[FFT_OUTPUT];
    if (!fft_view_needs_epilogue(out) || out->hop) {
        fft_solve(search, task);
        return;
    }
    fft_task child = *task;
    fft_view *rows = &child.views[FFT_OUTPUT];
    *rows = fft_fp32_view(FFT_ROWS, out, task->batch);
    rows->rows = out->varies ? task->batch[FFT_FRAMES] : 0;
    child.dynamic = true;
    child.in_place = false;
    fft_draft *draft = fft_begin_draft(search, task);
    if (!fft_add_child(search, child))
        return;
    add_end(draft, FFT_EPILOGUE, rows, out);
    fft_submit(search);
}

// A filter over short rows of FP16 or BF16 is one product with its matrix, c[m - i].
#include "fft/kernels/short_rows/family.h"
#include "fft/plan/solvers/solvers.h"

static void add_pass(fft_search *search, const fft_task *task, fft_action action,
                     const fft_task *data) {
    fft_pass *pass = fft_add_pass(fft_begin_draft(search, task), action, &task->views[FFT_INPUT],
                                  &task->views[FFT_OUTPUT]);
    fft_index matrix = FFT_WHOLE_AXIS(0, data->views[FFT_INPUT].maps->count);
    matrix.length[FFT_OUTPUT] = data->views[FFT_OUTPUT].maps->count;
    fft_add_index(pass, matrix, matrix.length[FFT_INPUT]);
    pass->family = &short_family;
    pass->spectrum = FFT_SPECTRUM;
    pass->channel_axis = task->channel_axis;
    pass->placement = fft_placement_of(search->problem);
    pass->scaling.taps = data->taps;
    pass->scaling.constant = data->gain;
}

static void prepare(fft_search *search, const fft_draft *data) {
    const fft_task taps = {.batch = {fft_task_channels(&data->task), 1, 1, 1},
                           .views = {data->task.filter},
                           .channel_axis = 0};
    add_pass(search, &taps, FFT_PREPARE, &data->task);
    fft_submit(search);
}

void fft_solve_short_rows(fft_search *search, fft_task *task) {
    const fft_view *views = task->views;
    if (fft_filters_dense_rows(search, task) && !search->problem->filter.is_gradient &&
        !views[FFT_INPUT].gate && !views[FFT_OUTPUT].gate) {
        add_pass(search, task, FFT_CONVOLVE, task);
        search->trial.prepare = prepare;
        fft_submit(search);
    }
    fft_solve(search, task);
}

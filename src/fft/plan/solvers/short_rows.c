// A filter over short rows of FP16 or BF16 is one product with its matrix, c[m - i].
#include <math.h>

#include "fft/kernels/short_rows/family.h"
#include "fft/plan/solvers/solvers.h"

static void add_pass(fft_search *search, const fft_task *task, fft_action action,
                     const fft_task *data, const fft_family *family) {
    fft_pass *pass = fft_add_pass(fft_begin_draft(search, task), action, &task->views[FFT_INPUT],
                                  &task->views[FFT_OUTPUT]);
    fft_index matrix = FFT_WHOLE_AXIS(0, data->views[FFT_INPUT].maps->count);
    matrix.length[FFT_OUTPUT] = data->views[FFT_OUTPUT].maps->count;
    fft_add_index(pass, matrix, matrix.length[FFT_INPUT]);
    pass->family = family;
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
    add_pass(search, &taps, FFT_PREPARE, &data->task, data->passes->family);
    fft_submit(search);
}

void fft_solve_short_rows(fft_search *search, fft_task *task) {
    enum { FEW_NUMBERS = 16 };
    const fft_view *views = task->views;
    if (fft_filters_dense_rows(search, task) && !search->problem->filter.is_gradient &&
        !views[FFT_INPUT].gate && !views[FFT_OUTPUT].gate) {
        for (int is_tiny = 0; is_tiny < 2; is_tiny++) {
            add_pass(search, task, FFT_CONVOLVE, task, is_tiny ? &tiny_family : &short_family);
            search->trial.prepare = prepare;
            fft_submit(search);
        }
        // No FFT of so few numbers is as fast, whatever its estimate.
        const int64_t parts = views->packing == FFT_COMPLEX ? 2 : 1;
        if (views->maps->count * parts <= FEW_NUMBERS && isfinite(search->best.cost))
            return;
    }
    fft_solve(search, task);
}

// A real image under a filter that fits a tile: y[m] = sum_i x[m + origin + i] g[i] on each axis,
// where g is the taps of a correlation, or those of a convolution in reverse. On tensor cores that
// is one pass, whose time grows with the taps, or with a DFT down the columns only with their
// width.
#include "fft/kernels/toeplitz/family.h"
#include "fft/plan/solvers/solvers.h"

static void add_pass(fft_draft *draft, const fft_family *family, fft_action action,
                     const fft_task *task, const fft_view *in, const fft_view *out) {
    fft_pass *pass = fft_add_pass(draft, action, in, out);
    pass->family = family;
    pass->spectrum = FFT_SPECTRUM;
    pass->channel_axis = action == FFT_PREPARE ? 0 : task->channel_axis;
    pass->scaling.constant = task->gain;
    for (int axis = 0; axis < 2; axis++)
        fft_add_index(pass, FFT_WHOLE_AXIS(axis, task->filter.maps[axis].count),
                      task->filter.maps[axis].count);
}

static void prepare(fft_search *search, const fft_draft *data) {
    const fft_task *task = &data->task;
    fft_view taps = task->filter;
    for (fft_map *map = taps.maps; map < taps.maps + 2 && !search->problem->filter.correlates;
         map++) {
        taps.address += (map->count - 1) * map->stride;
        map->stride = -map->stride;
    }
    fft_view table = data->passes->views[FFT_INPUT];
    table.buffer = FFT_SPECTRUM;
    add_pass(fft_begin_draft(search, &(fft_task){.batch = {fft_task_channels(task), 1, 1, 1}}),
             data->passes->family, FFT_PREPARE, task, &taps, &table);
    fft_submit(search);
}

static void submit(fft_search *search, const fft_task *task, const fft_family *family) {
    const fft_filter *filter = &search->problem->filter;
    fft_view in = task->views[FFT_INPUT];
    for (int axis = 0; axis < 2; axis++) {
        in.maps[axis].origin =
            task->views[FFT_OUTPUT].maps[axis].start -
            (filter->circular && filter->correlates ? 0 : filter->taps[axis] - 1);
        in.maps[axis].edges = filter->circular ? FFT_WRAP : FFT_ZEROS;
    }
    fft_draft *draft = fft_begin_draft(search, task);
    draft->overwrites = true;
    draft->prepare = prepare;
    add_pass(draft, family, FFT_CONVOLVE, task, &in, &task->views[FFT_OUTPUT]);
    fft_submit(search);
}

void fft_solve_direct(fft_search *search, fft_task *task) {
    if (task->action == FFT_CONVOLVE && task->kind == FFT_R2R && task->rank == 2 && !task->single &&
        !task->in_place && !search->only) {
        submit(search, task, &toeplitz_family);
        submit(search, task, &hybrid_family);
    }
    fft_solve(search, task);
}

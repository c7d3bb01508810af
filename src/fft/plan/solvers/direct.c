// A real image under a small filter needs no FFT: y[m] = sum_i x[m + origin + i] g[i] on each axis,
// where g is the taps of a correlation, or those of a convolution in reverse. On tensor cores that
// is one pass, whose time grows with the taps.
#include "fft/kernels/toeplitz/family.h"
#include "fft/plan/solvers/solvers.h"

static void add_pass(fft_draft *draft, fft_action action, const fft_task *task, const fft_view *in,
                     const fft_view *out) {
    fft_pass *pass = fft_add_pass(draft, action, in, out);
    pass->family = &toeplitz_family;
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
             FFT_PREPARE, task, &taps, &table);
    fft_submit(search);
}

void fft_solve_direct(fft_search *search, fft_task *task) {
    enum { ENDLESS = 1 << 30 };
    const fft_filter *filter = &search->problem->filter;
    fft_view in = task->views[FFT_INPUT];
    // FP16 holds the image as it is, and bytes too.
    if (task->action == FFT_CONVOLVE && task->kind == FFT_R2R && task->rank == 2 && !task->single &&
        !task->in_place && !search->only &&
        (in.format == FFT_FP16 || FFT_FORMAT_BYTES(in.format) == 1)) {
        for (int axis = 0; axis < 2; axis++) {
            fft_map *map = &in.maps[axis];
            map->origin = task->views[FFT_OUTPUT].maps[axis].start -
                          (filter->circular && filter->correlates ? 0 : filter->taps[axis] - 1);
            map->length = map->count = ENDLESS;
            map->edges = filter->circular ? FFT_WRAP : FFT_ZEROS;
        }
        fft_draft *draft = fft_begin_draft(search, task);
        draft->overwrites = true;
        draft->prepare = prepare;
        add_pass(draft, FFT_CONVOLVE, task, &in, &task->views[FFT_OUTPUT]);
        fft_submit(search);
    }
    fft_solve(search, task);
}

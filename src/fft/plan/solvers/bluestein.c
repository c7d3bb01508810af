// Bluestein's algorithm, for a length n with a prime factor that no radix takes. As 2 t k is
// t^2 + k^2 - (k - t)^2, with the chirp c[t] = exp(-pi i t^2 / n),
//
//     X[k] = c[k] sum_t (x[t] c[t]) conj(c[k - t]).
//
// That is a convolution with 2n - 1 taps, by FFTs of any size from 2n - 1 up, and its results start
// at n - 1. The chirp is even, so at the size 2n - 2 the last tap can stand for the first too.
// A half spectrum on either side saves a quarter of the taps. The inverse is conj(F(conj x)), so
// one spectrum serves both directions.
#include "fft/plan/solvers/solvers.h"
#include "fft/problem/lengths.h"

static void set_chirp(int64_t length, fft_io io, fft_view *view) {
    view->period = 2 * length;
    view->sign = -1;
    view->conjugates_in_inverse = true;
    view->follows_direction = io == FFT_OUTPUT;
}

// The constant 1 that starts the tables, at stride 0, times the phase.
fft_view fft_chirp_view(const fft_task_axis *axis) {
    const int64_t length = axis->length;
    const int64_t taps = fft_least(axis->delay + length, axis->size);
    fft_view view = fft_dense_view(FFT_TABLES, FFT_FP32, true, 1, &taps);
    view.maps[0].stride = 0;
    view.period = 2 * length;
    view.sign = 1;
    view.u = view.v = (int32_t)-axis->delay;
    return view;
}

static bool is_halved(const fft_task *task, const fft_task_axis *axis) {
    return task->kind != FFT_C2C && axis == &task->axes[task->rank - 1];
}

// One axis is a convolution and nothing else, so child plans can do its FFTs.
static void solve_sized(fft_search *search, fft_task *task) {
    for (fft_task_axis *axis = task->axes; axis < task->axes + task->rank; axis++)
        axis->delay -= axis->chirped && axis->size == 2 * axis->delay && !is_halved(task, axis);
    fft_solve(search, task);
    if (task->rank > 1)
        return;
    const int64_t length = task->axes[0].length;
    fft_task convolution = *task;
    convolution.spectrum = FFT_CHIRP;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        set_chirp(length, io, &convolution.views[io]);
    fft_stage_convolution(search, &convolution);
}

void fft_solve_bluestein(fft_search *search, fft_task *task) {
    int64_t least[FFT_MAX_RANK] = {0};
    for (int axis = 0; axis < task->rank && task->action == FFT_TRANSFORM; axis++) {
        fft_task_axis *own = &task->axes[axis];
        own->chirped = !fft_is_smooth(own->length, FFT_LARGEST_RADIX_PRIME);
        const int64_t others = is_halved(task, own) ? own->length / 2 : own->length - 2;
        own->delay = is_halved(task, own) && task->kind == FFT_C2R ? others : own->length - 1;
        least[axis] = own->chirped ? own->length + others : 0;
    }
    if (least[0] || least[1] || least[2])
        fft_try_sizes(search, task, least, solve_sized);
    else
        fft_solve(search, task);
}

void fft_add_chirps(const fft_task *task, const fft_place *place, fft_pass *pass) {
    for (int axis = 0; axis < task->rank; axis++) {
        const int64_t length = task->axes[axis].length;
        for (fft_io io = FFT_INPUT; io < FFT_IO && task->axes[axis].chirped; io++) {
            fft_view *view = &pass->views[io];
            const bool is_outside =
                io == FFT_INPUT ? !place->is_begun[axis] : place->is_ended[axis];
            if (is_outside && place->is_active[axis]) {
                // The chirp's argument is the coordinate itself.
                for (fft_index *at = pass->indices; at < pass->indices + pass->index_count; at++)
                    if (at->axis == axis)
                        at->u[io] = at->v[io] = (int32_t)at->step[io];
                if (task->action == FFT_TRANSFORM)
                    set_chirp(length, io, view);
                if (io == FFT_OUTPUT)
                    view->x[axis] = view->u = view->v = (int32_t)-task->axes[axis].delay;
            }
            // Until the last pass, an axis of several factors stays where the convolution left it.
            const bool is_done =
                place->is_ended[axis] && (io == FFT_OUTPUT || !place->is_active[axis]);
            if (is_done && place->is_split[axis] && view->buffer == FFT_WORK)
                view->maps[axis].origin = task->axes[axis].delay;
        }
    }
}

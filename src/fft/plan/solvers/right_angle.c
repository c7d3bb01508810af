// A real filter of rank 1 by the right-angle convolution: y(z) = c(z) x(z), as in placement.c.
//
// Modulo z^2N + 1 that product takes complex FFTs of N points, with no real step and no second row:
// y[t] and y[t + N] are the two parts of a circular convolution weighted by exp(-i pi t / 2N). N is
// chosen so that nothing wraps around onto a result that is kept.
//
// The gradient of c is g(z) x(1/z), summed over the batch, and that of the taps follows from it.
//
// The same kernels convolve complex rows modulo z^N - 1, where a correlation has conj(h). A
// circular filter whose n is such an N needs only one copy of its taps.
#include "fft/kernels/right_angle/kernel.h"
#include "fft/plan/solvers/solvers.h"

// Leaves a view with its values from `first` to before `end`, widened to whole vectors. Returns how
// many it skips.
static int64_t clip(fft_view *view, int64_t first, int64_t end) {
    fft_map *map = &view->maps[0];
    first = fft_most(first, 0) / RA_VECTOR_VALUES * RA_VECTOR_VALUES;
    end = fft_least((end + RA_VECTOR_VALUES - 1) / RA_VECTOR_VALUES * RA_VECTOR_VALUES, map->count);
    view->address += first * map->stride;
    map->count = (int32_t)(end - first);
    return first;
}

// Data and taps that reach no result of a linear filter would only add their error to those that
// are kept, which may be faint.
static void clip_to_results(const fft_problem *problem, fft_task *task, fft_placement *at) {
    const int64_t start = problem->sides[FFT_OUTPUT].start[0];
    const int64_t end = start + task->views[FFT_OUTPUT].maps[0].count;
    const int64_t taps = problem->filter.taps[0];
    const int64_t first_tap = start + 1 - problem->axes[0].length;
    at->delays[0] += clip(&task->views[FFT_INPUT], start + 1 - taps, end);
    at->delays[0] += at->is_reversed ? -clip(&task->filter, taps - end, taps - first_tap)
                                     : clip(&task->filter, first_tap, end);
    at->delays[1] = at->delays[0];
}

// The 2N, or the complex N, at which no power of c is congruent to another m - i, and all three
// arrays have room.
static int64_t least_period(const fft_task *task, fft_placement at) {
    const int64_t taps = task->filter.maps[0].count;
    const int64_t inputs = task->views[FFT_INPUT].maps[0].count;
    const int64_t outputs = task->views[FFT_OUTPUT].maps[0].count;
    const int64_t lowest = fft_least(at.delays[0], at.delays[1]) - (at.is_reversed ? taps - 1 : 0);
    const int64_t highest = fft_most(at.delays[0], at.delays[1]) + (at.is_reversed ? 0 : taps - 1);
    return fft_most(fft_most(outputs - lowest, inputs + highest), fft_most(inputs, taps));
}

static fft_pass *add_pass(fft_search *search, const fft_task *task, fft_action action,
                          fft_placement at) {
    fft_pass *pass = fft_add_pass(fft_begin_draft(search, task), action, &task->views[FFT_INPUT],
                                  &task->views[FFT_OUTPUT]);
    fft_add_index(pass, FFT_WHOLE_AXIS(0, task->axes[0].size), task->axes[0].size);
    pass->family = &ra_family;
    pass->spectrum = FFT_SPECTRUM;
    pass->channel_axis = task->channel_axis;
    pass->placement = at;
    return pass;
}

// A row for each channel, which has the taps on one side and nothing on the other.
static fft_task task_of_taps(const fft_task *data, fft_io io) {
    fft_task task = {.axes = {data->axes[0]}, .batch = {fft_task_channels(data), 1, 1, 1}};
    task.views[io] = data->filter;
    return task;
}

static void prepare(fft_search *search, const fft_draft *data) {
    const fft_task task = task_of_taps(&data->task, FFT_INPUT);
    add_pass(search, &task, FFT_PREPARE, data->passes->placement);
    fft_submit(search);
}

static size_t finish(fft_search *search, const fft_draft *data) {
    fft_task task = task_of_taps(&data->task, FFT_OUTPUT);
    task.views[FFT_OUTPUT].buffer = FFT_OUT;
    task.views[FFT_OUTPUT].flags_overflow = search->problem->flags_overflow;
    const int64_t shares = data->passes->filter_rows;
    add_pass(search, &task, FFT_BACKWARD, data->passes->placement)->filter_rows = shares;
    fft_submit(search);
    return (size_t)(task.batch[0] * shares * task.axes[0].size / RA_SQUARE_POINTS * RA_SUMS_BYTES);
}

static void submit(fft_search *search, fft_task task) {
    const fft_filter *filter = &search->problem->filter;
    fft_placement at = fft_placement_of(search->problem);
    if (filter->is_gradient) {
        task.views[FFT_OUTPUT].buffer = FFT_SECOND_IN;
        task.views[FFT_OUTPUT].flags_overflow = false;
    } else if (!filter->circular) {
        clip_to_results(search->problem, &task, &at);
    }
    const int64_t granule = (task.kind == FFT_R2R ? 2L : 1L) * RA_SQUARE_POINTS;
    task.axes[0].size = ((least_period(&task, at) - 1) / granule + 1) * RA_SQUARE_POINTS;
    if (task.kind == FFT_C2C && filter->circular && task.axes[0].length % RA_SQUARE_POINTS == 0) {
        task.axes[0].size = task.axes[0].length;
        at.delays[1] = at.delays[0];
    }
    add_pass(search, &task, filter->is_gradient ? FFT_SUM : FFT_CONVOLVE, at);
    search->trial.prepare = prepare;
    search->trial.finish = filter->is_gradient ? finish : NULL;
    fft_submit(search);
}

void fft_solve_right_angle(fft_search *search, fft_task *task) {
    if (fft_filters_dense_rows(search, task) &&
        (task->kind == FFT_R2R || !search->problem->filter.is_gradient))
        submit(search, *task);
    fft_solve(search, task);
}

// The gradient of a filter's taps, from its data x and the gradient g of its result. Both kinds of
// filter make it a correlation of two arrays, summed over the batch:
//
//     dh[j] = sum_m a[m + j - offset] conj(b[m]) = IFFT(sum FFT(a) conj(FFT(b)))[j] / M.
//
// If the result starts at s, a convolution has a = g, b = x and the offset s. A linear correlation
// has a = x, b = g and the offset taps - 1 - s. The data's sequence sums the products, and the
// filter's then transforms back, once for each channel.
#include "fft/plan/solvers/solvers.h"
#include "fft/problem/lengths.h"

static fft_io shifted_side(const fft_problem *problem) {
    return problem->filter.correlates ? FFT_INPUT : FFT_OUTPUT;
}

static int64_t offset_of(const fft_problem *problem, int axis) {
    const int64_t start = problem->sides[FFT_OUTPUT].start[axis];
    const bool reverses = problem->filter.correlates && !problem->filter.circular;
    return reverses ? problem->filter.taps[axis] - 1 - start : start;
}

// A circular axis whose own length no radix takes is a linear one, on which `a` goes on for the
// taps.
static int64_t least_size(const fft_problem *problem, int axis) {
    const int64_t length = problem->axes[axis].length;
    const int64_t taps = problem->filter.taps[axis];
    if (problem->filter.circular)
        return fft_is_smooth(length, FFT_LARGEST_RADIX_PRIME) ? 0 : length + taps - 1;
    const fft_io a = shifted_side(problem);
    const int64_t offset = offset_of(problem, axis);
    return fft_most(fft_most(offset + fft_problem_length(problem, axis, a), taps),
                    fft_problem_length(problem, axis, a == FFT_INPUT ? FFT_OUTPUT : FFT_INPUT) +
                        taps - 1 - offset);
}

// Each FFT takes about 1 / sqrt(M), so that the products are no larger than the result.
static double forward_scale(double points) {
    int bits = 0;
    (void)frexp(points, &bits);
    return ldexp(1, -bits / 2);
}

static fft_task transform_of(const fft_task *task, fft_kind real_kind) {
    fft_task own = {.kind = task->kind == FFT_C2C ? FFT_C2C : real_kind,
                    .rank = task->rank,
                    .single = task->single,
                    .dynamic = true,
                    .gain = 1,
                    .channel_axis = -1};
    memcpy(own.batch, task->batch, sizeof own.batch);
    for (int axis = 0; axis < task->rank; axis++)
        own.axes[axis].length = task->axes[axis].size;
    return own;
}

static fft_view spectra_view(const fft_task *task, fft_buffer buffer) {
    int64_t lengths[FFT_MAX_RANK];
    for (int axis = 0; axis < task->rank; axis++)
        lengths[axis] = task->axes[axis].size;
    if (task->kind != FFT_C2C)
        lengths[task->rank - 1] = lengths[task->rank - 1] / 2 + 1;
    fft_view view = fft_dense_view(buffer, FFT_FP32, false, task->rank, lengths);
    fft_lay_out_view(&view, task->batch);
    return view;
}

static bool add_forward(fft_search *search, const fft_task *task, fft_io io) {
    const fft_problem *problem = search->problem;
    const bool is_shifted = io == shifted_side(problem);
    fft_task child = transform_of(task, FFT_R2C);
    child.scale = forward_scale((double)fft_task_points(task));
    child.sign = -1;
    child.views[FFT_OUTPUT] = spectra_view(task, is_shifted ? FFT_SUMS : FFT_ROWS);
    fft_view *in = &child.views[FFT_INPUT];
    *in = task->views[io];
    in->buffer = io == FFT_INPUT ? FFT_IN : FFT_SECOND_IN;
    in->flags_overflow = false;
    child.single |= in->format == FFT_FP32;
    for (int axis = 0; axis < task->rank; axis++) {
        fft_map *map = &in->maps[axis];
        map->extent = map->count;
        map->length = (int32_t)task->axes[axis].size;
        map->start = is_shifted ? (int32_t)offset_of(problem, axis) : 0;
        if (is_shifted && problem->filter.circular && least_size(problem, axis)) {
            map->count = (int32_t)least_size(problem, axis);
            map->edges = FFT_WRAP;
        }
    }
    return fft_add_child(search, child);
}

static size_t finish(fft_search *search, const fft_draft *draft) {
    const fft_task *data = &draft->task;
    fft_task sums = *data;
    memcpy(sums.batch, (const int64_t[]){fft_task_channels(data), 1, 1, 1}, sizeof sums.batch);
    const double points = (double)fft_task_points(data);
    fft_task task = transform_of(&sums, FFT_C2R);
    task.single = true;
    task.sign = 1;
    task.gain = 1 / (points * forward_scale(points) * forward_scale(points));
    task.views[FFT_INPUT] = spectra_view(&sums, FFT_SPECTRUM);
    fft_view *taps = &task.views[FFT_OUTPUT];
    *taps = data->filter;
    taps->buffer = FFT_OUT;
    taps->conjugates = false;
    taps->flags_overflow = search->problem->flags_overflow;
    for (int axis = 0; axis < task.rank; axis++)
        taps->maps[axis].length = (int32_t)task.axes[axis].length;
    fft_solve(search, &task);
    return (size_t)(task.views[FFT_INPUT].batch[0] * sums.batch[0]);
}

static void solve_sized(fft_search *search, fft_task *task) {
    fft_draft *draft = fft_begin_draft(search, task);
    if (!add_forward(search, task, FFT_INPUT) || !add_forward(search, task, FFT_OUTPUT))
        return;
    const fft_view spectra = spectra_view(task, FFT_SUMS);
    const int64_t values = spectra.batch[FFT_FRAMES] / fft_element_bytes(&spectra);
    const fft_view rows = fft_dense_view(FFT_SUMS, FFT_FP32, false, 1, &values);
    fft_view sums = rows;
    sums.buffer = FFT_SPECTRUM;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        sums.batch[axis] *= axis == task->channel_axis;
    fft_pass *sum = fft_add_pass(draft, FFT_SUM, &rows, &sums);
    fft_add_index(sum, FFT_WHOLE_AXIS(0, values), values);
    sum->conjugate = FFT_ROWS;
    sum->channel_axis = task->channel_axis;
    draft->task = *task;
    draft->finish = finish;
    fft_submit(search);
}

void fft_solve_gradient(fft_search *search, fft_task *task) {
    if (task->action != FFT_CONVOLVE || !search->problem->filter.is_gradient) {
        fft_solve(search, task);
        return;
    }
    int64_t least[FFT_MAX_RANK] = {0};
    for (int axis = 0; axis < task->rank; axis++) {
        least[axis] = least_size(search->problem, axis);
        task->axes[axis].size = task->axes[axis].length;
    }
    fft_try_sizes(search, task, least, solve_sized);
}

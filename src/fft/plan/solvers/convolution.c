// A convolution is y = IFFT(FFT(x) FFT(h)) / M, which is circular in the FFTs' size M. A linear one
// is padded until nothing wraps around onto a result that is kept. A correlation is a convolution
// with the taps reversed and conjugated.
#include "fft/plan/solvers/solvers.h"
#include "fft/problem/lengths.h"

enum { SECTOR_POINTS = 8, LONGEST_WHOLE = 1 << 29 }; // the latter, padded, fits a map's 32 bits

fft_filter_axis fft_filter_axis_of(const fft_problem *problem, const fft_task *task, int axis) {
    bool in_vectors = task->rank == 1 && !problem->filter.circular;
    for (const fft_view *view = task->views; view < task->views + FFT_IO; view++)
        in_vectors &= view->format == FFT_FP16 && view->maps[0].stride == FFT_POINT_BYTES;
    const int64_t start = problem->sides[FFT_OUTPUT].start[axis];
    const int64_t delay = in_vectors ? -start & (SECTOR_POINTS - 1) : 0;
    const int64_t overlap = problem->filter.taps[axis] + delay - 1;
    return (fft_filter_axis){start + delay, fft_problem_length(problem, axis, FFT_OUTPUT), delay,
                             overlap + (in_vectors ? -overlap & (SECTOR_POINTS - 1) : 0)};
}

// A circular correlation's taps are reversed about the first, and a linear one's about the middle.
// An FFT that discards cannot do the former, and loads the data that much later.
void fft_map_filter_axis(const fft_problem *problem, fft_task *task, int axis, bool discards) {
    const fft_filter *filter = &problem->filter;
    const fft_filter_axis own = fft_filter_axis_of(problem, task, axis);
    const bool about_first = filter->circular && filter->correlates;
    fft_map *in = &task->views[FFT_INPUT].maps[axis];
    fft_map *out = &task->views[FFT_OUTPUT].maps[axis];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        fft_map *map = &task->views[io].maps[axis];
        map->length = map->count = (int32_t)task->axes[axis].size;
        map->extent = fft_problem_length(problem, axis, io);
    }
    out->start = (int32_t)(discards ? own.overlap : own.start);
    out->count -= out->start;
    if (discards) {
        in->origin = own.start - (about_first ? 0 : own.overlap);
        in->edges = filter->circular ? FFT_WRAP : FFT_ZEROS;
        // What lies further on would reach no result, but a NaN there would reach them all.
        in->count = (int32_t)fft_least(own.outputs + own.overlap - own.delay, in->count);
    }

    fft_map *taps = &task->filter.maps[axis];
    taps->length = (int32_t)task->axes[axis].size;
    taps->start = (int32_t)own.delay;
    taps->shift = about_first && !discards ? taps->count - 1 : 0;
    if (filter->correlates) {
        task->filter.address += (taps->count - 1) * taps->stride;
        taps->stride = -taps->stride;
    }
}

void fft_solve_sized_convolution(fft_search *search, fft_task *task) {
    fft_solve(search, task);
    fft_stage_convolution(search, task);
}

// A circular axis whose own length no radix takes is a linear one over data that wraps.
static bool wraps(const fft_problem *problem, int axis) {
    return problem->filter.circular &&
           !fft_is_smooth(problem->axes[axis].length, FFT_LARGEST_RADIX_PRIME);
}

static void map_and_solve(fft_search *search, fft_task *task) {
    for (int axis = 0; axis < task->rank; axis++)
        fft_map_filter_axis(search->problem, task, axis, wraps(search->problem, axis));
    fft_solve_sized_convolution(search, task);
}

int64_t fft_linear_size(const fft_problem *problem, const fft_task *task, int axis) {
    const fft_filter_axis own = fft_filter_axis_of(problem, task, axis);
    const int64_t length = task->axes[axis].length;
    const int64_t taps = problem->filter.taps[axis] + own.delay;
    return fft_most(fft_most(length, taps),
                    fft_most(length + taps - 1 - own.start, own.start + own.outputs));
}

void fft_solve_convolution(fft_search *search, fft_task *task) {
    const fft_problem *problem = search->problem;
    if (task->action != FFT_CONVOLVE || task->axes[0].size) {
        fft_solve(search, task);
        return;
    }
    int64_t least[FFT_MAX_RANK] = {0};
    for (int axis = 0; axis < task->rank; axis++) {
        const fft_filter_axis own = fft_filter_axis_of(problem, task, axis);
        const int64_t length = task->axes[axis].size = task->axes[axis].length;
        if (wraps(problem, axis))
            least[axis] = own.outputs + own.overlap;
        else if (!problem->filter.circular)
            least[axis] = fft_linear_size(problem, task, axis);
        if (length > LONGEST_WHOLE)
            return;
    }
    fft_try_sizes(search, task, least, map_and_solve);
}

// The spectrum goes through the data's own tiles, and so lies as they do.
void fft_solve_spectrum(fft_search *search, const fft_draft *data, fft_buffer spectrum) {
    const fft_task *user = &data->task;
    const bool is_chirp = spectrum != FFT_SPECTRUM;
    const int first = is_chirp ? (int)spectrum - FFT_CHIRP : 0;
    const bool has_channels = user->channel_axis >= 0;
    fft_task task = {.action = FFT_PREPARE,
                     .kind = user->kind == FFT_R2R ? FFT_R2R : FFT_C2C,
                     .rank = is_chirp ? 1 : user->rank,
                     .batch = {fft_task_channels(user), 1, 1, 1},
                     .views = {is_chirp ? fft_chirp_view(&user->axes[first]) : user->filter},
                     .dynamic = true,
                     .gain = 1,
                     .taps = user->single ? user->taps : 0,
                     .spectrum = spectrum,
                     .channel_axis = has_channels ? 0 : -1};
    fft_factorization factorization = {0};
    for (int axis = 0; axis < task.rank; axis++)
        task.axes[axis] = user->axes[first + axis];
    for (int i = 0; i < data->factorization.count; i++) {
        fft_tile tile = data->factorization.tiles[i];
        for (int axis = 0; axis < FFT_MAX_RANK; axis++)
            tile.factors[axis] = axis < task.rank ? tile.factors[first + axis] : 0;
        if (!is_chirp || tile.factors[0])
            factorization.tiles[factorization.count++] = tile;
    }
    if (factorization.count)
        fft_submit_factorization(search, &task, &factorization);
    else
        fft_stage_spectrum(search, &task);
}

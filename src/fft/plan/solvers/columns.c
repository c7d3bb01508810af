// A long or a two-dimensional real convolution in three passes: columns, rows, and columns back. At
// the odd frequencies, H real rows have H / 2 complex ones, and the convolution down the columns is
// negacyclic, which is as good as circular where nothing wraps onto a result. The pass over
// rows convolves each with the same row of the filter's own; for an image, a child plan makes it.
//
// A signal lies in H rows of M samples. An image goes by overlap-save, in tiles of H rows.
//
// The stage holds 2^e x / H, with e from the data's amax, and 2^f h, whose magnitudes sum to less
// than 2^15. So the convolutions over 2^15 fit FP16.
#include "fft/kernels/columns/family.h"
#include "fft/kernels/right_angle/kernel.h"
#include "fft/plan/solvers/solvers.h"
#include "fft/problem/lengths.h"
#include "runtime/sizes.h"

enum { GRANULE = 16, VECTOR = 8, TAPS_NORM = 1 << 15 };

static int64_t round_up(int64_t value, int64_t granule) {
    return (int64_t)tc_round_up((size_t)value, (size_t)granule);
}

// The rows of the stage, of which a child plan takes `count` values from `start` on.
static fft_view rows_view(int64_t width, int64_t pitch, int64_t start, int64_t count) {
    fft_view view = fft_dense_view(FFT_STAGE, FFT_FP16, false, 1, &pitch);
    view.maps[0].length = (int32_t)width;
    view.maps[0].start = (int32_t)start;
    view.maps[0].extent = view.maps[0].count =
        (int32_t)fft_least(round_up(count, VECTOR), width - start);
    return view;
}

static void add_columns(fft_draft *draft, fft_action action, const fft_view *in,
                        const fft_view *out, const int64_t sizes[2], int parts_axis,
                        double constant) {
    fft_pass *pass = fft_add_pass(draft, action, in, out);
    pass->family = &columns_family;
    pass->channel_axis = parts_axis;
    pass->filter_rows = draft->count > 1 && draft->passes->family == &columns_family
                            ? draft->passes->filter_rows
                            : 1;
    pass->scaling.constant = constant;
    fft_add_index(pass, FFT_WHOLE_AXIS(0, sizes[0]), sizes[0]);
    fft_add_index(pass, FFT_WHOLE_AXIS(0, sizes[1]), sizes[1]);
}

// A dense signal of 16-bit floats gets an amax for each of its segments, whose count the later
// passes over columns take over.
static void add_amax(fft_draft *draft, const fft_task *task, const int64_t sizes[2]) {
    enum { SEGMENT_VALUES = 8192, MOST_SEGMENTS = 32 };
    const fft_view *in = &task->views[FFT_INPUT];
    if (task->rank > 1 || in->format > FFT_BF16 || !fft_view_is_dense(in)) {
        fft_add_amax(draft, task);
        return;
    }
    int64_t segments = 1;
    while (segments < MOST_SEGMENTS && 2 * segments * SEGMENT_VALUES <= in->maps->count)
        segments *= 2;
    const fft_view words = fft_dense_view(FFT_AMAX, FFT_FP32, true, 1, &segments);
    add_columns(draft, FFT_FIND_AMAX, in, &words, sizes, -1, 1);
    draft->passes->filter_rows = segments;
}

// A signal's rows are whole and circular, as the right-angle family's complex kernels take them.
static void add_rows(fft_draft *draft, fft_action action, const fft_task *rows, const fft_view *in,
                     const fft_view *out) {
    fft_pass *pass = fft_add_pass(draft, action, in, out);
    fft_add_index(pass, FFT_WHOLE_AXIS(0, rows->axes->size), rows->axes->size);
    pass->family = &ra_family;
    pass->spectrum = FFT_SPECTRUM;
    pass->channel_axis = action == FFT_PREPARE ? 0 : rows->channel_axis;
    pass->scale = rows->gain;
}

// Has the draft's last pass, which a child plan made, take the stage's parts as its batch.
static void take_parts(fft_draft *draft, const fft_view *stage) {
    fft_pass *pass = &draft->passes[draft->count - 1];
    pass->takes_parts = true;
    for (fft_view *view = pass->views; view < pass->views + FFT_IO; view++)
        memcpy(view->parts, stage->parts, sizeof view->parts);
}

// The data's draft has the child's task, and keeps the view of the taps themselves.
static void prepare(fft_search *search, const fft_draft *data) {
    const int64_t *sizes = data->passes[1].sizes;
    fft_view stage = data->task.filter;
    stage.parts[0] = sizes[0] / 2;
    fft_draft *draft = fft_begin_draft(
        search, &(fft_task){.batch = {fft_task_channels(&data->task) / stage.parts[0], 1, 1, 1}});
    add_columns(draft, FFT_FIND_AMAX, &data->taps, NULL, sizes, 0, 1);
    add_columns(draft, FFT_FORWARD, &data->taps, &stage, sizes, 0, 1);
    if (fft_view_rank(&data->taps) == 1) {
        add_rows(draft, FFT_PREPARE, &data->task, &data->task.filter, NULL);
    } else {
        fft_solve_spectrum(fft_begin_child(search), data, FFT_SPECTRUM);
        if (!fft_adopt_child(search))
            return;
    }
    take_parts(draft, &stage);
    fft_submit(search);
}

// Zeros before the taps put the first result on a vector.
static int64_t delay_of(const fft_problem *problem) {
    return -problem->sides[FFT_OUTPUT].start[problem->rank - 1] & (VECTOR - 1);
}

// The frequencies lie along the channels, or along a batch axis that is free.
static int parts_axis(const fft_task *task) {
    return task->channel_axis >= 0 ? task->channel_axis : task->batch[2] == 1 ? 2 : -1;
}

static void try_tiles(fft_search *search, const fft_task *given, int64_t height, int64_t width) {
    const fft_problem *problem = search->problem;
    const int last = given->rank - 1;
    const int64_t sizes[2] = {height, width};
    fft_task task = *given;
    task.axes[0].size = height;
    task.axes[last].size = last ? width : height * width;
    for (int axis = 0; axis <= last; axis++)
        fft_map_filter_axis(problem, &task, axis, axis < last);
    fft_view *in = &task.views[FFT_INPUT], *out = &task.views[FFT_OUTPUT];
    const int64_t delay = task.filter.maps[last].start = (int32_t)delay_of(problem);
    out->maps[last].start += (int32_t)delay;

    fft_task child = {.action = FFT_CONVOLVE,
                      .kind = FFT_C2C,
                      .rank = 1,
                      .axes = {{width, width}},
                      .in_place = true,
                      .dynamic = true,
                      .gain = 1.0 / TAPS_NORM,
                      .scale = 1,
                      .taps = last ? problem->filter.taps[last] : width,
                      .spectrum = FFT_SPECTRUM,
                      .channel_axis = parts_axis(&task)};
    int64_t tiles = 1;
    child.filter = child.views[FFT_INPUT] = child.views[FFT_OUTPUT] =
        rows_view(width, width, 0, width);
    if (last) {
        const int64_t pitch =
            round_up(fft_most(in->maps[1].extent, out->maps[1].extent), COLUMNS_STRIP);
        const int64_t taps = delay + child.taps;
        child.filter = rows_view(width, round_up(taps, COLUMNS_STRIP), 0, taps);
        child.views[FFT_INPUT] = rows_view(width, pitch, 0, in->maps[1].extent);
        child.views[FFT_OUTPUT] = rows_view(width, pitch, out->maps[1].start, out->maps[1].extent);
        out->maps[1].start = 0;
        in->hop = out->hop = out->maps[0].count;
        tiles = (out->maps[0].extent - 1) / out->hop + 1;
    }
    fft_view stage = child.views[FFT_INPUT];
    stage.parts[child.channel_axis] = height / 2;
    stage.parts[FFT_FRAMES] = tiles;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        child.batch[axis] = task.batch[axis] * fft_parts(&stage, axis);
    for (fft_view *view = child.views; view < child.views + FFT_IO; view++)
        fft_lay_out_view(view, child.batch);

    fft_draft *draft = fft_begin_draft(search, given);
    add_amax(draft, given, sizes);
    add_columns(draft, FFT_FORWARD, in, &stage, sizes, child.channel_axis, 1.0 / (double)height);
    if (!last) {
        draft->task = child;
        add_rows(draft, FFT_CONVOLVE, &child, &child.views[FFT_INPUT], &child.views[FFT_OUTPUT]);
    } else if (!fft_add_child(search, child) || search[1].best.count > 1 ||
               search[1].best.passes->family->is_single) {
        return;
    }
    take_parts(draft, &stage);
    add_columns(draft, FFT_BACKWARD, &stage, out, sizes, child.channel_axis,
                2 * TAPS_NORM * task.gain);
    draft->prepare = prepare;
    draft->taps = task.filter;
    fft_submit(search);
}

// Taller tiles overlap less, but each row costs a row of the matrix more.
static int64_t tile_height(int64_t outputs, int64_t overlap) {
    enum { TALLEST = 512, ROWS_OF_A_TRIP = 400 };
    int64_t best = 0, least = INT64_MAX;
    for (int64_t height = round_up(overlap + 1, GRANULE); height <= TALLEST; height += GRANULE) {
        const int64_t work =
            ((outputs - 1) / (height - overlap) + 1) * height * (ROWS_OF_A_TRIP + height);
        best = work < least ? height : best;
        least = fft_least(work, least);
    }
    return best;
}

void fft_solve_columns(fft_search *search, fft_task *task) {
    enum { NARROWEST = 1024, WIDEST = 16384, SHORTEST = 32, TALLEST = 512, LEAST_COST = 16 };
    const fft_problem *problem = search->problem;
    fft_solve(search, task);
    if (task->action != FFT_CONVOLVE || task->kind != FFT_R2R || task->rank > 2 || task->single ||
        problem->filter.circular || parts_axis(task) < 0 || search->only || search->depth ||
        LEAST_COST * (double)fft_problem_points(problem) * (double)fft_batch_size(task->batch) >
            search->best.cost)
        return;
    const int64_t least = fft_linear_size(problem, task, task->rank - 1) + delay_of(problem);
    if (task->rank == 1) {
        for (int64_t width = NARROWEST; width <= WIDEST; width *= 2) {
            const int64_t height = round_up((least - 1) / width + 1, GRANULE);
            if (height >= SHORTEST && height <= TALLEST)
                try_tiles(search, task, height, width);
        }
        return;
    }
    const fft_filter_axis down = fft_filter_axis_of(problem, task, 0);
    const int64_t height = tile_height(down.outputs, down.overlap);
    const int64_t snug = VECTOR * fft_next_smooth((least - 1) / VECTOR + 1, 5);
    const int64_t power = fft_next_smooth(snug, 2);
    if (height && snug <= WIDEST)
        try_tiles(search, task, height, snug);
    if (height && snug < power && power <= WIDEST)
        try_tiles(search, task, height, power);
}

// Between the passes, every digit of every axis keeps its place. So all passes but the first and
// the last work in place, and the last puts the digits of long axes in order.
#include "fft/plan/solvers/passes.h"

static int add_digits(const smooth_job *job, smooth_group group, fft_action action,
                      smooth_move *moves, int count) {
    for (int digit = 0; digit < job->cut.axes[group.last].digit_count; digit++)
        moves[count++] = (smooth_move){group, digit, action};
    return count;
}

// The forward moves from `first` on become a convolution.
static int phase_back(smooth_move *moves, int first, int count) {
    moves[count - 1].action = FFT_CONVOLVE;
    for (int move = count - 2; move >= first; move--)
        moves[count++] = (smooth_move){moves[move].group, moves[move].digit, FFT_BACKWARD};
    return count;
}

static int chirped_axis(const smooth_job *job, smooth_group group) {
    for (int axis = group.first; axis <= group.last; axis++)
        if (job->cut.axes[axis].chirped)
            return axis;
    return -1;
}

int smooth_list_moves(const smooth_job *job, smooth_move moves[SMOOTH_MAX_MOVES]) {
    int count = 0;
    for (int i = 0; i < job->cut.group_count; i++) {
        smooth_group group = job->cut.groups[i];
        int first = count;
        bool chirps = job->kind == SMOOTH_JOB_TRANSFORM && chirped_axis(job, group) >= 0;
        bool direct = job->kind == SMOOTH_JOB_TRANSFORM && !chirps;
        count = add_digits(job, group, direct ? FFT_TRANSFORM : FFT_FORWARD, moves, count);
        if (chirps)
            count = phase_back(moves, first, count);
    }
    if (job->kind == SMOOTH_JOB_SPECTRUM)
        moves[count - 1].action = FFT_PREPARE;
    return job->kind == SMOOTH_JOB_CONVOLUTION ? phase_back(moves, 0, count) : count;
}

// The values along an axis before its passes (FFT_INPUT) or after them.
static int64_t length_at(const smooth_job *job, int axis, fft_io io) {
    const smooth_axis_cut *own = &job->cut.axes[axis];
    if (job->kind != SMOOTH_JOB_TRANSFORM)
        return own->size;
    bool halved = axis == job->rank - 1 &&
                  (io == FFT_INPUT ? job->transform_kind == FFT_C2R
                                   : job->transform_kind == FFT_R2C && own->digit_count == 1);
    return halved ? job->lengths[axis] / 2 + 1 : job->lengths[axis];
}

int64_t smooth_held_length(const smooth_job *job, int axis) {
    const smooth_axis_cut *own = &job->cut.axes[axis];
    if (own->digit_count > 1)
        return own->size;
    return length_at(job, axis, job->transform_kind == FFT_R2C ? FFT_OUTPUT : FFT_INPUT);
}

// A move, and where it stands among the others.
typedef struct {
    const smooth_job *job;
    const smooth_move *moves, *move;
    int count, number;
    bool edges_only;
    fft_pass task;
} builder;

static bool has_axis(const smooth_move *move, int axis) {
    return move->group.first <= axis && axis <= move->group.last;
}

static bool any_has_axis(const builder *build, int first, int end, int axis) {
    for (int i = first; i < end; i++)
        if (has_axis(&build->moves[i], axis))
            return true;
    return false;
}

static bool is_begun(const builder *build, int axis) {
    return any_has_axis(build, 0, build->number, axis);
}

static bool is_finished_here(const builder *build, int axis) {
    return !any_has_axis(build, build->number + 1, build->count, axis);
}

static bool is_last(const builder *build) {
    return build->number == build->count - 1;
}

static fft_index index_of(int axis, int64_t length, int64_t step) {
    return (fft_index){.axis = axis, .length = {length, length}, .step = {step, step}};
}

static void add_loop(builder *build, fft_index index) {
    if (index.length[FFT_INPUT] > 1)
        build->task.loops[build->task.loop_count++] = index;
}

// The first `count` digits of an axis, which hold frequencies. Returns their product.
static int64_t add_done_digits(builder *build, int axis, int count, bool reordered) {
    const smooth_axis_cut *own = &build->job->cut.axes[axis];
    int64_t before = 1;
    for (int digit = 0; digit < count; before *= own->digits[digit++]) {
        fft_index index =
            index_of(axis, own->digits[digit], own->size / before / own->digits[digit]);
        index.step[FFT_OUTPUT] = before;
        if (reordered)
            add_loop(build, index);
    }
    if (!reordered)
        add_loop(build, index_of(axis, before, own->size / before));
    return before;
}

// A chirped axis of several digits stays where its convolution leaves it.
static int64_t chirp_lag(const smooth_job *job, int axis) {
    const smooth_axis_cut *own = &job->cut.axes[axis];
    return own->chirped && own->digit_count > 1 ? job->lengths[axis] - 1 : 0;
}

static void add_idle_axis(builder *build, int axis) {
    const smooth_job *job = build->job;
    const smooth_axis_cut *own = &job->cut.axes[axis];
    bool done = job->kind == SMOOTH_JOB_TRANSFORM && is_begun(build, axis);
    if (build->edges_only && axis == job->rank - 1)
        add_loop(build, index_of(axis, 2 - job->lengths[axis] % 2, job->lengths[axis] / 2));
    else if (done && is_last(build) && own->digit_count > 1 && !own->chirped)
        add_done_digits(build, axis, own->digit_count, true);
    else
        add_loop(build, index_of(axis, length_at(job, axis, done ? FFT_OUTPUT : FFT_INPUT), 1));
    for (fft_io io = FFT_INPUT; io < FFT_IO && done; io++)
        if (io == FFT_INPUT || !is_last(build))
            build->task.views[io].maps[axis].origin = chirp_lag(job, axis);
}

static void set_twiddle(builder *build, fft_index *dimension, fft_index *low) {
    fft_action action = build->move->action;
    fft_io io = action == FFT_BACKWARD ? FFT_INPUT : FFT_OUTPUT;
    fft_view *view = &build->task.views[io];
    view->period = dimension->length[io] * low->length[io];
    view->sign = action == FFT_BACKWARD ? 1 : -1;
    view->follows_direction = action == FFT_TRANSFORM;
    dimension->u[io] = low->v[io] = 1;
}

// The chirp's argument is the coordinate itself. The convolution's results start at length - 1.
static void set_chirp(builder *build, fft_io io, fft_index *dimension, fft_index *low) {
    const smooth_job *job = build->job;
    int axis = dimension->axis;
    fft_view *view = &build->task.views[io];
    dimension->u[io] = dimension->v[io] = (int32_t)dimension->step[io];
    low->u[io] = low->v[io] = 1;
    if (job->kind == SMOOTH_JOB_SPECTRUM)
        return;
    view->period = 2 * job->lengths[axis];
    view->sign = -1;
    view->conjugates_in_inverse = true;
    if (io == FFT_OUTPUT) {
        view->follows_direction = true;
        view->x[axis] = view->u = view->v = (int32_t)(1 - job->lengths[axis]);
        if (!is_last(build))
            view->maps[axis].origin = chirp_lag(job, axis);
    }
}

// Imaginary parts that C2R ignores must not reach a survey, or an axis that is not folded. Without
// packing, the result is the real part of the transform of the half spectrum alone, with every
// value counted twice but DC and Nyquist.
static void mark_half_spectrum(builder *build) {
    const smooth_job *job = build->job;
    const int last = job->rank - 1;
    fft_view *in = &build->task.views[FFT_INPUT];
    fft_map *maps = in->maps;
    bool begins = has_axis(build->move, last) && !is_begun(build, last);
    bool fold_suffices = begins && !job->wide;
    bool marks_first =
        build->number == 0 && build->edges_only == smooth_redoes_edges(job, build->moves);
    if (job->transform_kind != FFT_C2R || fold_suffices || !(begins || marks_first))
        return;
    for (int axis = 0; axis <= last; axis++)
        maps[axis].real_length = is_begun(build, axis) ? 0 : (int32_t)job->lengths[axis];
    maps[last].halved = true;
    in->edge_weight = 1;
    if (begins && !job->cut.packed) {
        in->edge_weight = 0.5F;
        build->task.scaling.constant *= 2;
    }
}

static void set_packing(builder *build, fft_index *dimension) {
    bool postprocesses = build->job->transform_kind == FFT_R2C;
    fft_io real = postprocesses ? FFT_INPUT : FFT_OUTPUT;
    fft_view *view = &build->task.views[real];
    build->task.real_step = postprocesses ? FFT_POSTPROCESS : FFT_PREPROCESS;
    view->packing = FFT_PAIRS;
    view->imaginary = view->maps[dimension->axis].stride;
    dimension->step[real] = 2;
    dimension->length[postprocesses ? FFT_OUTPUT : FFT_INPUT]++;
}

static void add_active_axis(builder *build, int axis) {
    const smooth_job *job = build->job;
    const smooth_axis_cut *own = &job->cut.axes[axis];
    fft_pass *task = &build->task;
    bool is_last_axis = axis == job->rank - 1;
    bool begins = !is_begun(build, axis);
    int digit = own->digit_count > 1 ? build->move->digit : 0;
    bool reorders = is_last(build) && build->move->action == FFT_TRANSFORM;
    int64_t before = add_done_digits(build, axis, digit, reorders);
    int64_t size = own->digits[digit];
    fft_index low = index_of(axis, own->size / before / size, 1);
    fft_index dimension = index_of(axis, size, low.length[FFT_INPUT]);
    if (reorders)
        dimension.step[FFT_OUTPUT] = before;

    if (low.length[FFT_INPUT] > 1)
        set_twiddle(build, &dimension, &low);
    if (begins && build->number > 0)
        task->views[FFT_INPUT].maps[axis].length = (int32_t)length_at(job, axis, FFT_INPUT);
    if (is_finished_here(build, axis) && !is_last(build))
        task->views[FFT_OUTPUT].maps[axis].length = (int32_t)length_at(job, axis, FFT_OUTPUT);
    if (own->chirped && begins)
        set_chirp(build, FFT_INPUT, &dimension, &low);
    if (own->chirped && is_finished_here(build, axis))
        set_chirp(build, FFT_OUTPUT, &dimension, &low);
    if (is_last_axis && job->cut.packed)
        set_packing(build, &dimension);

    add_loop(build, low);
    if (size > 1 || task->real_step ||
        (axis == build->move->group.last && !task->dimension_count)) {
        task->sizes[task->dimension_count] = size;
        task->dimensions[task->dimension_count++] = dimension;
    }
}

// Each place along the filter's other digits has a row of its spectrum, and so has each channel.
static void add_batch(builder *build) {
    const smooth_job *job = build->job;
    fft_pass *task = &build->task;
    int64_t rows = 1;
    for (int i = 0; i < task->loop_count; i++) {
        if (job->kind == SMOOTH_JOB_TRANSFORM && !has_axis(build->move, task->loops[i].axis))
            continue;
        task->loops[i].filter_rows = rows;
        rows *= task->loops[i].length[FFT_INPUT];
    }
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        fft_index index = index_of(FFT_FIRST_BATCH_AXIS + axis, job->batch[axis], 1);
        index.filter_rows = axis == job->channel_axis ? rows : 0;
        task->loops[task->loop_count++] = index;
    }
}

static int64_t move_points(const smooth_job *job, const smooth_move *move, bool of_transform) {
    int64_t points = 1;
    for (int axis = move->group.first; axis <= move->group.last; axis++) {
        const smooth_axis_cut *own = &job->cut.axes[axis];
        bool whole = own->digit_count == 1 || own->chirped;
        points *= of_transform && whole ? job->lengths[axis]
                                        : own->digits[own->digit_count > 1 ? move->digit : 0];
    }
    return points;
}

// How much of the call's scale the data holds after the first `done` moves.
static int64_t scale_after(const builder *build, int done) {
    int64_t points = done && build->job->kind == SMOOTH_JOB_TRANSFORM ? 1 : FFT_UNSCALED;
    bool more = false;
    for (int i = 0; i < build->count; i++) {
        const smooth_move *move = &build->moves[i];
        if (move->action != FFT_TRANSFORM && move->action != FFT_CONVOLVE)
            continue;
        more |= i >= done;
        if (i < done && build->job->kind == SMOOTH_JOB_TRANSFORM)
            points *= move_points(build->job, move, true);
    }
    return more || build->job->kind == SMOOTH_JOB_SPECTRUM ? points : FFT_SCALED;
}

// Forward digits take means, of the data and of the filter; the product restores the filter's.
static void set_scaling(builder *build) {
    const smooth_job *job = build->job;
    const smooth_move *move = build->move;
    fft_scaling *scaling = &build->task.scaling;
    int64_t points = move_points(job, move, false);
    // What lies between the passes then stays as small as the input or the output.
    bool takes_gain = job->gain > 1 ? is_last(build) : build->number == 0;
    *scaling = (fft_scaling){
        .dynamic = job->wide || move->action != FFT_TRANSFORM,
        .points = {scale_after(build, build->number), scale_after(build, build->number + 1)},
        .constant = takes_gain ? job->gain : 1,
        .taps = points};
    if (move->action == FFT_FORWARD)
        scaling->constant /= (double)points;
    if (move->action != FFT_CONVOLVE)
        return;
    for (const smooth_move *before = move;
         before > build->moves && before[-1].action == FFT_FORWARD;)
        scaling->constant *= (double)move_points(job, --before, false);
    if (job->kind == SMOOTH_JOB_CONVOLUTION && job->taps < points)
        scaling->taps = job->taps;
}

static fft_pass build_task(const smooth_job *job, const smooth_move *moves, int count, int number,
                           bool edges_only) {
    builder build = {
        job, moves, &moves[number], count, number, edges_only, {.action = moves[number].action}};
    fft_pass *task = &build.task;
    task->views[FFT_INPUT] = number ? job->between : job->views[FFT_INPUT];
    task->views[FFT_OUTPUT] = is_last(&build) ? job->views[FFT_OUTPUT] : job->between;
    task->power = is_last(&build) && job->power;
    task->share = job->share;
    task->varies = job->varies;
    task->line = job->cut.line;
    task->flags_overflow = is_last(&build) && job->flags_overflow;
    task->spectrum =
        job->kind == SMOOTH_JOB_TRANSFORM ? chirped_axis(job, build.move->group) : job->spectrum;
    set_scaling(&build);
    mark_half_spectrum(&build);
    for (int axis = 0; axis < job->rank; axis++) {
        if (has_axis(build.move, axis))
            add_active_axis(&build, axis);
        else
            add_idle_axis(&build, axis);
    }
    add_batch(&build);
    return build.task;
}

fft_pass smooth_task_of(const smooth_job *job, const smooth_move *moves, int count, int number) {
    return build_task(job, moves, count, number, false);
}

bool smooth_redoes_edges(const smooth_job *job, const smooth_move *moves) {
    enum { SHORTEST_ROW = 32 }; // below which the edges are too much of it
    const int last = job->rank - 1;
    return job->transform_kind == FFT_C2R && !has_axis(&moves[0], last) &&
           job->lengths[last] >= SHORTEST_ROW;
}

fft_pass smooth_edges_task(const smooth_job *job, const smooth_move *moves, int count) {
    return build_task(job, moves, count, 0, true);
}

// Between the passes, every digit of every axis keeps its place. So all passes but the first and
// the last work in place, and the last puts the digits of long axes in order.
#include "fft/plan/solvers/passes.h"

static int add_digits(const mix_job *job, mix_group group, mix_action action, mix_move *moves,
                      int count) {
    for (int digit = 0; digit < job->cut.axes[group.last].digit_count; digit++)
        moves[count++] = (mix_move){group, digit, action};
    return count;
}

// The forward moves from `first` on become a convolution.
static int turn_back(mix_move *moves, int first, int count) {
    moves[count - 1].action = MIX_CONVOLVE;
    for (int move = count - 2; move >= first; move--)
        moves[count++] = (mix_move){moves[move].group, moves[move].digit, MIX_BACKWARD};
    return count;
}

static int chirped_axis(const mix_job *job, mix_group group) {
    for (int axis = group.first; axis <= group.last; axis++)
        if (job->cut.axes[axis].chirped)
            return axis;
    return -1;
}

int mix_list_moves(const mix_job *job, mix_move moves[MIX_MAX_MOVES]) {
    int count = 0;
    for (int i = 0; i < job->cut.group_count; i++) {
        mix_group group = job->cut.groups[i];
        int first = count;
        bool chirps = job->kind == MIX_JOB_TRANSFORM && chirped_axis(job, group) >= 0;
        bool direct = job->kind == MIX_JOB_TRANSFORM && !chirps;
        count = add_digits(job, group, direct ? MIX_TRANSFORM : MIX_FORWARD, moves, count);
        if (chirps)
            count = turn_back(moves, first, count);
    }
    if (job->kind == MIX_JOB_SPECTRUM)
        moves[count - 1].action = MIX_PREPARE;
    return job->kind == MIX_JOB_CONVOLUTION ? turn_back(moves, 0, count) : count;
}

// The values along an axis before its passes (FFT_INPUT) or after them.
static int64_t length_at(const mix_job *job, int axis, fft_end end) {
    const mix_axis_cut *own = &job->cut.axes[axis];
    if (job->kind != MIX_JOB_TRANSFORM)
        return own->size;
    bool halved = axis == job->rank - 1 &&
                  (end == FFT_INPUT ? job->transform_kind == FFT_C2R
                                    : job->transform_kind == FFT_R2C && own->digit_count == 1);
    return halved ? job->lengths[axis] / 2 + 1 : job->lengths[axis];
}

int64_t mix_held_length(const mix_job *job, int axis) {
    const mix_axis_cut *own = &job->cut.axes[axis];
    if (own->digit_count > 1)
        return own->size;
    return length_at(job, axis, job->transform_kind == FFT_R2C ? FFT_OUTPUT : FFT_INPUT);
}

// A move, and where it stands among the others.
typedef struct {
    const mix_job *job;
    const mix_move *moves, *move;
    int count, number;
    bool edges_only;
    mix_task task;
} builder;

static bool has_axis(const mix_move *move, int axis) {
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

static mix_index index_of(int axis, int64_t length, int64_t step) {
    return (mix_index){.axis = axis, .length = {length, length}, .step = {step, step}};
}

static void add_loop(builder *build, mix_index index) {
    if (index.length[FFT_INPUT] > 1)
        build->task.loops[build->task.loop_count++] = index;
}

// The first `count` digits of an axis, which hold frequencies. Returns their product.
static int64_t add_done_digits(builder *build, int axis, int count, bool reordered) {
    const mix_axis_cut *own = &build->job->cut.axes[axis];
    int64_t before = 1;
    for (int digit = 0; digit < count; before *= own->digits[digit++]) {
        mix_index index =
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
static int64_t chirp_lag(const mix_job *job, int axis) {
    const mix_axis_cut *own = &job->cut.axes[axis];
    return own->chirped && own->digit_count > 1 ? job->lengths[axis] - 1 : 0;
}

static void add_idle_axis(builder *build, int axis) {
    const mix_job *job = build->job;
    const mix_axis_cut *own = &job->cut.axes[axis];
    bool done = job->kind == MIX_JOB_TRANSFORM && is_begun(build, axis);
    if (build->edges_only && axis == job->rank - 1)
        add_loop(build, index_of(axis, 2 - job->lengths[axis] % 2, job->lengths[axis] / 2));
    else if (done && is_last(build) && own->digit_count > 1 && !own->chirped)
        add_done_digits(build, axis, own->digit_count, true);
    else
        add_loop(build, index_of(axis, length_at(job, axis, done ? FFT_OUTPUT : FFT_INPUT), 1));
    for (fft_end end = FFT_INPUT; end < FFT_ENDS && done; end++)
        if (end == FFT_INPUT || !is_last(build))
            build->task.views[end].maps[axis].origin = chirp_lag(job, axis);
}

static void set_twiddle(builder *build, mix_index *dimension, mix_index *low) {
    mix_action action = build->move->action;
    fft_end end = action == MIX_BACKWARD ? FFT_INPUT : FFT_OUTPUT;
    mix_view *view = &build->task.views[end];
    view->period = dimension->length[end] * low->length[end];
    view->sign = action == MIX_BACKWARD ? 1 : -1;
    view->turns_with_direction = action == MIX_TRANSFORM;
    dimension->u[end] = low->v[end] = 1;
}

// The chirp's argument is the coordinate itself. The convolution's results start at length - 1.
static void set_chirp(builder *build, fft_end end, mix_index *dimension, mix_index *low) {
    const mix_job *job = build->job;
    int axis = dimension->axis;
    mix_view *view = &build->task.views[end];
    dimension->u[end] = dimension->v[end] = (int32_t)dimension->step[end];
    low->u[end] = low->v[end] = 1;
    if (job->kind == MIX_JOB_SPECTRUM)
        return;
    view->period = 2 * job->lengths[axis];
    view->sign = -1;
    view->conjugates_in_inverse = true;
    if (end == FFT_OUTPUT) {
        view->turns_with_direction = true;
        view->x[axis] = view->u = view->v = (int32_t)(1 - job->lengths[axis]);
        if (!is_last(build))
            view->maps[axis].origin = chirp_lag(job, axis);
    }
}

// Imaginary parts that C2R ignores must not reach a survey, or an axis that is not folded. Without
// packing, the result is the real part of the transform of the half spectrum alone, with every
// value counted twice but DC and Nyquist.
static void mark_half_spectrum(builder *build) {
    const mix_job *job = build->job;
    const int last = job->rank - 1;
    mix_view *in = &build->task.views[FFT_INPUT];
    mix_map *maps = in->maps;
    bool begins = has_axis(build->move, last) && !is_begun(build, last);
    bool fold_suffices = begins && !job->wide;
    bool marks_first =
        build->number == 0 && build->edges_only == mix_redoes_edges(job, build->moves);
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

static void set_packing(builder *build, mix_index *dimension) {
    bool unfolds = build->job->transform_kind == FFT_R2C;
    fft_end real = unfolds ? FFT_INPUT : FFT_OUTPUT;
    mix_view *view = &build->task.views[real];
    build->task.folding = unfolds ? FFT_UNFOLD_LAST : FFT_FOLD_FIRST;
    view->packing = MIX_PAIRS;
    view->imaginary = view->maps[dimension->axis].stride;
    dimension->step[real] = 2;
    dimension->length[unfolds ? FFT_OUTPUT : FFT_INPUT]++;
}

static void add_active_axis(builder *build, int axis) {
    const mix_job *job = build->job;
    const mix_axis_cut *own = &job->cut.axes[axis];
    mix_task *task = &build->task;
    bool is_last_axis = axis == job->rank - 1;
    bool begins = !is_begun(build, axis);
    int digit = own->digit_count > 1 ? build->move->digit : 0;
    bool reorders = is_last(build) && build->move->action == MIX_TRANSFORM;
    int64_t before = add_done_digits(build, axis, digit, reorders);
    int64_t size = own->digits[digit];
    mix_index low = index_of(axis, own->size / before / size, 1);
    mix_index dimension = index_of(axis, size, low.length[FFT_INPUT]);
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
    if (size > 1 || task->folding || (axis == build->move->group.last && !task->dimension_count)) {
        task->sizes[task->dimension_count] = size;
        task->dimensions[task->dimension_count++] = dimension;
    }
}

// Each place along the filter's other digits has a row of its spectrum, and so has each channel.
static void add_batch(builder *build) {
    const mix_job *job = build->job;
    mix_task *task = &build->task;
    int64_t rows = 1;
    for (int i = 0; i < task->loop_count; i++) {
        if (job->kind == MIX_JOB_TRANSFORM && !has_axis(build->move, task->loops[i].axis))
            continue;
        task->loops[i].filter_rows = rows;
        rows *= task->loops[i].length[FFT_INPUT];
    }
    for (int axis = 0; axis < MIX_BATCH_AXES; axis++) {
        mix_index index = index_of(MIX_FIRST_BATCH_INDEX + axis, job->batch[axis], 1);
        index.filter_rows = axis == job->channel_axis ? rows : 0;
        task->loops[task->loop_count++] = index;
    }
}

static int64_t move_points(const mix_job *job, const mix_move *move, bool of_transform) {
    int64_t points = 1;
    for (int axis = move->group.first; axis <= move->group.last; axis++) {
        const mix_axis_cut *own = &job->cut.axes[axis];
        bool whole = own->digit_count == 1 || own->chirped;
        points *= of_transform && whole ? job->lengths[axis]
                                        : own->digits[own->digit_count > 1 ? move->digit : 0];
    }
    return points;
}

// How much of the call's scale the data holds after the first `done` moves.
static int64_t scale_after(const builder *build, int done) {
    int64_t points = done && build->job->kind == MIX_JOB_TRANSFORM ? 1 : MIX_UNSCALED;
    bool more = false;
    for (int i = 0; i < build->count; i++) {
        const mix_move *move = &build->moves[i];
        if (move->action != MIX_TRANSFORM && move->action != MIX_CONVOLVE)
            continue;
        more |= i >= done;
        if (i < done && build->job->kind == MIX_JOB_TRANSFORM)
            points *= move_points(build->job, move, true);
    }
    return more || build->job->kind == MIX_JOB_SPECTRUM ? points : MIX_SCALED;
}

// Forward digits take means, of the data and of the filter; the product restores the filter's.
static void set_scaling(builder *build) {
    const mix_job *job = build->job;
    const mix_move *move = build->move;
    mix_scaling *scaling = &build->task.scaling;
    int64_t points = move_points(job, move, false);
    // What lies between the passes then stays as small as the input or the output.
    bool takes_gain = job->gain > 1 ? is_last(build) : build->number == 0;
    *scaling = (mix_scaling){
        .surveyed = job->wide || move->action != MIX_TRANSFORM,
        .points = {scale_after(build, build->number), scale_after(build, build->number + 1)},
        .constant = takes_gain ? job->gain : 1,
        .taps = points};
    if (move->action == MIX_FORWARD)
        scaling->constant /= (double)points;
    if (move->action != MIX_CONVOLVE)
        return;
    for (const mix_move *before = move; before > build->moves && before[-1].action == MIX_FORWARD;)
        scaling->constant *= (double)move_points(job, --before, false);
    if (job->kind == MIX_JOB_CONVOLUTION && job->taps < points)
        scaling->taps = job->taps;
}

static mix_task build_task(const mix_job *job, const mix_move *moves, int count, int number,
                           bool edges_only) {
    builder build = {
        job, moves, &moves[number], count, number, edges_only, {.action = moves[number].action}};
    mix_task *task = &build.task;
    task->views[FFT_INPUT] = number ? job->between : job->views[FFT_INPUT];
    task->views[FFT_OUTPUT] = is_last(&build) ? job->views[FFT_OUTPUT] : job->between;
    task->power = is_last(&build) && job->power;
    task->share = job->share;
    task->varies = job->varies;
    task->line = job->cut.line;
    task->flags_overflow = is_last(&build) && job->flags_overflow;
    task->spectrum =
        job->kind == MIX_JOB_TRANSFORM ? chirped_axis(job, build.move->group) : job->spectrum;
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

mix_task mix_task_of(const mix_job *job, const mix_move *moves, int count, int number) {
    return build_task(job, moves, count, number, false);
}

bool mix_redoes_edges(const mix_job *job, const mix_move *moves) {
    enum { SHORTEST_ROW = 32 }; // below which the edges are too much of it
    const int last = job->rank - 1;
    return job->transform_kind == FFT_C2R && !has_axis(&moves[0], last) &&
           job->lengths[last] >= SHORTEST_ROW;
}

mix_task mix_edges_task(const mix_job *job, const mix_move *moves, int count) {
    return build_task(job, moves, count, 0, true);
}

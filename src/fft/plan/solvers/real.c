// R2C and C2R as complex transforms, in four ways. The identity is in kernels/common/real.h.
//
// By a real factor: the first pass of an R2C has real input, so it keeps only the frequencies up to
// L/2 of its last factor L. The last pass stores each result X[k], and conj X[k] at -k, wherever
// the half spectrum has them. A C2R goes the same way back.
// Whole: pairs of real values are the points of a transform of half the length, and one step before
// or after it mirrors all axes at once.
// By rows: the last axis alone is done so, in one pass. The others run over its n/2 + 1 values.
// As complex: the imaginary parts are zeros, and half of the result is dropped. A C2R is the real
// part of the half spectrum's transform, with all but DC and Nyquist counted twice.
#include "fft/plan/solvers/solvers.h"

static fft_io real_side(fft_kind kind) {
    return kind == FFT_R2C ? FFT_INPUT : FFT_OUTPUT;
}

static fft_task in_pairs(fft_task task) {
    fft_task_axis *last = &task.axes[task.rank - 1];
    fft_view *real = &task.views[real_side(task.kind)];
    last->size = (last->length + 1) / 2;
    // An R2C of length 1 has nothing to pair. A C2R must still drop what is not Hermitian.
    if (last->length > 1 || task.kind == FFT_C2R)
        task.real_step = task.kind == FFT_R2C ? FFT_POSTPROCESS : FFT_PREPROCESS;
    if (last->length > 1) {
        real->packing = FFT_PAIRS;
        real->imaginary = real->maps[task.rank - 1].stride;
    }
    return task;
}

static bool is_padded(const fft_view *view) {
    bool padded = false;
    for (const fft_map *map = view->maps; map < view->maps + FFT_MAX_RANK; map++)
        padded |= map->count < map->length;
    return padded;
}

void fft_solve_real(fft_search *search, fft_task *task) {
    const int last = task->rank - 1;
    const int64_t length = task->axes[last].length;
    const bool is_real = task->kind == FFT_R2C || task->kind == FFT_C2R;
    if (is_real && !task->single) {
        fft_task factored = *task;
        factored.kind = FFT_C2C;
        factored.real_factor = task->kind;
        fft_solve(search, &factored);
    }
    if (is_real && (length % 2 == 0 || length == 1) && !task->axes[last].chirped) {
        fft_task whole = in_pairs(*task);
        whole.kind = FFT_C2C;
        whole.real_length = length;
        whole.axes[last].length = whole.axes[last].size;
        fft_solve(search, &whole);

        // Pairs are read along their own axis. A padded half spectrum need not be Hermitian, and
        // its imaginary part then has no fixed size; nor has that of a C2R as complex.
        fft_task by_rows = in_pairs(*task);
        by_rows.dynamic |= task->kind == FFT_C2R && last && is_padded(&task->views[FFT_INPUT]);
        if (length > 1 &&
            fft_nearest_batch_axis(&task->views[real_side(task->kind)], task->batch, 4) < 0)
            fft_solve(search, &by_rows);
    }
    if (is_real && task->edge_gain != 0)
        return;
    // A chirp's pass keeps that part to itself.
    task->dynamic |=
        task->kind == FFT_C2R && (!task->axes[last].chirped || is_padded(&task->views[FFT_INPUT]));
    fft_solve(search, task);
}

static fft_index *index_on(fft_pass *pass, int axis) {
    fft_index *index = pass->indices;
    while (index->axis != axis)
        index++;
    return index;
}

// Of the axis' indices, the factor's has the longest step on the side of the real data.
void fft_add_real_factor(const fft_task *task, const fft_place *place, int axis, int64_t length,
                         fft_pass *pass) {
    const fft_io real = real_side(task->real_factor);
    const bool has_real_side = real == FFT_INPUT ? place->is_first : place->is_last;
    const bool has_half_spectrum = real == FFT_INPUT ? place->is_last : place->is_first;
    fft_index *halved = NULL;
    for (fft_index *index = pass->indices; index < pass->indices + pass->index_count; index++)
        if (index->axis == (has_real_side && has_half_spectrum ? task->rank - 1 : axis) &&
            (!halved || index->step[real] > halved->step[real]))
            halved = index;
    if (!halved)
        return;
    const int64_t whole = halved->length[real];
    halved->length[!real] = has_real_side ? whole / 2 + 1 : whole / length * (length / 2 + 1);
    if (!has_real_side)
        halved->length[real] = halved->length[!real];
    if (has_half_spectrum && !has_real_side) {
        pass->halved_loop = (int)(halved - pass->indices);
        pass->halved_length = length;
        for (int i = 0; i < task->rank; i++)
            pass->real_lengths[i] = task->axes[i].length;
    }
}

// An R2C ends with a pass of its own unless its last tile can do the step.
static void add_whole_step(const fft_task *task, const fft_place *place, bool postprocesses,
                           fft_draft *draft) {
    const int last = task->rank - 1;
    fft_pass *pass = &draft->passes[draft->count - 1];
    pass->scaling.real = task->real_length > 1 ? task->real_step : FFT_NO_REAL_STEP;
    if (task->real_step == FFT_PREPROCESS ? !place->is_first : !place->is_last)
        return;
    if (task->real_step == FFT_POSTPROCESS && !postprocesses) {
        pass =
            fft_add_pass(draft, FFT_REAL_STEP, &task->views[FFT_OUTPUT], &task->views[FFT_OUTPUT]);
        for (int axis = 0; axis <= last; axis++)
            fft_add_index(pass, FFT_WHOLE_AXIS(axis, task->axes[axis].size + (axis == last)),
                          task->axes[axis].size);
    }
    pass->real_step = task->real_step;
    for (int axis = 0; axis <= last; axis++)
        pass->real_lengths[axis] = axis == last ? task->real_length : task->axes[axis].length;
}

// Imaginary parts that a C2R ignores must reach no amax, and no axis but the last.
static void mark_half_spectrum(const fft_task *task, const fft_place *place, fft_pass *pass) {
    fft_view *in = &pass->views[FFT_INPUT];
    for (int axis = 0; axis < task->rank; axis++) {
        in->maps[axis].real_length = place->is_begun[axis] ? 0 : (int32_t)task->axes[axis].length;
        in->keeps_imaginary |= place->is_begun[axis] && place->is_active[axis];
    }
    in->maps[task->rank - 1].halved = true;
    in->edge_weight = 1;
}

// mark_half_spectrum would slow all of a first pass, so that is done again for DC and Nyquist
// alone.
static void redo_edges(const fft_task *task, const fft_place *place, fft_draft *draft) {
    enum { SHORTEST_ROW = 32 }; // below which they are too much of it
    const int64_t length = task->axes[task->rank - 1].length;
    fft_pass *pass = &draft->passes[draft->count - 1];
    if (length >= SHORTEST_ROW && !pass->spectrum) { // a chirp's kernel finds them itself
        pass[1] = *pass;
        pass = &draft->passes[draft->count++];
        pass->family = NULL;
        pass->kernel = NULL;
        *index_on(pass, task->rank - 1) = (fft_index){.axis = task->rank - 1,
                                                      .length = {2 - length % 2, 2 - length % 2},
                                                      .step = {length / 2, length / 2}};
    }
    mark_half_spectrum(task, place, pass);
}

void fft_add_real_steps(const fft_task *task, const fft_place *place, bool postprocesses,
                        fft_draft *draft) {
    const int last = task->rank - 1;
    fft_pass *pass = &draft->passes[draft->count - 1];
    const bool begins = place->is_active[last] && !place->is_begun[last];
    // A step along the last axis passes two values of a real side.
    for (fft_index *index = pass->indices; index < pass->indices + pass->index_count; index++)
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            index->step[io] <<= index->axis == last && pass->views[io].packing == FFT_PAIRS;
    if (task->real_step && task->real_length) {
        add_whole_step(task, place, postprocesses, draft);
    } else if (task->real_step && begins) {
        pass->real_step = pass->scaling.real = task->real_step;
        pass->real_lengths[last] = task->axes[last].length;
        index_on(pass, last)->length[task->kind == FFT_R2C ? FFT_OUTPUT : FFT_INPUT]++;
        if (task->kind == FFT_C2R && pass->scaling.dynamic && !pass->family->is_single)
            mark_half_spectrum(task, place, pass);
    } else if (task->kind == FFT_C2R && begins) {
        mark_half_spectrum(task, place, pass);
        pass->views[FFT_INPUT].edge_weight = 0.5F;
        pass->scaling.constant *= 2;
    } else if (task->kind == FFT_C2R && place->is_first && !pass->family->is_single) {
        redo_edges(task, place, draft);
    }
}

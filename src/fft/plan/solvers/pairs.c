// A real transform in FP32 whose last axis is too long for one tile, or needs a chirp. Pairs of
// real values are the points of a child plan of half the length, and a pass of its own takes the
// real step (kernels/common/real.h) over all axes at once, in the output. A C2R of one axis may
// take it as it loads.
#include <stdlib.h>

#include "fft/plan/solvers/solvers.h"
#include "fft/problem/lengths.h"

// A real side may have padding or a crop of whole pairs.
static bool is_plain_in_pairs(fft_view view, int last) {
    fft_map *map = &view.maps[last];
    if (view.packing == FFT_REAL && (map->start | map->count) % 2 == 0) {
        map->start = 0;
        map->count = map->length;
    }
    return fft_view_is_plain(&view);
}

static bool applies(const fft_search *search, const fft_task *task) {
    const int64_t length = task->axes[task->rank - 1].length;
    const fft_view *in = &task->views[FFT_INPUT];
    const fft_view *out = &task->views[FFT_OUTPUT];
    const bool is_long = 4 * length > (int64_t)search->limits->shared_per_block / 2;
    return task->single && task->action == FFT_TRANSFORM && task->kind != FFT_C2C &&
           length % 2 == 0 && (is_long || !fft_is_smooth(length, FFT_LARGEST_RADIX_PRIME)) &&
           task->batch[FFT_FRAMES] == 1 && is_plain_in_pairs(*in, task->rank - 1) &&
           is_plain_in_pairs(*out, task->rank - 1) && out->format == FFT_FP32 &&
           (task->kind == FFT_R2C || in->format == FFT_FP32);
}

// The first M points of each row.
static fft_view complex_view(fft_view view, int last, int64_t half) {
    const fft_map given = view.maps[last];
    const int64_t stride = given.stride;
    view.maps[last] = fft_identity_map(half);
    if (view.packing == FFT_REAL) {
        view.maps[last].start = given.start / 2;
        view.maps[last].count = given.count / 2;
    }
    view.maps[last].stride = view.packing == FFT_REAL ? 2 * stride : stride;
    view.pitch /= view.packing == FFT_REAL ? 2 : 1;
    view.imaginary = view.packing == FFT_REAL ? stride : view.imaginary;
    view.packing = FFT_COMPLEX;
    return view;
}

static fft_pass *add_real_step(fft_draft *draft, const fft_task *child, const fft_view *in,
                               const fft_view *out, fft_real_step step) {
    fft_pass *pass = fft_add_pass(draft, FFT_REAL_STEP, in, out);
    pass->real_step = step;
    for (int axis = 0; axis < child->rank; axis++)
        fft_add_index(pass, FFT_WHOLE_AXIS(axis, child->axes[axis].length),
                      child->axes[axis].length);
    return pass;
}

static fft_task child_of(const fft_task *task, fft_io source) {
    const int last = task->rank - 1;
    fft_task child = *task;
    child.kind = FFT_C2C;
    const int64_t half = child.axes[last].length /= 2;
    child.views[FFT_INPUT] = complex_view(task->views[source], last, half);
    child.views[FFT_OUTPUT] = complex_view(task->views[FFT_OUTPUT], last, half);
    child.in_place |= source == FFT_OUTPUT;
    return child;
}

static bool add_child(fft_search *search, const fft_task *child) {
    const bool found = fft_add_child(search, *child);
    search->trial.overwrites |= found && search[1].best.overwrites;
    return found;
}

static void step_after(fft_search *search, const fft_task *task) {
    const fft_view *out = &task->views[FFT_OUTPUT];
    fft_task child = child_of(task, FFT_INPUT);
    child.gain *= 0.5;
    fft_draft *draft = fft_begin_draft(search, task);
    if (!add_child(search, &child))
        return;
    add_real_step(draft, &child, out, out, FFT_POSTPROCESS);
    fft_submit(search);
}

// The step takes a scale over 1, and leaves room for its sums.
static void step_before(fft_search *search, const fft_task *task) {
    const fft_task child = child_of(task, FFT_OUTPUT);
    fft_draft *draft = fft_begin_draft(search, task);
    add_real_step(draft, &child, &task->views[FFT_INPUT], &child.views[FFT_INPUT], FFT_PREPROCESS)
        ->scaling.points[FFT_OUTPUT] = 1;
    if (!add_child(search, &child))
        return;
    draft->passes[1].scaling.points[FFT_INPUT] = 1;
    fft_submit(search);
}

// A row's offsets have 32 bits, and a chirp has a load of its own.
static void step_on_load(fft_search *search, const fft_task *task) {
    const int64_t length = task->axes->length;
    if (task->rank > 1 || length * llabs(task->views->maps->stride) > INT32_MAX ||
        !fft_is_smooth(length, FFT_LARGEST_RADIX_PRIME))
        return;
    fft_task child = child_of(task, FFT_INPUT);
    child.views[FFT_INPUT].preprocesses = true;
    fft_begin_draft(search, task);
    if (add_child(search, &child))
        fft_submit(search);
}

void fft_solve_pairs(fft_search *search, fft_task *task) {
    if (applies(search, task)) {
        if (task->kind == FFT_R2C) {
            step_after(search, task);
        } else {
            step_on_load(search, task);
            if (fft_view_is_plain(&task->views[FFT_OUTPUT]))
                step_before(search, task);
        }
    }
    fft_solve(search, task);
}

// The fallback for whatever a fast kernel cannot load or store. Passes that do nothing else copy
// the data to a dense FP16 array, the stage, and from it. Child plans transform it there, and so
// have the best kernels that there are. With 2^e from each transform's amax
// (kernels/common/amax.h):
//
//     transform     load 2^e x, FFT / N, store 2^-e N
//     convolution   load 2^e x, FFT / M, times 2^g FFT(2^f h) / M, IFFT / M, store 2^-(e+f+g) M^2
//
// Every child takes means of values at the top of FP16's range, so none can overflow. A chirp's
// product needs no amax, nor do bytes. Where the data's range is FP16's own, the child takes the
// call's scale instead, and a plain side needs no copy.
#include "fft/plan/solvers/solvers.h"

enum {
    CHIRP_AMPLITUDE = 1 << 14, // a chirp's amax is known
    LEAST_POINTS = 16          // below which the copies would round more often than the transform
};

// A real transform's stage has room for its half spectrum, as in the default layout in place.
static fft_view stage_view(const fft_task *task, fft_kind kind, fft_io io) {
    int64_t lengths[FFT_MAX_RANK];
    for (int axis = 0; axis < task->rank; axis++)
        lengths[axis] = task->axes[axis].size ? task->axes[axis].size : task->axes[axis].length;
    const bool real = kind == (io == FFT_INPUT ? FFT_R2C : FFT_C2R);
    const int64_t half = lengths[task->rank - 1] / 2 + 1;
    if (kind != FFT_C2C && !real)
        lengths[task->rank - 1] = half;
    fft_view view = fft_dense_view(FFT_STAGE, FFT_FP16, real, task->rank, lengths);
    view.pitch = real ? 2 * half : view.pitch;
    if (kind == FFT_C2C && task->action != FFT_PREPARE)
        view.innermost = fft_nearest_batch_axis(&task->views[FFT_INPUT], task->batch, 2);
    fft_lay_out_view(&view, task->batch);
    return view;
}

// A plain transform in place in the stage, which takes means.
static fft_task child_of(const fft_task *task, fft_kind kind, int sign) {
    fft_task child = {
        .kind = kind,
        .rank = task->rank,
        .views = {stage_view(task, kind, FFT_INPUT), stage_view(task, kind, FFT_OUTPUT)},
        .in_place = true,
        .gain = 1,
        .scale = 1,
        .sign = sign,
        .channel_axis = -1};
    memcpy(child.batch, task->batch, sizeof child.batch);
    for (int axis = 0; axis < task->rank; axis++) {
        const fft_task_axis *own = &task->axes[axis];
        child.axes[axis].length = own->size ? own->size : own->length;
        child.scale /= (double)child.axes[axis].length;
    }
    return child;
}

// It visits every coordinate that `out` keeps.
static fft_pass *add_copy(fft_draft *draft, const fft_view *in, const fft_view *out) {
    fft_pass *pass = fft_add_pass(draft, FFT_COPY, in, out);
    for (int axis = 0; axis < fft_view_rank(out); axis++) {
        const fft_map *map = &out->maps[axis];
        const int64_t length = map->shift ? map->length : fft_least(map->count, map->extent);
        pass->views[FFT_INPUT].x[axis] = pass->views[FFT_OUTPUT].x[axis] =
            map->shift ? 0 : map->start;
        fft_add_index(pass, FFT_WHOLE_AXIS(axis, length), length);
    }
    return pass;
}

// Has the last pass, a copy, scale by an amax, and puts the pass that finds it first.
static void scale_by_amax(fft_draft *draft, fft_buffer amax) {
    fft_pass *pass = &draft->passes[draft->count++ - 1];
    pass->amax = amax;
    pass[1] = pass[0];
    pass->action = FFT_FIND_AMAX;
    pass->views[FFT_OUTPUT] = (fft_view){0};
    // Padding does not raise an amax, and a chirp leaves each modulus as it is.
    fft_view *in = &pass->views[FFT_INPUT];
    in->period = 0;
    in->conjugates_in_inverse = false;
    for (int axis = 0; axis < pass->dimension_count; axis++) {
        const fft_map *map = &in->maps[axis];
        if (!map->shift && !in->x[axis])
            pass->sizes[axis] = fft_least(pass->sizes[axis], map->start + map->count);
    }
}

// Of a half spectrum's DC and Nyquist planes only the Hermitian part is loaded, times
// `edge_weight`.
static fft_pass *add_load(fft_draft *draft, const fft_task *task, const fft_view *stage,
                          float edge_weight) {
    fft_pass *pass = add_copy(draft, &task->views[FFT_INPUT], stage);
    fft_view *in = &pass->views[FFT_INPUT];
    for (int axis = 0; axis < task->rank && task->kind == FFT_C2R; axis++) {
        in->maps[axis].real_length = (int32_t)task->axes[axis].length;
        in->maps[axis].halved = axis == task->rank - 1;
    }
    in->edge_weight = edge_weight;
    return pass;
}

static void add_store(fft_draft *draft, const fft_task *task, const fft_view *stage,
                      unsigned undoes, double factor) {
    fft_pass *pass = add_copy(draft, stage, &task->views[FFT_OUTPUT]);
    pass->undoes = undoes;
    pass->channel_axis = task->channel_axis;
    pass->scaling.constant = factor * task->gain;
    pass->scaling.points[FFT_OUTPUT] = undoes || task->dynamic ? FFT_SCALED : FFT_UNSCALED;
}

// There is one stage, it is FP16, and a copy cannot follow a call's own lengths or window. Nor is a
// child worth planning if so many trips through the stage alone would cost more than the best
// draft.
static bool is_worth_trying(const fft_search *search, const fft_task *task, const fft_task *child,
                            int trips) {
    fft_view stage = child->views[FFT_INPUT];
    const double points = 1 / child->scale;
    return !task->single && task->views[FFT_INPUT].buffer != FFT_STAGE &&
           task->views[FFT_OUTPUT].buffer != FFT_STAGE && !task->views[FFT_INPUT].varies &&
           !search->problem->frames.window_per_call && !search->only &&
           points > LEAST_POINTS - 0.5 && points < (1 << FFT_MAX_POINTS_LOG2) + 0.5 &&
           2.0 * trips * (double)fft_lay_out_view(&stage, task->batch) < search->best.cost;
}

// Most integers fit FP16, and the flag can be set from what is stored. An adjoint's window makes no
// input larger, and no result smaller.
static bool needs_exponent(const fft_task *task) {
    enum { LARGEST_PART = 45000 }; // whose modulus fits too
    fft_view in = task->views[FFT_INPUT];
    fft_view out = task->views[FFT_OUTPUT];
    if (task->is_adjoint)
        (task->kind == FFT_C2R ? &in : &out)->maps[task->rank - 1].window = 0;
    const bool fits = FFT_FORMAT_IS_INTEGER(in.format) ? fft_integer_bound(&in) < LARGEST_PART
                                                       : in.format == FFT_FP16;
    return task->dynamic &&
           (out.format != FFT_FP16 || fft_view_drops(&out) || !fits || fft_view_has_window(&in));
}

// The power of two that brings a byte's bound into [2^14, 2^15), if the mean of one quiet sample
// then stays normal; else 0.
static double known_lift(const fft_view *in, double points) {
    const bool is_known = FFT_FORMAT_BYTES(in->format) == 1 && !fft_view_has_window(in) &&
                          points <= FFT_MOST_BYTE_POINTS;
    return is_known ? ldexp(1, fft_integer_exponent(in)) : 0;
}

// Reads the output back.
static void add_overflow_check(fft_draft *draft, const fft_view *out) {
    fft_pass *pass = add_copy(draft, out, out);
    pass->action = FFT_FIND_AMAX;
    pass->views[FFT_OUTPUT] = (fft_view){0};
}

static void stage_transform(fft_search *search, const fft_task *task) {
    fft_task child = child_of(task, task->kind, 0);
    const double points = 1 / child.scale;
    const fft_task in_stage = child;
    bool staged[FFT_IO];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        fft_view direct = task->views[io];
        direct.flags_overflow = false;
        staged[io] = task->dynamic || direct.format != FFT_FP16 || !fft_view_is_plain(&direct);
        child.views[io] = staged[io] ? child.views[io] : direct;
    }
    const int copies = staged[FFT_INPUT] + staged[FFT_OUTPUT];
    const bool checks = !staged[FFT_OUTPUT] && task->views[FFT_OUTPUT].flags_overflow;
    if ((!copies && !checks) || !is_worth_trying(search, task, &in_stage, 1 + copies))
        return;
    child.in_place = copies ? copies == FFT_IO : task->in_place;
    child.scale = task->dynamic ? child.scale : 0;

    fft_draft *draft = fft_begin_draft(search, task);
    const double lift = task->dynamic ? known_lift(&task->views[FFT_INPUT], points) : 1;
    if (staged[FFT_INPUT])
        add_load(draft, task, &child.views[FFT_INPUT], 1)->scaling.constant = lift != 0 ? lift : 1;
    if (lift == 0)
        scale_by_amax(draft, FFT_AMAX);
    if (!fft_add_child(search, child))
        return;
    draft->overwrites |= !copies && search[1].best.overwrites;
    if (lift == 0)
        add_store(draft, task, &child.views[FFT_OUTPUT], 1U << FFT_AMAX, points);
    else if (staged[FFT_OUTPUT])
        add_store(draft, task, &child.views[FFT_OUTPUT], 0, task->dynamic ? points / lift : 1);
    if (checks)
        add_overflow_check(draft, &task->views[FFT_OUTPUT]);
    fft_submit(search);
}

void fft_solve_staged(fft_search *search, fft_task *task) {
    fft_solve(search, task);
    if (task->action != FFT_TRANSFORM)
        return;
    task->dynamic = needs_exponent(task);
    stage_transform(search, task);
}

// A chirp's spectrum has moduli below 2.5 sqrt n, and its convolution is at most n times the input.
// With r >= 2 sqrt n, the product over r and the result over n both stay in range. But the inverse
// FFT of an impulse would sink to subnormals in a long transform, which keeps to the amax.
static bool chirp_factors(const fft_task *task, double *product, double *backward) {
    enum { LONGEST = 1 << 20 };
    const int64_t length = task->axes[0].length;
    if (task->spectrum != FFT_CHIRP || length > LONGEST)
        return false;
    int64_t root = 2;
    while (root * root < 4 * length)
        root *= 2;
    *product = (double)task->axes[0].size / CHIRP_AMPLITUDE / (double)root;
    *backward = (double)root / (double)length;
    return true;
}

// For Bluestein's method the task is still a transform. Its C2R is "as complex" (real.c).
void fft_stage_convolution(fft_search *search, const fft_task *task) {
    const bool is_chirp = task->spectrum == FFT_CHIRP;
    const bool is_real = task->kind == FFT_R2R;
    const fft_task forward = child_of(task, is_real ? FFT_R2C : FFT_C2C, -1);
    if (!is_worth_trying(search, task, &forward, 4))
        return;
    fft_task backward = child_of(task, is_real ? FFT_C2R : FFT_C2C, 1);
    fft_draft *draft = fft_begin_draft(search, task);
    add_load(draft, task, &forward.views[FFT_INPUT], 0.5F);
    scale_by_amax(draft, FFT_AMAX);
    if (!fft_add_child(search, forward))
        return;
    fft_pass *product = add_copy(draft, &forward.views[FFT_OUTPUT], &backward.views[FFT_INPUT]);
    product->spectrum = task->spectrum;
    product->channel_axis = task->channel_axis;
    unsigned undoes = 1U << FFT_AMAX | (is_chirp ? 0 : 1U << FFT_FILTER_AMAX);
    double factor = 1;
    if (chirp_factors(task, &factor, &backward.scale)) {
        product->scaling.constant = factor;
    } else {
        scale_by_amax(draft, FFT_PRODUCT_AMAX);
        undoes |= 1U << FFT_PRODUCT_AMAX;
    }
    if (!fft_add_child(search, backward))
        return;

    fft_view results = backward.views[FFT_OUTPUT];
    results.maps[0].origin = is_chirp ? task->axes[0].delay : 0;
    factor *= backward.scale * (is_chirp ? CHIRP_AMPLITUDE : 1);
    add_store(draft, task, &results, undoes,
              (double)fft_task_points(task) * (task->kind == FFT_C2R ? 2 : 1) / factor);
    draft->task = *task;
    draft->factorization.count = 0;
    fft_submit(search);
}

void fft_stage_spectrum(fft_search *search, const fft_task *task) {
    fft_task child = child_of(task, task->kind == FFT_R2R ? FFT_R2C : FFT_C2C, -1);
    child.views[FFT_OUTPUT].buffer = task->spectrum;
    child.in_place = false;
    fft_draft *draft = fft_begin_draft(search, task);
    fft_pass *load = add_copy(draft, &task->views[FFT_INPUT], &child.views[FFT_INPUT]);
    load->channel_axis = task->channel_axis;
    if (task->spectrum == FFT_CHIRP)
        load->scaling.constant = CHIRP_AMPLITUDE;
    else
        scale_by_amax(draft, FFT_FILTER_AMAX);
    if (fft_add_child(search, child))
        fft_submit(search);
}

void fft_add_amax(fft_draft *draft, const fft_task *task) {
    fft_task whole = *task;
    whole.kind = task->real_factor;
    const fft_view stage = stage_view(&whole, whole.kind, FFT_INPUT);
    add_load(draft, &whole, &stage, 1);
    scale_by_amax(draft, FFT_AMAX);
    draft->count--; // the transform applies it
}

void fft_solve_window_amax(fft_search *search) {
    const int64_t length = fft_problem_length(search->problem, 0, FFT_INPUT);
    const fft_view window = fft_dense_view(FFT_WINDOW, FFT_FP32, true, 1, &length);
    fft_draft *draft = fft_begin_draft(search, &(fft_task){.batch = {1, 1, 1, 1}});
    add_copy(draft, &window, &window);
    scale_by_amax(draft, FFT_FILTER_AMAX);
    draft->count = 1; // the transform applies it
    fft_submit(search);
}

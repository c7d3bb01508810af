#include "fft/kernels/pow2/pass.h"

// In copies: the arithmetic of a whole tile, and the general paths that a wrapped side needs.
static const double tile_cost = 0.5;
static const double wrapping_cost = 0.8;

typedef struct {
    const fft_split *split;
    const fft_geometry *geometry;
    const fft_strides *ends[FFT_ENDS];
    const fft_digit *outer; // the pass's last digit
    fft_pass_plan plan;
} pass_builder;

// Only the first pass reads the input's order.
static fft_axis digit_axis(const pass_builder *builder, const fft_digit *digit) {
    fft_axis axis = {.length = (int64_t)1 << digit->bits};
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        axis.stride[end] = builder->ends[end]->axis[digit->axis]
                           << digit->shift[builder->plan.is_first ? end : FFT_OUTPUT];
    if (fft_pass_loads_folded(builder->geometry, builder->plan.is_first)) {
        axis.stride[FFT_INPUT] = 0;
        axis.stride[FFT_INDEX] = (int64_t)1 << digit->dense_shift;
    }
    // A later digit of the axis that the pass leaves unfinished makes up the time of its twiddles.
    const fft_digit *outer = builder->outer;
    if (outer && digit->pass > outer->pass && digit->axis == outer->axis)
        axis.turn = 1U << (32 - outer->bits - outer->shift[FFT_INPUT] + digit->shift[FFT_INPUT]);
    return axis;
}

static bool continues(const fft_axis *fast, const fft_axis *slow) {
    bool even = !fast->per_call && slow->turn == fast->turn * (uint32_t)fast->length;
    for (int which = 0; which < FFT_STRIDES; which++)
        even &= (uint64_t)slow->stride[which] == (uint64_t)fast->stride[which] * fast->length;
    return even;
}

static void add_axis(fft_pass_plan *plan, fft_axis axis) {
    fft_axis *last = &plan->axes[plan->axis_count ? plan->axis_count - 1 : 0];
    if (plan->axis_count && continues(last, &axis)) {
        last->length *= axis.length;
        last->per_call = axis.per_call;
    } else {
        plan->axes[plan->axis_count++] = axis;
    }
}

static void add_batch_axis(pass_builder *builder, int i) {
    add_axis(&builder->plan, (fft_axis){.length = i ? builder->geometry->batch[i] : 1,
                                        .per_call = i == 0,
                                        .stride = {builder->ends[FFT_INPUT]->batch[i],
                                                   builder->ends[FFT_OUTPUT]->batch[i]}});
}

static void add_axes(pass_builder *builder, int pass) {
    const fft_split *split = builder->split;
    bool along_batch = fft_split_runs_along_batch(split) || split->pass_count == 1;
    const fft_digit *side = pass == 0 && !along_batch ? fft_split_first_side(split) : NULL;
    if (along_batch)
        add_batch_axis(builder, builder->geometry->side_batch);
    if (side)
        add_axis(&builder->plan, digit_axis(builder, side));
    for (int i = 0; i < split->digit_count; i++)
        if (split->digits[i].pass != pass && &split->digits[i] != side)
            add_axis(&builder->plan, digit_axis(builder, &split->digits[i]));
    for (int i = builder->geometry->batch_rank - 1; i >= 0; i--)
        if (!along_batch || i != builder->geometry->side_batch)
            add_batch_axis(builder, i);
}

// A tile's transforms must share their twiddles' time, unless the side itself is that time.
static void wrap_if_it_pays(fft_pass_plan *plan, int64_t count) {
    double unwrapped = fft_pass_idle_cost(plan, count);
    for (int i = 1; i < plan->axis_count && unwrapped > wrapping_cost && !plan->axes[0].turn; i++) {
        fft_pass_plan wrapped = *plan;
        wrapped.wraps = true;
        wrapped.axes[1] = plan->axes[i];
        wrapped.axes[i] = plan->axes[1];
        if (!plan->axes[i].turn &&
            fft_pass_side_length(&wrapped, count) < INT32_MAX - (1 << fft_pass_side_bits(plan)) &&
            fft_pass_idle_cost(&wrapped, count) < unwrapped) {
            *plan = wrapped;
            return;
        }
    }
}

fft_pass_plan fft_pass_plan_for(const fft_split *split, const fft_geometry *geometry, int pass) {
    bool is_last = pass + 1 == split->pass_count;
    pass_builder builder = {
        .split = split,
        .geometry = geometry,
        .ends = {&geometry->buffers[pass == 0 ? FFT_SOURCE : FFT_BETWEEN],
                 &geometry->buffers[is_last ? FFT_TARGET : FFT_BETWEEN]},
        .plan = {.info = split->passes[pass], .is_first = pass == 0, .is_last = is_last}};
    fft_pass_plan *plan = &builder.plan;
    for (int i = 0; i < split->digit_count && split->digits[i].pass <= pass; i++) {
        const fft_digit *digit = &split->digits[i];
        if (digit->pass < pass) {
            plan->done_bits += digit->bits;
            continue;
        }
        fft_axis own = digit_axis(&builder, digit);
        for (int which = 0; which < FFT_STRIDES; which++) {
            plan->stride[which][FFT_INNER] = plan->stride[which][FFT_OUTER];
            plan->stride[which][FFT_OUTER] = own.stride[which];
        }
        builder.outer = digit;
    }
    add_axes(&builder, pass);
    wrap_if_it_pays(plan, geometry->batch[0]);
    for (int which = 0; which < FFT_STRIDES; which++)
        plan->stride[which][FFT_SIDE] = plan->axes[0].stride[which];
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        plan->imaginary[end] = builder.ends[end]->imaginary;
    return *plan;
}

fft_pass_plan fft_unfolding_plan(const fft_geometry *geometry) {
    const fft_strides *target = &geometry->buffers[FFT_TARGET];
    pass_builder builder = {.geometry = geometry, .ends = {target, target}};
    for (int i = geometry->batch_rank - 1; i >= 0; i--)
        add_batch_axis(&builder, i);
    return builder.plan;
}

int64_t fft_axis_length(const fft_axis *axis, int64_t count) {
    return axis->per_call ? axis->length * count : axis->length;
}

int64_t fft_pass_side_length(const fft_pass_plan *plan, int64_t count) {
    return fft_axis_length(&plan->axes[0], count) *
           (plan->wraps ? fft_axis_length(&plan->axes[1], count) : 1);
}

static int64_t tiles_along_side(const fft_pass_plan *plan, int64_t count) {
    return ((fft_pass_side_length(plan, count) - 1) >> fft_pass_side_bits(plan)) + 1;
}

int64_t fft_pass_tiles(const fft_pass_plan *plan, int64_t count) {
    int64_t tiles = tiles_along_side(plan, count);
    for (int i = 1 + plan->wraps; i < plan->axis_count; i++)
        tiles *= fft_axis_length(&plan->axes[i], count);
    return tiles;
}

double fft_pass_idle_cost(const fft_pass_plan *plan, int64_t count) {
    if (count == 0)
        return 0;
    double room = (double)(tiles_along_side(plan, count) << fft_pass_side_bits(plan));
    return tile_cost * (room / (double)fft_pass_side_length(plan, count) - 1) +
           (plan->wraps ? wrapping_cost : 0);
}

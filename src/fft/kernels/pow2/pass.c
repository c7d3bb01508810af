#include "fft/kernels/pow2/pass.h"

// In copies: the arithmetic of a whole tile, and the general paths that a wrapped side needs.
static const double tile_cost = 0.5;
static const double wrapping_cost = 0.8;

typedef struct {
    const pow2_split *split;
    const pow2_geometry *geometry;
    const pow2_strides *access[FFT_IO];
    const pow2_digit *outer; // the pass's last digit
    pow2_pass_plan plan;
} pass_builder;

// Only the first pass reads the input's order.
static pow2_axis digit_axis(const pass_builder *builder, const pow2_digit *digit) {
    pow2_axis axis = {.length = (int64_t)1 << digit->bits};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        axis.stride[io] = builder->access[io]->axis[digit->axis]
                          << digit->shift[builder->plan.is_first ? io : FFT_OUTPUT];
    if (pow2_pass_loads_preprocessed(builder->geometry, builder->plan.is_first)) {
        axis.stride[FFT_INPUT] = 0;
        axis.stride[POW2_INDEX] = (int64_t)1 << digit->dense_shift;
    }
    // A later digit of the axis that the pass leaves unfinished makes up the time of its twiddles.
    const pow2_digit *outer = builder->outer;
    if (outer && digit->pass > outer->pass && digit->axis == outer->axis)
        axis.phase = 1U << (32 - outer->bits - outer->shift[FFT_INPUT] + digit->shift[FFT_INPUT]);
    return axis;
}

static bool continues(const pow2_axis *fast, const pow2_axis *slow) {
    bool even = !fast->per_call && slow->phase == fast->phase * (uint32_t)fast->length;
    for (int which = 0; which < POW2_STRIDES; which++)
        even &= (uint64_t)slow->stride[which] == (uint64_t)fast->stride[which] * fast->length;
    return even;
}

static void add_axis(pow2_pass_plan *plan, pow2_axis axis) {
    pow2_axis *last = &plan->axes[plan->axis_count ? plan->axis_count - 1 : 0];
    if (plan->axis_count && continues(last, &axis)) {
        last->length *= axis.length;
        last->per_call = axis.per_call;
    } else {
        plan->axes[plan->axis_count++] = axis;
    }
}

static void add_batch_axis(pass_builder *builder, int i) {
    add_axis(&builder->plan, (pow2_axis){.length = i ? builder->geometry->batch[i] : 1,
                                         .per_call = i == 0,
                                         .stride = {builder->access[FFT_INPUT]->batch[i],
                                                    builder->access[FFT_OUTPUT]->batch[i]}});
}

static void add_axes(pass_builder *builder, int pass) {
    const pow2_split *split = builder->split;
    bool along_batch = pow2_split_runs_along_batch(split) || split->pass_count == 1;
    const pow2_digit *transform = pass == 0 && !along_batch ? pow2_split_first_batch(split) : NULL;
    if (along_batch)
        add_batch_axis(builder, builder->geometry->batch_axis);
    if (transform)
        add_axis(&builder->plan, digit_axis(builder, transform));
    for (int i = 0; i < split->digit_count; i++)
        if (split->digits[i].pass != pass && &split->digits[i] != transform)
            add_axis(&builder->plan, digit_axis(builder, &split->digits[i]));
    for (int i = builder->geometry->batch_rank - 1; i >= 0; i--)
        if (!along_batch || i != builder->geometry->batch_axis)
            add_batch_axis(builder, i);
}

// A tile's transforms must share their twiddles' time, unless the side itself is that time.
static void wrap_if_it_pays(pow2_pass_plan *plan, int64_t count) {
    double unwrapped = pow2_pass_idle_cost(plan, count);
    for (int i = 1; i < plan->axis_count && unwrapped > wrapping_cost && !plan->axes[0].phase;
         i++) {
        pow2_pass_plan wrapped = *plan;
        wrapped.wraps = true;
        wrapped.axes[1] = plan->axes[i];
        wrapped.axes[i] = plan->axes[1];
        if (!plan->axes[i].phase &&
            pow2_pass_batch_length(&wrapped, count) <
                INT32_MAX - (1 << pow2_pass_batch_bits(plan)) &&
            pow2_pass_idle_cost(&wrapped, count) < unwrapped) {
            *plan = wrapped;
            return;
        }
    }
}

pow2_pass_plan pow2_pass_plan_for(const pow2_split *split, const pow2_geometry *geometry,
                                  int pass) {
    bool is_last = pass + 1 == split->pass_count;
    pass_builder builder = {
        .split = split,
        .geometry = geometry,
        .access = {&geometry->buffers[pass == 0 ? POW2_SOURCE : POW2_BETWEEN],
                   &geometry->buffers[is_last ? POW2_TARGET : POW2_BETWEEN]},
        .plan = {.info = split->passes[pass], .is_first = pass == 0, .is_last = is_last}};
    pow2_pass_plan *plan = &builder.plan;
    for (int i = 0; i < split->digit_count && split->digits[i].pass <= pass; i++) {
        const pow2_digit *digit = &split->digits[i];
        if (digit->pass < pass) {
            plan->done_bits += digit->bits;
            continue;
        }
        pow2_axis own = digit_axis(&builder, digit);
        for (int which = 0; which < POW2_STRIDES; which++) {
            plan->stride[which][POW2_INNER] = plan->stride[which][POW2_OUTER];
            plan->stride[which][POW2_OUTER] = own.stride[which];
        }
        builder.outer = digit;
    }
    add_axes(&builder, pass);
    wrap_if_it_pays(plan, geometry->batch[0]);
    for (int which = 0; which < POW2_STRIDES; which++)
        plan->stride[which][POW2_BATCH] = plan->axes[0].stride[which];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        plan->imaginary[io] = builder.access[io]->imaginary;
    return *plan;
}

pow2_pass_plan pow2_postprocessing_plan(const pow2_geometry *geometry) {
    const pow2_strides *target = &geometry->buffers[POW2_TARGET];
    pass_builder builder = {.geometry = geometry, .access = {target, target}};
    for (int i = geometry->batch_rank - 1; i >= 0; i--)
        add_batch_axis(&builder, i);
    return builder.plan;
}

int64_t pow2_axis_length(const pow2_axis *axis, int64_t count) {
    return axis->per_call ? axis->length * count : axis->length;
}

int64_t pow2_pass_batch_length(const pow2_pass_plan *plan, int64_t count) {
    return pow2_axis_length(&plan->axes[0], count) *
           (plan->wraps ? pow2_axis_length(&plan->axes[1], count) : 1);
}

static int64_t tiles_along_batch(const pow2_pass_plan *plan, int64_t count) {
    return ((pow2_pass_batch_length(plan, count) - 1) >> pow2_pass_batch_bits(plan)) + 1;
}

int64_t pow2_pass_tiles(const pow2_pass_plan *plan, int64_t count) {
    int64_t tiles = tiles_along_batch(plan, count);
    for (int i = 1 + plan->wraps; i < plan->axis_count; i++)
        tiles *= pow2_axis_length(&plan->axes[i], count);
    return tiles;
}

double pow2_pass_idle_cost(const pow2_pass_plan *plan, int64_t count) {
    if (count == 0)
        return 0;
    double room = (double)(tiles_along_batch(plan, count) << pow2_pass_batch_bits(plan));
    return tile_cost * (room / (double)pow2_pass_batch_length(plan, count) - 1) +
           (plan->wraps ? wrapping_cost : 0);
}

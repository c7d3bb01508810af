#include "fft/kernels/smooth/lower.h"

#include <math.h>
#include <string.h>

#include "fft/kernels/registers/lower.h"
#include "fft/kernels/smooth/choice.h"
#include "fft/kernels/smooth/tile/columns.h"

void smooth_set_loop_length(smooth_arguments *args, int loop, int64_t length) {
    if (loop == 0) {
        args->batch_length = length;
        length =
            (length - 1) / ((int64_t)args->transforms * (args->repeats ? args->repeats : 1)) + 1;
    }
    args->loops[loop].count = fft_divider_of((uint32_t)(length < INT32_MAX ? length : INT32_MAX));
}

int64_t smooth_block_count(const smooth_arguments *args) {
    int64_t blocks = 1;
    for (uint32_t loop = 0; loop < args->loop_count; loop++)
        blocks *= args->loops[loop].count.divisor;
    return blocks;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Whether the mean of one quiet sample of 16 bits would be subnormal at the format's own scale.
static bool takes_long_means(const fft_pass *pass) {
    enum { SAFE_POINTS = 2048 };
    int64_t points = 1;
    for (int i = 0; i < pass->dimension_count; i++)
        points *= pass->sizes[i];
    return !pass->line && (pass->action == FFT_CONVOLVE || points > SAFE_POINTS);
}

// FP16 may go into the tile as it is, unless a factor on the way could cost digits. Folding and a
// sum of power come where no stage can apply the exponent.
static void plan_amax(const fft_pass *pass, smooth_role role, smooth_arguments *args) {
    const fft_view *in = &pass->views[FFT_INPUT];
    bool changed = (in->period && role == SMOOTH_FUSED) || pass->share;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        changed |= in->maps[axis].window || in->maps[axis].real_length;
    args->amax = FFT_UNIT_AMAX;
    if (!pass->scaling.dynamic)
        return;
    if (in->format == FFT_INT16 && takes_long_means(pass)) {
        args->amax_source = SMOOTH_AMAX_OF_MEMORY;
        args->amax = bits_of(0x1p-24F);
    } else if (FFT_FORMAT_IS_INTEGER(in->format)) {
        float least = in->format == FFT_UINT8 ? 0 : in->format == FFT_INT8 ? -128.0F : -32768.0F;
        float most = least + (in->format == FFT_INT16 ? 65535.0F : 255.0F);
        args->amax =
            bits_of(2 * in->offset < least + most ? most - in->offset : in->offset - least);
    } else if (in->format == FFT_FP16 && !changed) {
        args->amax_source = SMOOTH_AMAX_OF_TILE;
        args->amax = bits_of(0x1p-24F);
    } else {
        args->amax_source = SMOOTH_AMAX_OF_MEMORY;
        args->amax = 0;
    }
}

static tc_status plan_stages(const smooth_layout *layout, fft_action action, smooth_role role,
                             bool plain_store, fft_tables *tables, smooth_arguments *args) {
    const int digits = layout->digit_count;
    const int count = action == FFT_CONVOLVE ? 2 * digits : digits;
    if (count > SMOOTH_MAX_STAGES)
        return TC_FAIL(TC_INTERNAL_ERROR, "a args would take %d stages", count);
    for (int i = 0; i < count; i++) {
        bool returning = i >= digits;
        smooth_stage_spec spec = {returning ? count - 1 - i : i, returning,
                                  role == SMOOTH_PLAIN ? SMOOTH_SCALED_ALIKE
                                                       : SMOOTH_SCALED_BY_TRANSFORM,
                                  SMOOTH_NO_FACTOR, args->threads / 32};
        if (i == digits - 1)
            spec.factor = SMOOTH_INPUT_FACTOR;
        if (i == count - 1 && args->repeats && !args->real_step)
            spec.finish = SMOOTH_SUMMED;
        if (spec.finish == SMOOTH_SUMMED || (returning && i == count - 1 && plain_store))
            spec.factor = SMOOTH_OUTPUT_FACTOR;
        smooth_stage *stage = &args->stages[i];
        TC_TRY(smooth_plan_stage(layout, &spec, tables, stage));
        stage->sign = returning || action == FFT_BACKWARD ? 1.0F : -1.0F;
    }
    args->stage_count = (uint32_t)count;
    args->filter_stage = action == FFT_CONVOLVE ? (uint32_t)digits : 0;
    return args->real_step ? smooth_plan_pairs(layout, tables, args) : TC_OK;
}

static tc_status plan_loops(const smooth_nest *nest, smooth_launch *step) {
    smooth_arguments *args = &step->args;
    bool has_spectrum = step->action == FFT_CONVOLVE || step->action == FFT_PREPARE;
    int64_t row_bytes = has_spectrum ? SMOOTH_SPECTRUM_HEADER_BYTES + args->spectrum_bytes : 0;
    step->spectrum_bytes = row_bytes;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        step->batch_loops[axis] = -1;
        step->spectrum_steps[axis] = nest->batch[axis].filter_rows * row_bytes;
    }
    args->loop_count = (uint32_t)nest->loop_count;
    for (int i = 0; i < nest->loop_count; i++) {
        const smooth_span *loop = &nest->loops[i];
        args->loops[i].filter_step = loop->filter_rows * row_bytes;
        smooth_set_loop_length(args, i, loop->length[FFT_INPUT]);
        if (smooth_is_batch(loop))
            step->batch_loops[loop->axis - FFT_FIRST_BATCH_AXIS] = i;
        else
            step->spectrum_bytes += (loop->length[FFT_INPUT] - 1) * args->loops[i].filter_step;
    }
    if (smooth_block_count(args) >= INT32_MAX)
        return TC_FAIL(TC_INVALID_SIZE, "a batch of so many such transforms passes the limit of "
                                        "2^31 - 1 tiles in one launch; split the batch");
    return TC_OK;
}

// Eight threads cover the banks. More share a side only to keep all busy.
static uint32_t sweep_bits_for(const smooth_arguments *args) {
    uint32_t bits = 0;
    while (args->threads % (2U << bits) == 0 && 16U << bits < args->transform_bytes &&
           (bits < 3 || args->transforms << bits < args->threads ||
            ((args->transforms << bits) % args->threads && 128U << bits < args->transform_bytes)))
        bits++;
    return bits;
}

static bool clears(const smooth_nest *nest, const smooth_layout *layout,
                   const smooth_arguments *args) {
    bool reads_gaps = args->amax_source == SMOOTH_AMAX_OF_TILE || args->prepares;
    return nest->load_has_gaps || args->access[FFT_INPUT].map_count > 1 ||
           (reads_gaps && layout->has_gaps);
}

// A plain kernel applies twiddles only to runs of whole vectors, along the low part of an axis.
static bool has_plain_twiddles(const smooth_nest *nest) {
    const smooth_cursor *transform = &nest->loops[0].step[FFT_OUTPUT];
    return nest->batch_is_run[FFT_INPUT] && nest->batch_is_run[FFT_OUTPUT] && transform->v == 1 &&
           transform->address == 4 && nest->loops[0].length[FFT_OUTPUT] >= 4;
}

// The leanest kind of kernel that can do the task.
static smooth_role role_for(const smooth_nest *nest) {
    const fft_pass *pass = nest->pass;
    const fft_view *views = pass->views;
    smooth_role role = SMOOTH_FUSED;
    if (!smooth_access_is_plain(nest, FFT_INPUT) || !smooth_access_is_plain(nest, FFT_OUTPUT) ||
        pass->flags_overflow)
        return role;
    if (pass->action == FFT_CONVOLVE)
        role = SMOOTH_FILTER_KERNEL;
    else if (!pass->scaling.dynamic && !nest->load_has_gaps &&
             (!views[FFT_OUTPUT].period || has_plain_twiddles(nest)))
        role = SMOOTH_PLAIN;
    return smooth_has_role(role) ? role : SMOOTH_FUSED;
}

// In the fused kernel, an end without maps has no phase. Nor can it apply a side's exponent, but a
// stage can.
static bool goes_without_maps(const smooth_nest *nest, fft_io io, const smooth_arguments *args) {
    const fft_pass *pass = nest->pass;
    bool stage_scales = io == FFT_INPUT ? args->amax_source == SMOOTH_AMAX_OF_TILE
                                        : pass->action == FFT_CONVOLVE && !pass->flags_overflow;
    return smooth_access_is_plain(nest, io) && !pass->views[io].period &&
           (!pass->scaling.dynamic || stage_scales);
}

static void take_choice(const fft_pass *pass, const smooth_choice *choice, smooth_launch *step) {
    const smooth_layout *layout = &choice->layout;
    smooth_arguments *args = &step->args;
    step->code = choice->kernel->code;
    step->code.threads = choice->threads;
    step->code.shared_bytes = choice->shared_bytes;
    args->threads = (uint32_t)choice->threads;
    args->transforms = layout->shape.transforms;
    args->repeats = pass->share / args->transforms;
    args->tile_bytes = 4 * layout->words;
    args->transform_bytes = args->loaded_bytes = args->spectrum_bytes =
        4 * layout->transform_stride;
    args->sweep_bits = sweep_bits_for(args);
    args->scale_table = (uint32_t)choice->scale_table;
}

static smooth_range range_of(const smooth_nest *nest, fft_io io) {
    const smooth_span *span = &nest->dimensions[0];
    return (smooth_range){0, (uint32_t)span->first[io], (uint32_t)span->length[io]};
}

// Only a tile that is one stretch of memory can be prefetched. A block of several does it itself.
static uint32_t lead_for(const smooth_arguments *args) {
    const smooth_access *access = &args->access[FFT_INPUT];
    const bool mapped = access->path == SMOOTH_BY_MAPS;
    const int64_t transform_step =
        mapped ? access->direct_step : 4 * (int64_t)access->transform_points;
    const bool dense =
        mapped ? access->direct && transform_step <= access->run.divisor * access->point_step
               : access->rows == 1 && access->point_stride == 4;
    return dense && transform_step > 0 && !args->repeats
               ? (uint32_t)(SMOOTH_LEAD_BYTES / (transform_step * args->transforms))
               : 0;
}

// A filter kernel takes its chirps from tables, and need not survey the padding.
static tc_status plan_filter_ends(const smooth_nest *nest, const smooth_layout *layout,
                                  fft_tables *tables, smooth_arguments *args) {
    if (nest->pass->dimension_count == 1) {
        smooth_range loaded = range_of(nest, FFT_INPUT);
        args->loaded_bytes = smooth_time_range(layout, 0, 0, loaded.first + loaded.length).bytes;
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        if (nest->pass->views[io].period)
            TC_TRY(smooth_plan_chirp(layout, range_of(nest, io), nest->base[io].u,
                                     nest->pass->views[io].period, tables, &args->chirps[io]));
    return TC_OK;
}

static tc_status plan_in_role(const smooth_nest *nest, smooth_role role,
                              const tc_device_limits *limits, fft_tables *tables,
                              smooth_launch *step) {
    const fft_pass *pass = nest->pass;
    *step = (smooth_launch){.action = pass->action,
                            .scaling = pass->scaling,
                            .flags_overflow = pass->flags_overflow,
                            .spectrum = pass->spectrum,
                            .args = {.real_step = pass->real_step,
                                     .prepares = pass->action == FFT_PREPARE,
                                     .power = pass->power}};
    smooth_arguments *args = &step->args;
    plan_amax(pass, role, args);
    if (pass->line && !args->prepares) {
        TC_TRY(reg_lower(nest, tables, step));
        return plan_loops(nest, step);
    }
    bool swept = args->amax_source == SMOOTH_AMAX_OF_TILE || pass->action == FFT_CONVOLVE ||
                 args->prepares || pass->share;
    smooth_choice choice;
    TC_TRY(smooth_choose(nest, role, swept, limits, &choice));
    if (role == SMOOTH_PLAIN && pass->views[FFT_OUTPUT].period &&
        choice.layout.shape.transforms % 4)
        return plan_in_role(nest, SMOOTH_FUSED, limits, tables, step);
    take_choice(pass, &choice, step);

    const smooth_layout *layout = &choice.layout;
    bool plain[FFT_IO];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        plain[io] = role != SMOOTH_FUSED || goes_without_maps(nest, io, args);
    if (pass->line)
        TC_TRY(reg_plan_lane_spectrum(pass->line->line, layout, tables, args));
    TC_TRY(plan_loops(nest, step));
    TC_TRY(plan_stages(layout, pass->action, role, plain[FFT_OUTPUT], tables, args));
    for (fft_io io = FFT_INPUT; io <= (args->prepares ? FFT_INPUT : FFT_OUTPUT); io++)
        TC_TRY(smooth_plan_access(nest, io, plain[io], layout, tables, args, &step->access[io]));
    args->lead = lead_for(args);
    args->clears = clears(nest, layout, args);
    return role == SMOOTH_FILTER_KERNEL ? plan_filter_ends(nest, layout, tables, args) : TC_OK;
}

tc_status smooth_lower(const fft_pass *pass, const tc_device_limits *limits, fft_tables *tables,
                       smooth_launch *step) {
    const smooth_nest nest = smooth_nest_of(pass);
    return plan_in_role(&nest, role_for(&nest), limits, tables, step);
}

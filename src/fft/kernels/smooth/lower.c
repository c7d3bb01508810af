#include "fft/kernels/smooth/lower.h"

#include <math.h>
#include <string.h>

#include "fft/kernels/pow2/bind.h"
#include "fft/kernels/registers/lower.h"
#include "fft/kernels/smooth/choice.h"
#include "fft/kernels/smooth/tile/columns.h"

void mix_set_loop_length(mix_pass *pass, int loop, int64_t length) {
    if (loop == 0) {
        pass->side_length = length;
        length = (length - 1) / ((int64_t)pass->sides * (pass->repeats ? pass->repeats : 1)) + 1;
    }
    pass->loops[loop].count = fft_divider_of((uint32_t)(length < INT32_MAX ? length : INT32_MAX));
}

int64_t mix_block_count(const mix_pass *pass) {
    int64_t blocks = 1;
    for (uint32_t loop = 0; loop < pass->loop_count; loop++)
        blocks *= pass->loops[loop].count.divisor;
    return blocks;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Whether the mean of one quiet sample of 16 bits would be subnormal at the format's own scale.
static bool takes_long_means(const mix_task *task) {
    enum { SAFE_POINTS = 2048 };
    int64_t points = 1;
    for (int i = 0; i < task->dimension_count; i++)
        points *= task->sizes[i];
    return !task->line && (task->action == MIX_CONVOLVE || points > SAFE_POINTS);
}

// FP16 may go into the tile as it is, unless a factor on the way could cost digits. Folding and a
// sum of power come where no stage can apply the exponent.
static void plan_survey(const mix_task *task, mix_role role, mix_pass *pass) {
    const mix_view *in = &task->views[FFT_INPUT];
    bool changed = (in->period && role == MIX_FUSED) || task->share;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        changed |= in->maps[axis].window || in->maps[axis].real_length;
    pass->peak = MIX_UNIT_PEAK;
    if (!task->scaling.surveyed)
        return;
    if (in->format == FFT_INT16 && takes_long_means(task)) {
        pass->survey = MIX_SURVEY_MEMORY;
        pass->peak = bits_of(0x1p-24F);
    } else if (FFT_FORMAT_IS_INTEGER(in->format)) {
        float least = in->format == FFT_UINT8 ? 0 : in->format == FFT_INT8 ? -128.0F : -32768.0F;
        float most = least + (in->format == FFT_INT16 ? 65535.0F : 255.0F);
        pass->peak =
            bits_of(2 * in->offset < least + most ? most - in->offset : in->offset - least);
    } else if (in->format == FFT_FP16 && !changed) {
        pass->survey = MIX_SURVEY_TILE;
        pass->peak = bits_of(0x1p-24F);
    } else {
        pass->survey = MIX_SURVEY_MEMORY;
        pass->peak = 0;
    }
}

static tc_status plan_stages(const mix_layout *layout, mix_action action, mix_role role,
                             bool plain_store, mix_tables *tables, mix_pass *pass) {
    const int digits = layout->digit_count;
    const int count = action == MIX_CONVOLVE ? 2 * digits : digits;
    if (count > MIX_MAX_STAGES)
        return TC_FAIL(TC_INTERNAL_ERROR, "a pass would take %d stages", count);
    for (int i = 0; i < count; i++) {
        bool returning = i >= digits;
        mix_stage_spec spec = {returning ? count - 1 - i : i, returning,
                               role == MIX_PLAIN ? MIX_SCALED_ALIKE : MIX_SCALED_BY_SIDE,
                               MIX_NO_FACTOR, pass->threads / 32};
        if (i == digits - 1)
            spec.factor = MIX_INPUT_FACTOR;
        if (i == count - 1 && pass->repeats && !pass->folding)
            spec.finish = MIX_SUMMED;
        if (spec.finish == MIX_SUMMED || (returning && i == count - 1 && plain_store))
            spec.factor = MIX_OUTPUT_FACTOR;
        mix_stage *stage = &pass->stages[i];
        TC_TRY(mix_plan_stage(layout, &spec, tables, stage));
        stage->sign = returning || action == MIX_BACKWARD ? 1.0F : -1.0F;
    }
    pass->stage_count = (uint32_t)count;
    pass->filter_stage = action == MIX_CONVOLVE ? (uint32_t)digits : 0;
    return pass->folding ? mix_plan_pairs(layout, tables, pass) : TC_OK;
}

static tc_status plan_loops(const mix_nest *nest, mix_step *step) {
    mix_pass *pass = &step->pass;
    bool has_spectrum = step->action == MIX_CONVOLVE || step->action == MIX_PREPARE;
    int64_t row_bytes = has_spectrum ? MIX_SPECTRUM_HEADER_BYTES + pass->spectrum_bytes : 0;
    step->spectrum_bytes = row_bytes;
    for (int axis = 0; axis < MIX_BATCH_AXES; axis++) {
        step->batch_loops[axis] = -1;
        step->spectrum_steps[axis] = nest->batch[axis].filter_rows * row_bytes;
    }
    pass->loop_count = (uint32_t)nest->loop_count;
    for (int i = 0; i < nest->loop_count; i++) {
        const mix_span *loop = &nest->loops[i];
        pass->loops[i].filter_step = loop->filter_rows * row_bytes;
        mix_set_loop_length(pass, i, loop->length[FFT_INPUT]);
        if (mix_is_batch(loop))
            step->batch_loops[loop->axis - MIX_FIRST_BATCH_INDEX] = i;
        else
            step->spectrum_bytes += (loop->length[FFT_INPUT] - 1) * pass->loops[i].filter_step;
    }
    if (mix_block_count(pass) >= INT32_MAX)
        return TC_FAIL(TC_INVALID_SIZE, "a batch of so many such transforms passes the limit of "
                                        "2^31 - 1 tiles in one launch; split the batch");
    return TC_OK;
}

// Eight threads cover the banks. More share a side only to keep all busy.
static uint32_t sweep_bits_for(const mix_pass *pass) {
    uint32_t bits = 0;
    while (pass->threads % (2U << bits) == 0 && 16U << bits < pass->side_bytes &&
           (bits < 3 || pass->sides << bits < pass->threads ||
            ((pass->sides << bits) % pass->threads && 128U << bits < pass->side_bytes)))
        bits++;
    return bits;
}

static bool clears(const mix_nest *nest, const mix_layout *layout, const mix_pass *pass) {
    bool reads_gaps = pass->survey == MIX_SURVEY_TILE || pass->prepares;
    return nest->load_has_gaps || pass->ends[FFT_INPUT].map_count > 1 ||
           (reads_gaps && layout->has_gaps);
}

// A plain kernel applies twiddles only to runs of whole vectors, along the low part of an axis.
static bool has_plain_twiddles(const mix_nest *nest) {
    const mix_cursor *side = &nest->loops[0].step[FFT_OUTPUT];
    return nest->side_is_run[FFT_INPUT] && nest->side_is_run[FFT_OUTPUT] && side->v == 1 &&
           side->address == 4 && nest->loops[0].length[FFT_OUTPUT] >= 4;
}

// The leanest kind of kernel that can do the task.
static mix_role role_for(const mix_nest *nest) {
    const mix_task *task = nest->task;
    const mix_view *views = task->views;
    mix_role role = MIX_FUSED;
    if (!mix_end_is_plain(nest, FFT_INPUT) || !mix_end_is_plain(nest, FFT_OUTPUT) ||
        task->flags_overflow)
        return role;
    if (task->action == MIX_CONVOLVE)
        role = MIX_FILTER_KERNEL;
    else if (!task->scaling.surveyed && !nest->load_has_gaps &&
             (!views[FFT_OUTPUT].period || has_plain_twiddles(nest)))
        role = MIX_PLAIN;
    return mix_has_role(role) ? role : MIX_FUSED;
}

// In the fused kernel, an end without maps has no phase. Nor can it apply a side's exponent, but a
// stage can.
static bool goes_without_maps(const mix_nest *nest, fft_end end, const mix_pass *pass) {
    const mix_task *task = nest->task;
    bool stage_scales = end == FFT_INPUT ? pass->survey == MIX_SURVEY_TILE
                                         : task->action == MIX_CONVOLVE && !task->flags_overflow;
    return mix_end_is_plain(nest, end) && !task->views[end].period &&
           (!task->scaling.surveyed || stage_scales);
}

static void take_choice(const mix_task *task, const mix_choice *choice, mix_step *step) {
    const mix_layout *layout = &choice->layout;
    mix_pass *pass = &step->pass;
    step->code = choice->kernel->code;
    step->code.threads = choice->threads;
    step->code.shared_bytes = choice->shared_bytes;
    pass->threads = (uint32_t)choice->threads;
    pass->sides = layout->shape.sides;
    pass->repeats = task->share / pass->sides;
    pass->tile_bytes = 4 * layout->words;
    pass->side_bytes = pass->loaded_bytes = pass->spectrum_bytes = 4 * layout->side_stride;
    pass->sweep_bits = sweep_bits_for(pass);
    pass->side_table = (uint32_t)choice->side_table;
}

static mix_range range_of(const mix_nest *nest, fft_end end) {
    const mix_span *span = &nest->dimensions[0];
    return (mix_range){0, (uint32_t)span->first[end], (uint32_t)span->length[end]};
}

// Only a tile that is one stretch of memory can be prefetched. A block of several does it itself.
static uint32_t lead_for(const mix_pass *pass) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    const bool mapped = end->path == MIX_BY_MAPS;
    const int64_t side_step = mapped ? end->direct_step : 4 * (int64_t)end->side_points;
    const bool dense = mapped ? end->direct && side_step <= end->run.divisor * end->point_step
                              : end->rows == 1 && end->point_stride == 4;
    return dense && side_step > 0 && !pass->repeats
               ? (uint32_t)(MIX_LEAD_BYTES / (side_step * pass->sides))
               : 0;
}

// A filter kernel takes its chirps from tables, and need not survey the padding.
static tc_status plan_filter_ends(const mix_nest *nest, const mix_layout *layout,
                                  mix_tables *tables, mix_pass *pass) {
    if (nest->task->dimension_count == 1) {
        mix_range loaded = range_of(nest, FFT_INPUT);
        pass->loaded_bytes = mix_time_range(layout, 0, 0, loaded.first + loaded.length).bytes;
    }
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        if (nest->task->views[end].period)
            TC_TRY(mix_plan_chirp(layout, range_of(nest, end), nest->base[end].u,
                                  nest->task->views[end].period, tables, &pass->chirps[end]));
    return TC_OK;
}

static tc_status plan_in_role(const mix_nest *nest, mix_role role, const tc_device_limits *limits,
                              mix_tables *tables, mix_step *step) {
    const mix_task *task = nest->task;
    *step = (mix_step){.action = task->action,
                       .scaling = task->scaling,
                       .flags_overflow = task->flags_overflow,
                       .spectrum = task->spectrum,
                       .pass = {.folding = task->folding,
                                .prepares = task->action == MIX_PREPARE,
                                .power = task->power}};
    mix_pass *pass = &step->pass;
    plan_survey(task, role, pass);
    if (task->line && !pass->prepares) {
        TC_TRY(mix_plan_line(nest, tables, step));
        return plan_loops(nest, step);
    }
    bool swept = pass->survey == MIX_SURVEY_TILE || task->action == MIX_CONVOLVE ||
                 pass->prepares || task->share;
    mix_choice choice;
    TC_TRY(mix_choose(nest, role, swept, limits, &choice));
    if (role == MIX_PLAIN && task->views[FFT_OUTPUT].period && choice.layout.shape.sides % 4)
        return plan_in_role(nest, MIX_FUSED, limits, tables, step);
    take_choice(task, &choice, step);

    const mix_layout *layout = &choice.layout;
    bool plain[FFT_ENDS];
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        plain[end] = role != MIX_FUSED || goes_without_maps(nest, end, pass);
    if (task->line)
        TC_TRY(mix_plan_lane_spectrum(task->line->line, layout, tables, pass));
    TC_TRY(plan_loops(nest, step));
    TC_TRY(plan_stages(layout, task->action, role, plain[FFT_OUTPUT], tables, pass));
    for (fft_end end = FFT_INPUT; end <= (pass->prepares ? FFT_INPUT : FFT_OUTPUT); end++)
        TC_TRY(mix_plan_end(nest, end, plain[end], layout, tables, pass, &step->ends[end]));
    pass->lead = lead_for(pass);
    pass->clears = clears(nest, layout, pass);
    return role == MIX_FILTER_KERNEL ? plan_filter_ends(nest, layout, tables, pass) : TC_OK;
}

tc_status mix_plan_step(const mix_task *task, const tc_device_limits *limits, mix_tables *tables,
                        mix_step *step) {
    const mix_nest nest = mix_nest_of(task);
    return plan_in_role(&nest, role_for(&nest), limits, tables, step);
}

#include "fft/kernels/smooth/lower.h"

#include "fft/kernels/cost.h"

void smooth_set_loop_length(smooth_arguments *args, int loop, int64_t length) {
    if (loop == 0) {
        args->batch_length = length;
        length =
            (length - 1) / ((int64_t)args->transforms * (args->repeats ? args->repeats : 1)) + 1;
    }
    args->loops[loop].count = fft_divider_of((uint32_t)fft_least(length, INT32_MAX));
}

int64_t smooth_block_count(const smooth_arguments *args) {
    int64_t blocks = 1;
    for (uint32_t loop = 0; loop < args->loop_count; loop++)
        blocks *= args->loops[loop].count.divisor;
    return blocks;
}

// FP16 may go into the tile as it is, unless a factor on the way could cost digits. A real step and
// a sum of power come where no stage can apply the exponent. An integer's format bounds it, but at
// that scale the mean of one quiet sample of 16 bits would be subnormal in a long transform.
smooth_amax_source smooth_amax_source_for(const fft_pass *pass, smooth_role role) {
    enum { SAFE_POINTS = 2048 };
    const fft_view *in = &pass->views[FFT_INPUT];
    bool changed = (in->period && role == SMOOTH_FUSED) || pass->share;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        changed |= in->maps[axis].window || in->maps[axis].real_length;
    const bool takes_long_means =
        !pass->kernel && (pass->action == FFT_CONVOLVE || fft_tile_points(pass) > SAFE_POINTS);
    if (!pass->scaling.dynamic ||
        (FFT_FORMAT_IS_INTEGER(in->format) && !(in->format == FFT_INT16 && takes_long_means)))
        return SMOOTH_AMAX_KNOWN;
    return in->format == FFT_FP16 && !changed ? SMOOTH_AMAX_OF_TILE : SMOOTH_AMAX_OF_MEMORY;
}

// The amax if it is known, and else the least that may be found.
static float least_amax(const fft_pass *pass, smooth_amax_source source) {
    const fft_view *in = &pass->views[FFT_INPUT];
    if (source != SMOOTH_AMAX_KNOWN)
        return source == SMOOTH_AMAX_OF_TILE || in->format == FFT_INT16 ? 0x1p-24F : 0;
    return pass->scaling.dynamic ? fft_integer_bound(in) : 0x1p14F;
}

void smooth_begin_launch(smooth_role role, fft_launch *launch) {
    const fft_pass *pass = launch->passes;
    smooth_arguments *args = &((smooth_launch *)launch->state)->args;
    args->real_step = pass->real_step;
    args->amax_source = smooth_amax_source_for(pass, role);
    args->prepares = pass->action == FFT_PREPARE;
    args->power = pass->views[FFT_OUTPUT].power;
    memcpy(&args->amax, &(float){least_amax(pass, args->amax_source)}, sizeof(float));
}

static tc_status plan_stages(const smooth_layout *layout, fft_action action, bool plain_store,
                             fft_tables *tables, smooth_arguments *args) {
    const int digits = layout->digit_count;
    const int count = action == FFT_CONVOLVE ? 2 * digits : digits;
    if (count > SMOOTH_MAX_STAGES)
        return TC_FAIL(TC_INTERNAL_ERROR, "a pass would take %d stages", count);
    for (int i = 0; i < count; i++) {
        bool returning = i >= digits;
        smooth_stage_spec spec = {returning ? count - 1 - i : i,
                                  returning,
                                  SMOOTH_SCALED_BY_TRANSFORM,
                                  SMOOTH_NO_FACTOR,
                                  args->threads / 32,
                                  i == count - 1,
                                  false};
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

// The family has written the pass's radices into its description.
tc_status smooth_end_launch(const smooth_nest *nest, fft_launch *launch) {
    smooth_launch *own = launch->state;
    smooth_arguments *args = &own->args;
    const int64_t row_bytes =
        nest->pass->spectrum ? SMOOTH_SPECTRUM_HEADER_BYTES + args->spectrum_bytes : 0;
    launch->spectrum_bytes = (size_t)(row_bytes * nest->pass->filter_rows);
    launch->spectrum_layout = row_bytes ? launch->spectrum_layout + launch->spectrum_bytes : 0;
    launch->frames_at_once = args->repeats ? args->transforms : 0;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        own->batch_loops[axis] = -1;
        own->spectrum_steps[axis] = nest->batch[axis].filter_rows * row_bytes;
    }
    args->loop_count = (uint32_t)nest->loop_count;
    for (int i = 0; i < nest->loop_count; i++) {
        const smooth_span *loop = &nest->loops[i];
        args->loops[i].filter_step = loop->filter_rows * row_bytes;
        smooth_set_loop_length(args, i, loop->length[FFT_INPUT]);
        if (smooth_is_batch(loop))
            own->batch_loops[loop->axis - FFT_MAX_RANK] = i;
    }
    if (nest->pass->action == FFT_CONVOLVE)
        FFT_APPEND(launch->texts[0], ", times %s spectrum, and back",
                   nest->pass->spectrum == FFT_SPECTRUM ? "the filter's" : "a chirp's");
    if (args->repeats)
        FFT_APPEND(launch->texts[0], ", summing the power of %u frames", nest->pass->share);
    return smooth_block_count(args) < INT32_MAX ? TC_OK : FFT_TOO_MANY_TILES();
}

// Eight threads cover the banks. More share a transform only to keep all busy.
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

smooth_role smooth_role_for(const smooth_nest *nest) {
    const fft_pass *pass = nest->pass;
    const bool filters =
        pass->action == FFT_CONVOLVE && smooth_access_is_plain(nest, FFT_INPUT) &&
        smooth_access_is_plain(nest, FFT_OUTPUT) && !pass->views[FFT_OUTPUT].flags_overflow &&
        smooth_find_kernel(&smooth_family, SMOOTH_FILTER_KERNEL, SMOOTH_MAX_RADIX, 0);
    return filters ? SMOOTH_FILTER_KERNEL : SMOOTH_FUSED;
}

// In the fused kernel, a load or store without maps has no phase. Nor can it apply an exponent, but
// a stage can.
static bool goes_without_maps(const smooth_nest *nest, fft_io io, const smooth_arguments *args) {
    const fft_pass *pass = nest->pass;
    bool stage_scales = io == FFT_INPUT
                            ? args->amax_source == SMOOTH_AMAX_OF_TILE
                            : pass->action == FFT_CONVOLVE && !pass->views[io].flags_overflow;
    return smooth_access_is_plain(nest, io) && !pass->views[io].period &&
           (!pass->scaling.dynamic || stage_scales);
}

static void take_choice(const fft_pass *pass, const smooth_choice *choice, fft_launch *launch) {
    const smooth_layout *layout = &choice->layout;
    smooth_arguments *args = &((smooth_launch *)launch->state)->args;
    launch->kernel = choice->kernel->base;
    launch->kernel.code.threads = choice->threads;
    launch->kernel.code.shared_bytes = choice->shared_bytes;
    FFT_APPEND(launch->texts[0], "%lld points, %u at a time, radices",
               (long long)fft_tile_points(pass), layout->shape.transforms);
    for (const smooth_digit *digit = layout->digits; digit < layout->digits + layout->digit_count;
         digit++) {
        FFT_APPEND(launch->texts[0], " %u", digit->radix);
        launch->spectrum_layout =
            (launch->spectrum_layout << 6 | digit->radix) * 65599 + digit->stride;
    }
    args->threads = (uint32_t)choice->threads;
    args->transforms = layout->shape.transforms;
    args->repeats = pass->share / args->transforms;
    args->tile_bytes = 4 * layout->words;
    args->transform_bytes = args->loaded_bytes = args->spectrum_bytes =
        4 * layout->transform_stride;
    args->sweep_bits = sweep_bits_for(args);
    args->scale_table = args->tile_bytes * (pass->share ? 2 : 1);
}

// Only a tile that is contiguous in memory can be prefetched. A block of several does it itself.
static uint32_t lead_for(const smooth_arguments *args) {
    const smooth_access *access = &args->access[FFT_INPUT];
    const bool mapped = access->path == SMOOTH_BY_MAPS;
    const int64_t transform_step =
        mapped ? access->direct_step : 4 * (int64_t)access->transform_points;
    const bool dense =
        mapped ? access->direct && transform_step <= access->run.divisor * access->point_step
               : access->rows == 1 && access->point_stride == 4;
    return dense && transform_step > 0 && !args->repeats
               ? (uint32_t)(FFT_PREFETCH_LEAD / (transform_step * args->transforms))
               : 0;
}

// A filter kernel takes its chirps from tables, and leaves the padding out of its amax.
static tc_status plan_filter_chirps(const smooth_nest *nest, const smooth_layout *layout,
                                    fft_tables *tables, smooth_arguments *args) {
    const smooth_span *span = &nest->dimensions[0];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const smooth_range range = {0, (uint32_t)span->first[io], (uint32_t)span->length[io]};
        if (io == FFT_INPUT && nest->pass->dimension_count == 1)
            args->loaded_bytes = smooth_time_range(layout, 0, range.first + range.length).bytes;
        if (nest->pass->views[io].period)
            TC_TRY(smooth_plan_chirp(layout, range, nest->base[io].u, nest->pass->views[io].period,
                                     tables, &args->chirps[io]));
    }
    return TC_OK;
}

tc_status smooth_lower(const smooth_nest *nest, smooth_role role, const tc_device_limits *limits,
                       fft_tables *tables, fft_launch *launch, smooth_layout *layout) {
    const fft_pass *pass = nest->pass;
    smooth_launch *own = launch->state;
    smooth_arguments *args = &own->args;
    smooth_begin_launch(role, launch);
    const bool swept = args->amax_source == SMOOTH_AMAX_OF_TILE || pass->spectrum || pass->share;
    smooth_choice choice;
    TC_TRY(smooth_choose(nest, role, swept, limits, &choice));
    take_choice(pass, &choice, launch);

    *layout = choice.layout;
    bool plain[FFT_IO];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        plain[io] = role != SMOOTH_FUSED || goes_without_maps(nest, io, args);
    TC_TRY(smooth_end_launch(nest, launch));
    TC_TRY(plan_stages(layout, pass->action, plain[FFT_OUTPUT], tables, args));
    for (fft_io io = FFT_INPUT; io <= (args->prepares ? FFT_INPUT : FFT_OUTPUT); io++)
        TC_TRY(smooth_plan_access(nest, io, plain[io], layout, tables, args, &own->access[io]));
    args->lead = lead_for(args);
    args->clears = clears(nest, layout, args);
    return role == SMOOTH_FILTER_KERNEL ? plan_filter_chirps(nest, layout, tables, args) : TC_OK;
}

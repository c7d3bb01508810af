// Whole jobs on one dense row, which a block keeps in its registers. The kernels take the smooth
// family's arguments, and its kernels prepare their spectra.
#include "fft/kernels/cost.h"
#include "fft/kernels/registers/kernel.h"
#include "fft/kernels/smooth/lower.h"

enum { INNER_RADIX = 16 };

static const reg_kernel *kernel_of(const fft_pass *pass) {
    return (const reg_kernel *)pass->kernel;
}

static bool has_dense_points(const fft_view *view) {
    return view->packing == FFT_COMPLEX && fft_view_is_dense(view) && !view->maps[0].shift;
}

static bool suits(const fft_task *task, reg_role role) {
    const fft_view *in = &task->views[FFT_INPUT];
    if (role == REG_SPECTROMETER)
        return task->sums_power && !task->axes[0].chirped && FFT_FORMAT_IS_INTEGER(in->format) &&
               has_dense_points(in) && in->maps[0].window != FFT_WINDOW_OF_CALL &&
               in->maps[0].count == in->maps[0].length;
    bool suits = !task->views[FFT_OUTPUT].flags_overflow && task->action == FFT_CONVOLVE;
    for (const fft_view *view = task->views; view < task->views + FFT_IO; view++)
        suits &= view->format == FFT_FP16 && has_dense_points(view) && !view->maps[0].window &&
                 view->maps[0].edges == FFT_ZEROS;
    return suits;
}

static void offer(fft_progress *at) {
    const fft_task *task = at->task;
    if (task->sorts_first || task->rank > 1 || task->kind != FFT_C2C || at->pass_count)
        return;
    for (int i = 0; i < fft_kernel_count; i++) {
        const fft_kernel *base = fft_kernels[i];
        const reg_kernel *kernel = (const reg_kernel *)base;
        if (base->family != &reg_family || kernel->length != at->left[0] ||
            !fft_may_offer(at, base) || !suits(task, kernel->role))
            continue;
        fft_tile tile = {{kernel->length}, &reg_family, base, .summing_frames = 1};
        tile.summing_blocks = fft_resident_blocks(at->limits, &base->code, base->resident_threads);
        at->take(at, &tile, 1, 0);
    }
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    const reg_kernel *kernel = kernel_of(pass);
    if (!kernel || kernel->base.family != &reg_family)
        return INFINITY;
    const double points = kernel->length;
    const double instructions = kernel->role == REG_CONVOLVER ? points * (60 + points / 1000)
                                                              : points * (40 + points / 500);
    const double each = FFT_INSTRUCTION_COST * instructions;
    return fft_launch_cost(limits, each * fft_pass_points(pass) / points, each, FFT_TABLE_DELAY);
}

// A row that is filtered goes by the one map of its view, whatever the nest has made of it.
static void plan_row(const smooth_nest *nest, fft_io io, smooth_launch *launch) {
    const fft_view *view = &nest->pass->views[io];
    smooth_access *access = &launch->args.access[io];
    access->base.address = view->address;
    access->maps[0] = view->maps[0];
    for (int i = 0; i < nest->loop_count; i++)
        launch->args.loops[i].step[io] = nest->loops[i].step[io];
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        launch->access[io].batch_steps[axis] = nest->batch[axis].step[io];
}

// The window may be ones, and the sums lie in the order of the lanes.
static tc_status plan_spectrometer(const smooth_nest *nest, fft_tables *tables,
                                   smooth_launch *launch) {
    const reg_shape own = kernel_of(nest->pass)->shape;
    const smooth_tile_shape shape = {1,
                                     {{4, .at = {own.rows, INNER_RADIX, INNER_RADIX, own.tail}}},
                                     SMOOTH_BATCH_ALIGNED,
                                     false,
                                     1};
    const smooth_layout layout = smooth_lay_out(&shape, false);
    smooth_arguments *args = &launch->args;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        TC_TRY(smooth_plan_access(nest, io, false, &layout, tables, args, &launch->access[io]));
    const smooth_span *span = &nest->dimensions[0];
    uint16_t *places = (uint16_t *)(tables->bytes + args->access[FFT_OUTPUT].places);
    for (int64_t i = 0; i < span->length[FFT_OUTPUT]; i++)
        places[i] = (uint16_t)reg_lane_word(own, (uint32_t)(span->first[FFT_OUTPUT] + i));

    uint32_t *window = &args->access[FFT_INPUT].maps[0].window;
    if (*window)
        return TC_OK;
    void *ones = NULL;
    TC_TRY(fft_tables_add(tables, layout.words * sizeof(float), window, &ones));
    for (uint32_t i = 0; i < layout.words; i++)
        ((float *)ones)[i] = 1;
    return TC_OK;
}

// A smooth kernel makes the spectrum, and leaves it in the order of the lanes.
static tc_status lower_preparation(fft_launch *launch, const tc_device_limits *limits,
                                   fft_tables *tables) {
    const reg_kernel *kernel = kernel_of(launch->passes);
    const smooth_nest nest = smooth_nest_of(launch->passes);
    smooth_arguments *args = &((smooth_launch *)launch->state)->args;
    smooth_layout layout;
    TC_TRY(smooth_lower(&nest, SMOOTH_FUSED, limits, tables, launch, &layout));
    const size_t bytes = (size_t)kernel->length * sizeof(uint16_t);
    void *table = NULL;
    TC_TRY(fft_tables_add(tables, bytes, &args->spectrum_places, &table));
    for (uint32_t k = 0; k < (uint32_t)kernel->length; k++)
        ((uint16_t *)table)[reg_lane_word(kernel->shape, k)] =
            (uint16_t)smooth_place(&layout, 0, true, k);
    args->spectrum_bytes = 4 * (uint32_t)kernel->length;
    launch->spectrum_layout = 0;
    return smooth_end_launch(&nest, launch);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    fft_pass *pass = launch->passes;
    if (pass->action == FFT_PREPARE)
        return lower_preparation(launch, limits, tables);
    const smooth_nest nest = smooth_nest_of(pass);
    const reg_kernel *kernel = kernel_of(pass);
    const reg_shape shape = kernel->shape;
    smooth_launch *own = launch->state;
    smooth_arguments *args = &own->args;
    smooth_begin_launch(smooth_role_for(&nest), launch);
    launch->kernel = kernel->base;
    FFT_APPEND(launch->texts[0], "%d points, 1 at a time, radices %d 16 16%s", kernel->length,
               shape.rows, (const char *[]){"", " 2", " 4"}[shape.tail / 2]);
    args->threads = (uint32_t)kernel->base.code.threads;
    args->transforms = args->stage_count = 1;
    args->repeats = pass->share;
    args->tile_bytes = args->transform_bytes = args->spectrum_bytes = 4 * (uint32_t)kernel->length;
    args->stages[0] = (smooth_stage){.radix = (uint32_t)shape.rows, .sign = -1};
    TC_TRY(smooth_matrix_table(tables, (uint32_t)shape.rows, &args->stages[0].matrix));
    TC_TRY(reg_inner_table(shape, tables, &args->inner));

    // Each way, the inner stages take means but for one matrix's gain. The way back has the tail's
    // sum.
    const double inner = REG_SQUARE_POINTS * shape.tail / smooth_matrix_gain(INNER_RADIX);
    pass->scaling.constant *= inner;
    if (kernel->role == REG_SPECTROMETER) {
        pass->action = FFT_FORWARD;
        pass->views[FFT_INPUT].conjugates_in_inverse = true;
        TC_TRY(plan_spectrometer(&nest, tables, own));
    } else {
        pass->scaling.constant *= inner / smooth_matrix_gain((uint32_t)shape.rows);
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            plan_row(&nest, io, own);
        args->lead = FFT_PREFETCH_LEAD / args->tile_bytes;
    }
    return smooth_end_launch(&nest, launch);
}

const fft_family reg_family = {
    offer, cost, lower, sizeof(smooth_launch), smooth_run, .needs_tables = true};

#include "fft/kernels/registers/lower.h"

#include <stdlib.h>

#include "fft/kernels/registers/choice.h"
#include "fft/kernels/registers/inner_tables.h"
#include "fft/kernels/smooth/tile/chirp.h"
#include "fft/kernels/smooth/tile/matrix.h"

enum { INNER_RADIX = 16 };

// A line that filters goes by the one map of its view, whatever the nest has made of it.
static void plan_row(const smooth_nest *nest, fft_io io, smooth_launch *step) {
    const fft_view *view = &nest->pass->views[io];
    smooth_access *access = &step->args.access[io];
    *access = (smooth_access){
        .base = {.address = view->address}, .maps = {view->maps[0]}, .conjugation = 1};
    step->access[io].conjugates_in_inverse = view->conjugates_in_inverse;
    step->access[io].buffer = view->buffer;
    for (int i = 0; i < nest->loop_count; i++)
        step->args.loops[i].step[io] = nest->loops[i].step[io];
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        step->access[io].batch_steps[axis] = nest->batch[axis].step[io];
}

// Both ends read one table, in the order of time. It fills the whole quads that they work on.
static tc_status plan_line_chirp(const smooth_nest *nest, fft_tables *tables,
                                 smooth_arguments *args) {
    const reg_shape line = nest->pass->line->line;
    const int points = REG_SIGNAL_QUADS(line) * 4 * line.tail * REG_SQUARE_POINTS;
    void *words = NULL;
    TC_TRY(fft_tables_add(tables, 4 * (size_t)points, &args->chirps[FFT_INPUT].table, &words));
    smooth_chirp_source chirp = smooth_chirp_from(0, nest->pass->views[FFT_INPUT].period);
    for (int i = 0; i < points; i++)
        ((uint32_t *)words)[i] = smooth_take_chirp(&chirp);
    return TC_OK;
}

// The window may be ones, and the sums lie in the order of the lanes.
static tc_status plan_spectrometer_ends(const smooth_nest *nest, fft_tables *tables,
                                        smooth_launch *step) {
    const reg_shape line = nest->pass->line->line;
    const smooth_tile_shape shape = {
        1, {{4, {line.rows, INNER_RADIX, INNER_RADIX, line.tail}}}, SMOOTH_BATCH_ALIGNED, false, 1};
    const smooth_layout layout = smooth_lay_out(&shape, false);
    smooth_arguments *args = &step->args;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        TC_TRY(smooth_plan_access(nest, io, false, &layout, tables, args, &step->access[io]));
    step->action = FFT_FORWARD;
    step->access[FFT_INPUT].conjugates_in_inverse = true;
    const smooth_span *span = &nest->dimensions[0];
    uint16_t *places = (uint16_t *)(tables->bytes + args->access[FFT_OUTPUT].places);
    for (int64_t i = 0; i < span->length[FFT_OUTPUT]; i++)
        places[i] = (uint16_t)reg_lane_word(line, (uint32_t)(span->first[FFT_OUTPUT] + i));

    uint32_t *window = &args->access[FFT_INPUT].maps[0].window;
    if (*window)
        return TC_OK;
    void *ones = NULL;
    TC_TRY(fft_tables_add(tables, layout.words * sizeof(float), window, &ones));
    for (uint32_t i = 0; i < layout.words; i++)
        ((float *)ones)[i] = 1;
    return TC_OK;
}

tc_status reg_lower(const smooth_nest *nest, fft_tables *tables, smooth_launch *step) {
    const smooth_kernel *kernel = nest->pass->line;
    const reg_shape line = kernel->line;
    smooth_arguments *args = &step->args;
    step->code = kernel->code;
    step->code.shared_bytes = reg_shared_bytes(kernel);
    args->threads = (uint32_t)step->code.threads;
    args->transforms = 1;
    args->repeats = nest->pass->share;
    args->tile_bytes = args->transform_bytes = args->spectrum_bytes = 4 * (uint32_t)kernel->length;
    args->stage_count = 1;
    args->stages[0] = (smooth_stage){.radix = (uint32_t)line.rows, .sign = -1};
    TC_TRY(smooth_matrix_table(tables, (uint32_t)line.rows, &args->stages[0].matrix));
    TC_TRY(reg_inner_table(line, tables, &args->inner));

    // Each way, the core takes means but for one matrix's gain. The way back has the tail's sum.
    const double inner = REG_SQUARE_POINTS * line.tail / smooth_matrix_gain(INNER_RADIX);
    step->scaling.constant *= inner;
    if (kernel->role == SMOOTH_SPECTROMETER)
        return plan_spectrometer_ends(nest, tables, step);
    step->scaling.constant *= inner / smooth_matrix_gain((uint32_t)line.rows);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        plan_row(nest, io, step);
    args->lead = SMOOTH_LEAD_BYTES / (args->tile_bytes >> line.padded);
    return kernel->role == SMOOTH_BLUESTEIN ? plan_line_chirp(nest, tables, args) : TC_OK;
}

tc_status reg_plan_lane_spectrum(reg_shape line, const smooth_layout *layout, fft_tables *tables,
                                 smooth_arguments *args) {
    const uint32_t points = (uint32_t)(line.rows * line.tail * REG_SQUARE_POINTS);
    void *table = NULL;
    void *places = NULL;
    TC_TRY(fft_tables_add(tables, points * sizeof(uint16_t), &args->spectrum_places, &table));
    TC_TRY(fft_scratch(points * sizeof(uint16_t), &places));
    smooth_dimension_places(layout, 0, true, places);
    for (uint32_t frequency = 0; frequency < points; frequency++)
        ((uint16_t *)table)[reg_lane_word(line, frequency)] = ((uint16_t *)places)[frequency];
    free(places);
    args->spectrum_bytes = 4 * points;
    return TC_OK;
}

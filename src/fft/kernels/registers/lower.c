#include "fft/kernels/registers/lower.h"

#include <stdlib.h>

#include "fft/kernels/registers/choice.h"
#include "fft/kernels/registers/inner_tables.h"
#include "fft/kernels/smooth/tile/chirp.h"
#include "fft/kernels/smooth/tile/matrix.h"

enum { CORE_RADIX = 16 };

// A line that filters goes by the one map of its view, whatever the nest has made of it.
static void plan_stretch(const mix_nest *nest, fft_end which, mix_step *step) {
    const mix_view *view = &nest->task->views[which];
    mix_end *end = &step->pass.ends[which];
    *end = (mix_end){.base = {.address = view->address}, .maps = {view->maps[0]}, .conjugation = 1};
    step->ends[which].conjugates_in_inverse = view->conjugates_in_inverse;
    step->ends[which].buffer = view->buffer;
    for (int i = 0; i < nest->loop_count; i++)
        step->pass.loops[i].step[which] = nest->loops[i].step[which];
    for (int axis = 0; axis < MIX_BATCH_AXES; axis++)
        step->ends[which].batch_steps[axis] = nest->batch[axis].step[which];
}

// Both ends read one table, in the order of time. It fills the whole quads that they work on.
static tc_status plan_line_chirp(const mix_nest *nest, mix_tables *tables, mix_pass *pass) {
    const mix_line line = nest->task->line->line;
    const int points = MIX_SIGNAL_QUADS(line) * 4 * line.tail * MIX_SQUARE_POINTS;
    void *words = NULL;
    TC_TRY(mix_tables_add(tables, 4 * (size_t)points, &pass->chirps[FFT_INPUT].table, &words));
    mix_chirp_source chirp = mix_chirp_from(0, nest->task->views[FFT_INPUT].period);
    for (int i = 0; i < points; i++)
        ((uint32_t *)words)[i] = mix_take_chirp(&chirp);
    return TC_OK;
}

// The window may be ones, and the sums lie in the order of the lanes.
static tc_status plan_spectrometer_ends(const mix_nest *nest, mix_tables *tables, mix_step *step) {
    const mix_line line = nest->task->line->line;
    const mix_tile_shape shape = {
        1, {{4, {line.rows, CORE_RADIX, CORE_RADIX, line.tail}}}, MIX_SIDE_ALIGNED, false, 1};
    const mix_layout layout = mix_lay_out(&shape, false);
    mix_pass *pass = &step->pass;
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        TC_TRY(mix_plan_end(nest, end, false, &layout, tables, pass, &step->ends[end]));
    step->action = MIX_FORWARD;
    step->ends[FFT_INPUT].conjugates_in_inverse = true;
    const mix_span *span = &nest->dimensions[0];
    uint16_t *places = (uint16_t *)(tables->bytes + pass->ends[FFT_OUTPUT].places);
    for (int64_t i = 0; i < span->length[FFT_OUTPUT]; i++)
        places[i] = (uint16_t)mix_lane_word(line, (uint32_t)(span->first[FFT_OUTPUT] + i));

    uint32_t *window = &pass->ends[FFT_INPUT].maps[0].window;
    if (*window)
        return TC_OK;
    void *ones = NULL;
    TC_TRY(mix_tables_add(tables, layout.words * sizeof(float), window, &ones));
    for (uint32_t i = 0; i < layout.words; i++)
        ((float *)ones)[i] = 1;
    return TC_OK;
}

tc_status mix_plan_line(const mix_nest *nest, mix_tables *tables, mix_step *step) {
    const mix_kernel *kernel = nest->task->line;
    const mix_line line = kernel->line;
    mix_pass *pass = &step->pass;
    step->code = kernel->code;
    step->code.shared_bytes = mix_line_shared_bytes(kernel);
    pass->threads = (uint32_t)step->code.threads;
    pass->sides = 1;
    pass->repeats = nest->task->share;
    pass->tile_bytes = pass->side_bytes = pass->spectrum_bytes = 4 * (uint32_t)kernel->length;
    pass->stage_count = 1;
    pass->stages[0] = (mix_stage){.radix = (uint32_t)line.rows, .sign = -1};
    TC_TRY(mix_matrix_table(tables, (uint32_t)line.rows, &pass->stages[0].matrix));
    TC_TRY(mix_core_table(line, tables, &pass->core));

    // Each way, the core takes means but for one matrix's gain. The way back has the tail's sum.
    const double core = MIX_SQUARE_POINTS * line.tail / mix_matrix_gain(CORE_RADIX);
    step->scaling.constant *= core;
    if (kernel->role == MIX_SPECTROMETER)
        return plan_spectrometer_ends(nest, tables, step);
    step->scaling.constant *= core / mix_matrix_gain((uint32_t)line.rows);
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        plan_stretch(nest, end, step);
    pass->lead = MIX_LEAD_BYTES / (pass->tile_bytes >> line.padded);
    return kernel->role == MIX_BLUESTEIN ? plan_line_chirp(nest, tables, pass) : TC_OK;
}

tc_status mix_plan_lane_spectrum(mix_line line, const mix_layout *layout, mix_tables *tables,
                                 mix_pass *pass) {
    const uint32_t points = (uint32_t)(line.rows * line.tail * MIX_SQUARE_POINTS);
    void *table = NULL;
    void *places = NULL;
    TC_TRY(mix_tables_add(tables, points * sizeof(uint16_t), &pass->spectrum_places, &table));
    TC_TRY(mix_scratch(points * sizeof(uint16_t), &places));
    mix_dimension_places(layout, 0, true, places);
    for (uint32_t frequency = 0; frequency < points; frequency++)
        ((uint16_t *)table)[mix_lane_word(line, frequency)] = ((uint16_t *)places)[frequency];
    free(places);
    pass->spectrum_bytes = 4 * points;
    return TC_OK;
}

#include "fft/kernels/mixed/range.h"

#include <math.h>

#include "fft/kernels/mixed/points.h"

// An integer's format bounds it, but at that scale the mean of one quiet sample could be subnormal.
bool mixed_needs_amax(const fft_view *in, int64_t points) {
    const int64_t longest = FFT_FORMAT_BYTES(in->format) == 1 ? FFT_MOST_BYTE_POINTS : 1 << 11;
    return !FFT_FORMAT_IS_INTEGER(in->format) || points > longest || fft_view_has_window(in);
}

// Between the passes of a transform, the data keeps the exponent that the first gave it.
static bool is_outside(const mixed_nest *nest, fft_io io) {
    return nest->pass->scaling.dynamic && nest->pass->views[io].buffer != FFT_WORK;
}

mixed_amax_source mixed_amax_source_of(const mixed_nest *nest) {
    const fft_pass *pass = nest->pass;
    return pass->amax ? MIXED_AMAX_GIVEN
           : is_outside(nest, FFT_INPUT) && is_outside(nest, FFT_OUTPUT) &&
                   mixed_needs_amax(pass->views, fft_tile_points(pass))
               ? MIXED_AMAX_OF_TILE
               : MIXED_AMAX_KNOWN;
}

// Otherwise a sweep takes the exponent back, or the store of FP32.
static bool scales_last_stage(const mixed_nest *nest) {
    bool scales = is_outside(nest, FFT_OUTPUT) && nest->pass->views[FFT_OUTPUT].format == FFT_FP16;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        scales &= !mixed_has_weights(nest, FFT_OUTPUT, axis);
    return scales;
}

bool mixed_sweeps(const mixed_nest *nest, fft_io io) {
    const fft_view *view = &nest->pass->views[io];
    return is_outside(nest, io) && (io == FFT_INPUT ? mixed_amax_source_of(nest) != MIXED_AMAX_KNOWN
                                                    : (view->format != FFT_FP32 || view->power) &&
                                                          !scales_last_stage(nest));
}

// What is cropped must not raise the flag, so it has the weight 0.
bool mixed_has_weights(const mixed_nest *nest, fft_io io, int axis) {
    const fft_view *view = &nest->pass->views[io];
    return view->maps[axis].window ||
           (view->flags_overflow && view->maps[axis].count < view->maps[axis].length);
}

// Only a sweep applies weights, and FP32 is not checked for overflow. A place of a half spectrum
// stands for two points, whose weights differ. The table of an axis' two factors must not be far
// longer than the axis.
bool mixed_takes_weights(const mixed_nest *nest) {
    bool takes = mixed_sweeps(nest, FFT_OUTPUT) || scales_last_stage(nest) ||
                 !nest->pass->views[FFT_OUTPUT].flags_overflow;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        for (int axis = 0; axis < FFT_MAX_RANK; axis++)
            takes &= !mixed_has_weights(nest, io, axis) ||
                     (mixed_sweeps(nest, io) && !mixed_mirrors(nest, io));
        const mixed_span *ranged = &nest->loops[nest->ranged[io] > 0 ? nest->ranged[io] : 0];
        const mixed_span *rest = mixed_dimension_on(nest, ranged->axis);
        takes &= nest->ranged[io] < 0 || !rest || !mixed_has_weights(nest, io, ranged->axis) ||
                 fft_tile_points(nest->pass) * ranged->axis_inner <= 4 * rest->length;
    }
    return takes;
}

mixed_level mixed_level_of(const mixed_nest *nest) {
    bool is_lean = nest->twiddled < 0 && !nest->pass->halved_length;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        if (is_outside(nest, io) || nest->mapped[io][0] || nest->mapped[io][1] ||
            nest->mapped[io][2] || (mixed_mirrors(nest, io) && mixed_is_in_parts(nest, io)))
            return MIXED_MAPPED;
        is_lean &= !mixed_is_in_parts(nest, io);
    }
    return is_lean ? MIXED_LEAN : MIXED_GENERAL;
}

// ---- Weights

static float weight_at(const mixed_points *all, const fft_tables *tables, mixed_position point) {
    const mixed_nest *nest = all->nest;
    float weight = 1;
    for (int i = 0; i < nest->dimension_count; i++) {
        const fft_map *map = &nest->pass->views[all->io].maps[nest->dimensions[i].axis];
        const int64_t index = mixed_index_at(all, i, point.at[i], point.ranged);
        weight *= index < 0     ? 0
                  : map->window ? ((const float *)(tables->bytes + map->window))[index]
                                : 1;
    }
    return weight;
}

// Of one transform. On a real side, a word has two.
static void fill_weights(const mixed_points *all, const fft_tables *tables, int64_t ranged,
                         float *weights) {
    mixed_position point = {ranged, {0}};
    do {
        mixed_position word = point;
        const bool is_second = all->real >= 0 && point.at[all->real] >= all->words;
        if (is_second)
            word.at[all->real] -= all->words;
        const uint32_t place = mixed_place_of(all, word);
        weights[all->real >= 0 ? place / 2 + is_second : place / 4] = weight_at(all, tables, point);
    } while (mixed_next_position(all, &point));
}

// Rows share one transform's weights, unless those change along the batch.
static tc_status plan_weights(const mixed_points *all, fft_tables *tables, mixed_side *side) {
    const mixed_nest *nest = all->nest;
    const smooth_layout *layout = all->layout;
    const mixed_span *ranged = &nest->loops[side->ranged_loop > 0 ? side->ranged_loop : 0];
    const bool changes = side->ranged_loop >= 0 && mixed_dimension_on(nest, ranged->axis) &&
                         mixed_has_weights(nest, all->io, ranged->axis);
    const bool along_batch = changes && side->ranged_loop == 0;
    const int64_t transforms =
        along_batch || layout->shape.order == SMOOTH_BATCH_FASTEST ? layout->shape.transforms : 1;
    const size_t period = transforms > 1 ? layout->words : layout->transform_stride;
    const size_t each = side->is_real ? 2 : 1;
    const int64_t blocks = !changes ? 1 : (ranged->length - 1) / (along_batch ? transforms : 1) + 1;
    side->shares_weights = transforms == 1 && layout->shape.order != SMOOTH_BATCH_FASTEST;
    side->weight_step = changes ? (uint32_t)(period * each * sizeof(float)) : 0;
    void *memory = NULL;
    const size_t bytes = (size_t)blocks * period * each * sizeof(float);
    TC_TRY(fft_tables_add(tables, bytes, &side->weights, &memory));
    memset(memory, 0, bytes);
    for (int64_t block = 0; block < blocks; block++) {
        for (int64_t transform = 0; transform < transforms; transform++) {
            const int64_t at = along_batch ? block * transforms + transform : block;
            const size_t first =
                (size_t)block * period + (size_t)transform * layout->transform_stride;
            if (at < ranged->length)
                fill_weights(all, tables, at / ranged->axis_inner, (float *)memory + first * each);
        }
    }
    return TC_OK;
}

// ---- Options

// Each loads as (x - offset) 2^e, with the e that its format's bound would have as an amax.
static void plan_integers(const fft_view *in, mixed_options *options) {
    const bool is_signed = in->format != FFT_UINT8;
    options->sign_bits = !is_signed ? 0 : in->format == FFT_INT8 ? 0x80808080U : 0x80008000U;
    options->unit = ldexpf(1, options->loaded_exponent);
    options->bias = ((float)FFT_FORMAT_LEAST(in->format) - in->offset) * options->unit;
}

static void plan_items(const smooth_layout *layout, mixed_options *options) {
    options->is_columns = layout->shape.order == SMOOTH_BATCH_FASTEST;
    const uint32_t words = options->is_columns ? layout->digits[layout->digit_count - 1].stride
                                               : layout->transform_stride;
    const uint32_t line = (words + 3) / 4;
    const uint32_t segments = (line - 1) / (MIXED_SWEEP_VECTORS * MIXED_SWEEP_LANES) + 1;
    const uint32_t lanes = line < MIXED_SWEEP_LANES ? line : MIXED_SWEEP_LANES;
    options->line = smooth_divider_of(line);
    options->items = smooth_divider_of(options->is_columns ? line : segments * lanes);
    options->item_count =
        options->items.divisor * (options->is_columns
                                      ? (layout->words / words - 1) / MIXED_SWEEP_VECTORS + 1
                                      : layout->shape.transforms);
}

static void plan_loop_maps(const mixed_nest *nest, fft_io io, mixed_arguments *args) {
    mixed_options *options = &args->options;
    for (int i = 0, count = 0; i < nest->loop_count; i++) {
        const mixed_span *loop = &nest->loops[i];
        // A halved loop's images have other coordinates, and it has no weights.
        if (!mixed_is_mapped(nest, io, loop) || mixed_dimension_on(nest, loop->axis) ||
            loop->mirror == MIXED_HALVED)
            continue;
        const fft_map *map = &nest->pass->views[io].maps[loop->axis];
        options->maps[count++] =
            (mixed_map){(uint32_t)map->shift, (uint32_t)map->length, (uint32_t)map->start,
                        (uint32_t)map->count, map->window};
        options->mapped_side = io;
        args->loops[i].map = (uint16_t)count;
    }
}

static tc_status plan_side(const mixed_nest *nest, const smooth_layout *layout, fft_io io,
                           fft_tables *tables, mixed_arguments *args) {
    mixed_side *side = &args->sides[io];
    side->sweeps = mixed_sweeps(nest, io);
    plan_loop_maps(nest, io, args);
    bool has_weights = false;
    for (int i = 0; i < nest->dimension_count; i++)
        has_weights |= mixed_has_weights(nest, io, nest->dimensions[i].axis);
    if (!has_weights)
        return TC_OK;
    mixed_points all;
    TC_TRY(mixed_open_points(nest, layout, io, &all));
    const tc_status status = plan_weights(&all, tables, side);
    mixed_close_points(&all);
    return status;
}

tc_status mixed_plan_options(const mixed_nest *nest, const smooth_layout *layout,
                             fft_tables *tables, mixed_arguments *args) {
    enum { MOST_DEFERRED = 16, FP16_LIFT = 120, ANY_LIFT = 252 };
    const fft_view *in = &nest->pass->views[FFT_INPUT];
    const fft_view *out = &nest->pass->views[FFT_OUTPUT];
    const fft_scaling *scaling = &nest->pass->scaling;
    mixed_options *options = &args->options;
    options->source = mixed_amax_source_of(nest);
    options->loaded_exponent = scaling->loaded_exponent;
    options->most_exponent = scaling->is_wide ? ANY_LIFT : scaling->loaded_exponent + FP16_LIFT;
    if (FFT_FORMAT_IS_INTEGER(in->format))
        plan_integers(in, options);
    // FP16 with an amax of a quarter or more keeps its digits through the stages as it is.
    if (options->source == MIXED_AMAX_OF_TILE && !scaling->is_wide && !fft_view_has_window(in))
        options->most_deferred = MOST_DEFERRED;
    options->scales_last_stage = scales_last_stage(nest);
    options->tile_bytes = 4 * layout->words;
    options->clears =
        out->flags_overflow || (options->source == MIXED_AMAX_OF_TILE && layout->has_gaps);
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        options->clears |=
            nest->mapped[FFT_INPUT][axis] && in->maps[axis].count < in->maps[axis].length;
    plan_items(layout, options);
    options->batch_inner = fft_divider_of((uint32_t)nest->loops->axis_inner);
    TC_TRY(plan_side(nest, layout, FFT_INPUT, tables, args));
    return plan_side(nest, layout, FFT_OUTPUT, tables, args);
}

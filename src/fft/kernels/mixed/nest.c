#include "fft/kernels/mixed/nest.h"

#include "fft/kernels/mixed/range.h"
#include "fft/kernels/region.h"

// ---- What it takes

// Every frame must lie inside its signal. A window must be known when planning, and its axis have
// an index.
static bool takes_map(const fft_view *view, int axis) {
    const fft_map *map = &view->maps[axis];
    const int64_t last = map->origin + view->hop * (view->frames - 1) + map->count;
    return view->buffer != FFT_WORK && !view->x[axis] && !map->real_length &&
           map->window != FFT_WINDOW_OF_CALL && (!map->window || map->length > 1) &&
           map->origin >= 0 && last <= map->extent;
}

// Finds the side's first value, and the axes on which strides do not say the rest.
static bool resolve_side(mixed_nest *nest, fft_io io) {
    const fft_pass *pass = nest->pass;
    const fft_view *view = &pass->views[io];
    const fft_region region = fft_region_of(pass, io, false);
    const bool is_halved = pass->halved_length && io == nest->frequencies;
    const bool is_plain = !is_halved && !region.is_narrowed && !region.mapped[0] &&
                          !region.mapped[1] && !region.mapped[2];
    bool takes = !view->conjugates && !view->conjugates_in_inverse && !view->varies;
    nest->address[io] = is_plain ? region.address : view->address;
    for (int axis = 0; axis < fft_view_rank(view) && !is_plain; axis++) {
        const fft_map *map = &view->maps[axis];
        nest->mapped[io][axis] =
            map->shift || map->start || map->window || map->count < map->length;
        nest->address[io] += map->origin * map->stride;
        takes &=
            takes_map(view, axis) && (is_halved || fft_pass_reach(pass, io, axis) <= map->length);
        // A point of a half spectrum's edge needs its image.
        takes &= io == FFT_OUTPUT || !mixed_mirrors(nest, io) || axis == fft_view_rank(view) - 1 ||
                 map->count == map->length;
    }
    // The mean of the two would be rounded to BF16, unless they are the same point.
    return takes && (io == FFT_OUTPUT || !mixed_mirrors(nest, io) || view->format != FFT_BF16 ||
                     fft_view_rank(view) == 1);
}

// The mirror image of a loop must be one too: that of a whole axis, or the halved factor's, whose
// axis may have one more factor, in the tile. Likewise a mapped axis has one loop at most.
static bool has_simple_loops(const mixed_nest *nest) {
    const fft_pass *pass = nest->pass;
    bool simple = true;
    for (const mixed_span *loop = nest->loops; loop < nest->loops + nest->loop_count; loop++) {
        const mixed_span *rest = mixed_dimension_on(nest, loop->axis);
        if (loop->mirror == MIXED_HALVED)
            simple &=
                loop->length == pass->halved_length / 2 + 1 &&
                pass->halved_length * (rest ? rest->length : 1) == pass->real_lengths[loop->axis];
        simple &= loop->mirror != MIXED_NEGATED || loop->length == pass->real_lengths[loop->axis];
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            simple &= !mixed_is_mapped(nest, io, loop) || loop->unit[io] == 1;
    }
    return simple;
}

// ---- Spans

// A real step by rows is a real stage here, so its pairs are values again.
static mixed_span span_of(const mixed_nest *nest, const fft_index *index) {
    const fft_pass *pass = nest->pass;
    mixed_span span = {.axis = index->axis,
                       .length = index->length[nest->times],
                       .kept = index->length[nest->frequencies],
                       .unit = {index->step[FFT_INPUT], index->step[FFT_OUTPUT]},
                       .v = index->v[nest->frequencies],
                       .inner = 1,
                       .axis_inner = 1};
    if (pass->real_step && pass->real_lengths[index->axis]) {
        span.length = pass->real_lengths[index->axis];
        span.unit[nest->times] = 1;
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        span.step[io] = span.unit[io] * pass->views[io].maps[index->axis].stride;
    if (pass->halved_length && span.length == pass->real_lengths[span.axis] &&
        span.axis == fft_view_rank(pass->views) - 1)
        span.kept = span.length / 2 + 1;
    return span;
}

static void add_spans(mixed_nest *nest, bool in_relay) {
    const fft_pass *pass = nest->pass;
    for (int i = 0; i < pass->index_count; i++) {
        mixed_span span = span_of(nest, &pass->indices[i]);
        if (pass->indices[i].u[nest->frequencies])
            nest->twiddled = i;
        if (pass->halved_length)
            span.mirror = i == pass->halved_loop ? MIXED_HALVED : MIXED_NEGATED;
        if (i < pass->dimension_count)
            nest->dimensions[nest->dimension_count++] = span;
        else
            nest->loops[nest->loop_count++] = span;
    }
    for (int axis = FFT_BATCH_AXES - 1; axis >= 0 && !in_relay; axis--) {
        mixed_span span = {FFT_MAX_RANK + axis, pass->batch[axis], pass->batch[axis], .inner = 1,
                           .axis_inner = 1};
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            span.step[io] = mixed_batch_step(&pass->views[io], axis);
        if (span.length > 1)
            nest->loops[nest->loop_count++] = span;
    }
    for (int i = 0; i < nest->loop_count; i++)
        nest->transforms *= nest->loops[i].length;
}

bool mixed_nest_of(const fft_pass *pass, bool in_relay, mixed_nest *nest) {
    const fft_view *in = &pass->views[FFT_INPUT];
    const fft_view *out = &pass->views[FFT_OUTPUT];
    if (pass->action != FFT_TRANSFORM || pass->share || in->format == FFT_FP32 ||
        (pass->real_step && (pass->dimension_count > 1 || pass->scaling.dynamic)))
        return false;
    const bool has_real_output = out->packing != FFT_COMPLEX && !out->power;
    const bool goes_back =
        has_real_output || in->period || (pass->halved_length && in->buffer != FFT_WORK);
    *nest = (mixed_nest){.pass = pass,
                         .times = goes_back ? FFT_OUTPUT : FFT_INPUT,
                         .frequencies = goes_back ? FFT_INPUT : FFT_OUTPUT,
                         .is_real = goes_back ? has_real_output : in->packing != FFT_COMPLEX,
                         .is_relayed = in_relay,
                         .twiddled = -1,
                         .transforms = 1};
    const fft_view *spectrum = &pass->views[nest->frequencies];
    if (!resolve_side(nest, FFT_INPUT) || !resolve_side(nest, FFT_OUTPUT) ||
        (spectrum->period && mixed_is_in_parts(nest, nest->frequencies)))
        return false;
    add_spans(nest, in_relay);
    return (nest->twiddled < 0 || nest->dimensions[nest->twiddled].kept <= MIXED_U_COUNT) &&
           has_simple_loops(nest) && mixed_choose_batch(nest) && mixed_takes_weights(nest);
}

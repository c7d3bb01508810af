#include "fft/kernels/plain/nest.h"

#include "fft/kernels/region.h"
#include "fft/kernels/smooth/fit.h"

// ---- What it takes

static bool takes_view(const fft_view *view) {
    return view->format == FFT_FP16 && !view->conjugates && !view->conjugates_in_inverse &&
           !view->flags_overflow && !view->varies;
}

// Finds the side's first value. False unless strides say the rest.
static bool resolve_side(plain_nest *nest, fft_io io) {
    const fft_pass *pass = nest->pass;
    nest->address[io] = pass->views[io].address;
    if (pass->halved_length && io == nest->frequencies)
        return fft_view_is_plain(&pass->views[io]);
    const fft_region region = fft_region_of(pass, io, false);
    nest->address[io] = region.address;
    return !region.is_narrowed && !region.mapped[0] && !region.mapped[1] && !region.mapped[2];
}

// The mirror image of a loop must be one too: that of a whole axis, or the halved factor's, whose
// axis may have one more factor, in the tile.
static bool has_simple_images(const plain_nest *nest) {
    const fft_pass *pass = nest->pass;
    bool simple = true;
    for (const plain_span *loop = nest->loops; loop < nest->loops + nest->loop_count; loop++) {
        int64_t length = loop->mirror == PLAIN_HALVED ? pass->halved_length : loop->length;
        for (int i = 0; i < nest->dimension_count && loop->mirror == PLAIN_HALVED; i++)
            length *= nest->dimensions[i].axis == loop->axis ? nest->dimensions[i].length : 1;
        simple &= loop->mirror == PLAIN_ALIKE || length == pass->real_lengths[loop->axis];
        simple &= loop->mirror != PLAIN_HALVED || loop->length == pass->halved_length / 2 + 1;
    }
    return simple;
}

// ---- Spans

// A real step by rows is a real stage here, so its pairs are values again.
static plain_span span_of(const plain_nest *nest, const fft_index *index) {
    const fft_pass *pass = nest->pass;
    plain_span span = {.axis = index->axis,
                       .length = index->length[nest->times],
                       .kept = index->length[nest->frequencies],
                       .v = index->v[nest->frequencies],
                       .inner = 1};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        span.step[io] = index->step[io] * pass->views[io].maps[index->axis].stride;
    if (pass->real_step && pass->real_lengths[index->axis]) {
        span.length = pass->real_lengths[index->axis];
        span.step[nest->times] /= 2;
    }
    if (pass->halved_length && span.length == pass->real_lengths[span.axis] &&
        span.axis == fft_view_rank(pass->views) - 1)
        span.kept = span.length / 2 + 1;
    return span;
}

static void add_spans(plain_nest *nest, bool in_relay) {
    const fft_pass *pass = nest->pass;
    for (int i = 0; i < pass->index_count; i++) {
        plain_span span = span_of(nest, &pass->indices[i]);
        if (pass->indices[i].u[nest->frequencies])
            nest->twiddled = i;
        if (pass->halved_length)
            span.mirror = i == pass->halved_loop ? PLAIN_HALVED : PLAIN_NEGATED;
        if (i < pass->dimension_count)
            nest->dimensions[nest->dimension_count++] = span;
        else
            nest->loops[nest->loop_count++] = span;
    }
    for (int axis = FFT_BATCH_AXES - 1; axis >= 0 && !in_relay; axis--) {
        plain_span span = {FFT_MAX_RANK + axis, pass->batch[axis], pass->batch[axis], .inner = 1};
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            span.step[io] = plain_batch_step(&pass->views[io], axis);
        if (span.length > 1)
            nest->loops[nest->loop_count++] = span;
    }
    for (int i = 0; i < nest->loop_count; i++)
        nest->transforms *= nest->loops[i].length;
}

// ---- The batch

// Joins a loop that goes on from this one on both sides, and in the twiddle.
static bool join(plain_span *fast, const plain_span *slow) {
    bool joins = !plain_is_batch(fast) && !plain_is_batch(slow) && !fast->mirror &&
                 (fast->v ? slow->v == fast->length / fast->inner : slow->v <= 1);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        joins &= slow->step[io] == fft_saturated_product(fast->step[io], fast->length);
    if (!joins)
        return false;
    if (!fast->v && slow->v) {
        fast->v = 1;
        fast->inner = fast->length;
    }
    fast->kept = fast->length *= slow->length;
    return true;
}

// The bytes that lie together in a transform, or along the batch too.
static int64_t run_of(const plain_nest *nest, fft_io io, int64_t unit, bool with_batch) {
    int64_t run = unit;
    for (int round = 0; round <= nest->dimension_count; round++) {
        for (int i = 0; i < nest->dimension_count + with_batch; i++) {
            const plain_span *span = i < nest->dimension_count ? &nest->dimensions[i] : nest->loops;
            if (span->step[io] == run)
                run = fft_saturated_product(run, io == nest->times ? span->length : span->kept);
        }
    }
    return run;
}

// Makes that loop the batch. Returns the worth of doing so: long runs first, and then full tiles.
static int64_t lie_along(plain_nest *nest, int loop) {
    enum { AMPLE_TRANSFORMS = 64 };
    plain_span *loops = nest->loops;
    const plain_span batch = loops[loop];
    memmove(&loops[1], &loops[0], (size_t)loop * sizeof batch);
    loops[0] = batch;
    for (int i = 1; i < nest->loop_count; i++) {
        if (join(loops, &loops[i])) {
            memmove(&loops[i], &loops[i + 1], (size_t)(--nest->loop_count - i) * sizeof batch);
            i = 0;
        }
    }
    int64_t bytes = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const int64_t element = plain_is_in_parts(nest, io) ? FFT_HALF_BYTES : FFT_POINT_BYTES;
        int64_t unit = loops->length > 1 && loops->step[io] ? loops->step[io] : INT64_MAX;
        for (const plain_span *span = nest->dimensions;
             span < nest->dimensions + nest->dimension_count; span++)
            unit = span->length > 1 && span->step[io] ? fft_least(unit, span->step[io]) : unit;
        nest->is_scattered[io] = unit > element && unit < INT64_MAX;
        unit = unit < SMOOTH_RUN_BYTES ? unit : element;
        nest->run[io] = run_of(nest, io, unit, false);
        const int64_t run = run_of(nest, io, unit, true);
        nest->batch_goes_on[io] = run > nest->run[io];
        bytes += fft_least(run, SMOOTH_RUN_BYTES) * element / unit;
    }
    return bytes * (AMPLE_TRANSFORMS + 1) + fft_least(loops->length, AMPLE_TRANSFORMS);
}

// Tiles that follow each other should lie near each other, so the loops go fastest first.
static void sort_loops(plain_nest *nest) {
    for (int i = 1; i < nest->loop_count; i++) {
        for (plain_span *at = &nest->loops[i];
             at > nest->loops && at->step[FFT_INPUT] < at[-1].step[FFT_INPUT]; at--) {
            const plain_span slower = at[-1];
            at[-1] = *at;
            *at = slower;
        }
    }
}

static bool choose_batch(plain_nest *nest) {
    if (!nest->loop_count)
        nest->loops[nest->loop_count++] = (plain_span){.length = 1, .kept = 1, .inner = 1};
    sort_loops(nest);
    const plain_nest given = *nest;
    int64_t best = -1;
    for (int i = 0; i < given.loop_count; i++) {
        if (given.loops[i].v > 1 || given.loops[i].mirror == PLAIN_NEGATED)
            continue;
        plain_nest tried = given;
        const int64_t worth = lie_along(&tried, i);
        if (worth > best) {
            best = worth;
            *nest = tried;
        }
    }
    return best >= 0 && nest->loop_count <= PLAIN_MAX_LOOPS;
}

bool plain_nest_of(const fft_pass *pass, bool in_relay, plain_nest *nest) {
    const fft_view *in = &pass->views[FFT_INPUT];
    const fft_view *out = &pass->views[FFT_OUTPUT];
    if (pass->action != FFT_TRANSFORM || pass->scaling.dynamic || !takes_view(in) ||
        !takes_view(out) || (pass->real_step && pass->dimension_count > 1))
        return false;
    const bool goes_back =
        out->packing != FFT_COMPLEX || in->period || (pass->halved_length && in->buffer != FFT_WORK);
    *nest = (plain_nest){.pass = pass,
                         .times = goes_back ? FFT_OUTPUT : FFT_INPUT,
                         .frequencies = goes_back ? FFT_INPUT : FFT_OUTPUT,
                         .twiddled = -1,
                         .transforms = 1};
    const fft_view *spectrum = &pass->views[nest->frequencies];
    nest->is_real = pass->views[nest->times].packing != FFT_COMPLEX;
    if (!resolve_side(nest, FFT_INPUT) || !resolve_side(nest, FFT_OUTPUT) ||
        spectrum->packing != FFT_COMPLEX ||
        (plain_is_in_parts(nest, nest->frequencies) &&
         (nest->is_real || pass->halved_length || spectrum->period)))
        return false;
    add_spans(nest, in_relay);
    return (nest->twiddled < 0 || nest->dimensions[nest->twiddled].kept <= PLAIN_U_COUNT) &&
           has_simple_images(nest) && choose_batch(nest);
}

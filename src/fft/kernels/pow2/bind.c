// Turns a pass's indices into a generated kernel's loops and strides, which count halves.
#include "fft/kernels/cost.h"
#include "fft/kernels/pow2/kernel.h"

// In copies: the arithmetic of a whole tile, and the general paths that a wrapped batch needs.
static const double tile_cost = 0.5;
static const double wrapping_cost = 0.8;

// An index that the pass does not transform.
typedef struct {
    int64_t length;
    int64_t stride[POW2_STRIDES];
    uint32_t phase;
} span;

typedef struct {
    int count;
    span at[FFT_MAX_INDICES + FFT_BATCH_AXES]; // the tile's batch first
    bool wraps;                                // that goes on along the second
} nest;

// A pass that pre-processes as it loads finds each point by its index in the dense transform.
static span span_of(const fft_pass *pass, const pow2_arguments *args, const fft_index *index) {
    const fft_view *views = pass->views;
    span own = {.length = index->length[FFT_INPUT]};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        own.stride[io] = index->step[io] * views[io].maps[index->axis].stride / FFT_HALF_BYTES;
    if (args->path[FFT_INPUT] == POW2_BY_PREPROCESSING) {
        own.stride[FFT_INPUT] = 0;
        own.stride[POW2_INDEX] = index->step[FFT_INPUT];
        for (int faster = FFT_MAX_RANK - 1, i = 0; faster > index->axis; faster--)
            own.stride[POW2_INDEX] <<= pass->real_lengths[faster] ? args->spectrum.bits[i++] : 0;
    }
    if (views[FFT_OUTPUT].period)
        own.phase = (uint32_t)(((int64_t)index->v[FFT_OUTPUT] << 32) / views[FFT_OUTPUT].period);
    return own;
}

static void add_span(nest *axes, span next) {
    span *last = &axes->at[axes->count ? axes->count - 1 : 0];
    bool joins = axes->count && next.phase == last->phase * (uint32_t)last->length;
    for (int which = 0; which < POW2_STRIDES; which++)
        joins &= (uint64_t)next.stride[which] == (uint64_t)last->stride[which] * last->length;
    if (joins)
        last->length *= next.length;
    else
        axes->at[axes->count++] = next;
}

// The fastest of the loops that are not `taken`, in the order of the index on that side; or NULL.
static const fft_index *fastest_loop(const fft_pass *pass, fft_io io, unsigned taken) {
    const fft_index *best = NULL;
    for (int i = pass->dimension_count; i < pass->index_count; i++) {
        const fft_index *loop = &pass->indices[i];
        if (!(taken >> i & 1) &&
            (!best || loop->axis > best->axis || loop->step[io] < best->step[io]))
            best = loop;
    }
    return best;
}

// A step that is never taken must not spoil the alignment.
static span batch_span(const fft_pass *pass, const int64_t *chunk, int axis) {
    span own = {.length = chunk[axis]};
    for (fft_io io = FFT_INPUT; io < FFT_IO && pass->batch[axis] > 1; io++)
        own.stride[io] = pass->views[io].batch[axis] / FFT_HALF_BYTES;
    return own;
}

static int longest_batch_axis(const fft_pass *pass) {
    int longest = 0;
    for (int i = 1; i < FFT_BATCH_AXES; i++)
        longest = pass->batch[i] > 1 && pass->batch[i] >= pass->batch[longest] ? i : longest;
    return longest;
}

// The tile's batch is that axis of the chunk, or if that is -1, the fastest loop.
static nest nest_of(const fft_pass *pass, const pow2_arguments *args, const int64_t *chunk,
                    int first) {
    nest axes = {0};
    if (first >= 0)
        add_span(&axes, batch_span(pass, chunk, first));
    const fft_index *next = NULL;
    for (unsigned taken = 0;
         (next = fastest_loop(pass, axes.count ? FFT_OUTPUT : FFT_INPUT, taken));
         taken |= 1U << (next - pass->indices))
        add_span(&axes, span_of(pass, args, next));
    for (int i = FFT_BATCH_AXES - 1; i >= 0; i--)
        if (i != first && pass->batch[i] > 1)
            add_span(&axes, batch_span(pass, chunk, i));
    return axes;
}

// What a batch of that length adds to the pass's time, by leaving its last tile partly idle.
static double idle_cost(int64_t length, int bits) {
    return tile_cost * ((double)((((length - 1) >> bits) + 1) << bits) / (double)length - 1);
}

// A tile's transforms must share their twiddles' time, unless its batch is that time.
static double wrap_if_it_pays(nest *axes, int bits) {
    const double unwrapped = idle_cost(axes->at[0].length, bits);
    for (int i = 1; i < axes->count && unwrapped > wrapping_cost && !axes->at[0].phase; i++) {
        const span second = axes->at[i];
        const int64_t length = axes->at[0].length * second.length;
        const double wrapped = idle_cost(length, bits) + wrapping_cost;
        if (!second.phase && length < INT32_MAX - (1 << bits) && wrapped < unwrapped) {
            axes->at[i] = axes->at[1];
            axes->at[1] = second;
            axes->wraps = true;
            return wrapped;
        }
    }
    return unwrapped;
}

// A loop of one step gets no strides: they could overflow, and would spoil the alignment.
static void add_loop(span along, int step_bits, pow2_bound *bound) {
    const int64_t steps = ((along.length - 1) >> step_bits) + 1;
    pow2_loop *loop = &bound->args.loops[bound->args.loop_count++];
    loop->count = fft_divider_of((uint32_t)fft_least(steps, INT32_MAX));
    loop->phase = along.phase << step_bits;
    for (int which = 0; which < POW2_STRIDES && steps > 1; which++)
        loop->stride[which] = along.stride[which] << step_bits;
    bound->tiles *= steps;
    bound->args.tile_count = (uint32_t)bound->tiles;
}

static void set_loops(const nest *axes, int bits, pow2_bound *bound) {
    pow2_arguments *args = &bound->args;
    args->batch_phase = axes->at[0].phase;
    args->batch_length = axes->at[0].length * (axes->wraps ? axes->at[1].length : 1);
    add_loop(axes->wraps ? (span){.length = args->batch_length} : axes->at[0], bits, bound);
    for (int i = 1 + axes->wraps; i < axes->count; i++)
        add_loop(axes->at[i], 0, bound);
    if (axes->wraps)
        args->wrap = (pow2_wrap){.length = fft_divider_of((uint32_t)axes->at[0].length),
                                 .tile_step = 1U << bits};
    for (int which = 0; which < POW2_STRIDES; which++) {
        args->stride[which][POW2_BATCH] = axes->at[0].stride[which];
        args->wrap.stride[which] = axes->wraps ? axes->at[1].stride[which] : 0;
    }
}

// For vectors, the tile's two fastest bits must make up an aligned one, and all else must step
// over whole ones.
static pow2_path path_for(const pow2_shape *shape, const nest *axes, const pow2_arguments *args,
                          fft_io io) {
    enum { POINT = 2, VECTOR = POINT << POW2_VECTOR_BITS };
    int64_t steps = (int64_t)((uintptr_t)(io ? args->out : args->in) / FFT_HALF_BYTES % VECTOR);
    for (int i = shape->bits[POW2_BATCH] > 0; i < axes->count; i++)
        steps |= axes->at[i].stride[io];
    int64_t dense = POINT;
    pow2_path path = axes->wraps ? POW2_BY_POINTS : POW2_BY_VECTORS;
    for (int place = 0; place < POW2_DIMENSIONS; place++) {
        pow2_dimension dimension = pow2_dimension_at(shape->pattern, io, place);
        int64_t stride = args->stride[io][dimension];
        if (!shape->bits[dimension])
            continue;
        if (dense == POINT && stride != dense)
            path = POW2_BY_POINTS;
        else if (dense < VECTOR && stride != dense && path == POW2_BY_VECTORS)
            path = POW2_BY_WORDS;
        if (dense >= VECTOR || stride != dense)
            steps |= stride;
        dense <<= shape->bits[dimension];
    }
    if (args->imaginary[io] != 1 || steps % POINT)
        return POW2_BY_HALVES;
    return path == POW2_BY_VECTORS && steps % VECTOR ? POW2_BY_WORDS : path;
}

// Whether a tile's half spectra lie one after another, as they do in the default layout.
static bool is_packed(const int *bits, const pow2_arguments *args, fft_io io) {
    const int64_t *stride = args->stride[io];
    pow2_dimension along_k = bits[POW2_INNER] ? POW2_INNER : POW2_OUTER;
    int row_bits = bits[POW2_INNER] ? bits[POW2_OUTER] : 0;
    int64_t pitch = ((int64_t)2 << bits[along_k]) + 2;
    return !args->wrap.tile_step && stride[along_k] == 2 &&
           (!row_bits || stride[POW2_OUTER] == pitch) &&
           (!bits[POW2_BATCH] || stride[POW2_BATCH] == pitch << row_bits);
}

// The distance must cover the latency of memory, and large tiles need twice as much. More crowds
// L2. Very short R2C transforms are faster without. The last tile may be ragged, so no block asks
// for it.
static pow2_prefetch prefetch_for(const pow2_shape *shape, const pow2_arguments *args) {
    enum { LARGE_TILE_BYTES = 64 << 10, DISTANCE_BYTES = 2 << 20, SHORT_BITS = 5 };
    int64_t step = args->loops[0].stride[FFT_INPUT];
    int64_t bytes = step * FFT_HALF_BYTES;
    int64_t tile_bytes = (int64_t)FFT_POINT_BYTES << pow2_tile_bits(shape);
    bool follow_each_other = args->loop_count == 1 && args->path[FFT_INPUT] <= POW2_BY_WORDS &&
                             bytes >= tile_bytes && bytes <= tile_bytes + tile_bytes / 8;
    if (!follow_each_other ||
        (args->real_step == FFT_POSTPROCESS && pow2_transformed_bits(shape) <= SHORT_BITS))
        return (pow2_prefetch){0};
    uint32_t ahead = (uint32_t)((DISTANCE_BYTES << (tile_bytes >= LARGE_TILE_BYTES)) / bytes);
    return (pow2_prefetch){ahead * step, (uint32_t)bytes / 16 * 16,
                           args->tile_count > ahead ? args->tile_count - ahead - 1 : 0};
}

// A tile's mirror images are those of the tile as far from the transform's other end. If the two
// run together, only one of them waits for memory.
static uint32_t fold_for(const pow2_shape *shape, const pow2_arguments *args) {
    const uint32_t *bits = args->spectrum.bits;
    const uint32_t tiles = (1U << (bits[0] + bits[1] + bits[2])) >> pow2_tile_bits(shape);
    return tiles && args->tile_count % tiles == 0 ? tiles - 1 : 0;
}

// Of the axes that the real step mirrors, fastest first.
static void set_axis_strides(const fft_pass *pass, fft_io io, int64_t strides[FFT_MAX_RANK]) {
    for (int axis = FFT_MAX_RANK - 1, i = 0; axis >= 0; axis--) {
        const int64_t length = pass->real_lengths[axis];
        if (length) {
            strides[i] = i || length > 1 ? pass->views[io].maps[axis].stride / FFT_HALF_BYTES : 0;
            i++;
        }
    }
}

static pow2_bound lay_out(const fft_pass *pass, const pow2_shape *shape, const int64_t *chunk,
                          int first, pow2_bound bound) {
    pow2_arguments *args = &bound.args;
    nest axes = nest_of(pass, args, chunk, first);
    bound.copies =
        axes.count > POW2_MAX_LOOPS ? INFINITY : wrap_if_it_pays(&axes, shape->bits[POW2_BATCH]);
    if (isinf(bound.copies))
        return bound;
    set_loops(&axes, shape->bits[POW2_BATCH], &bound);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        if (args->path[io] >= POW2_BY_PREPROCESSING)
            continue;
        args->path[io] = path_for(shape, &axes, args, io);
        const int place = !shape->bits[pow2_dimension_at(shape->pattern, io, 0)];
        if (args->stride[io][pow2_dimension_at(shape->pattern, io, place)] > 2)
            bound.copies += FFT_SCATTERING_COST / 2;
        else if (shape->pattern == POW2_COLUMNS && args->path[io] != POW2_BY_VECTORS)
            bound.copies += FFT_MISALIGNMENT_COST / 2;
    }
    const bool postprocesses = args->real_step == FFT_POSTPROCESS;
    args->direct = args->path[FFT_OUTPUT] == POW2_BY_VECTORS && !postprocesses;
    if (args->real_step)
        args->packed[postprocesses] = is_packed(shape->bits, args, postprocesses);
    args->prefetch = prefetch_for(shape, args);
    if (args->path[FFT_INPUT] == POW2_BY_PREPROCESSING)
        args->fold = fold_for(shape, args);
    return bound;
}

// A tile takes its share of one transform's columns, or those of several transforms along the
// batch axis `first`.
static pow2_bound lay_out_column_pairs(const fft_pass *pass, const pow2_shape *shape,
                                       const int64_t *chunk, int first, pow2_bound bound) {
    pow2_arguments *args = &bound.args;
    const uint32_t *bits = args->spectrum.bits;
    const int columns = (int)(bits[0] + bits[1] + bits[2]) - pow2_transformed_bits(shape);
    const int batch_bits = shape->bits[POW2_BATCH];
    args->column_bits = (uint32_t)columns;
    args->path[FFT_INPUT] = POW2_BY_COLUMN_PAIRS;
    set_axis_strides(pass, FFT_INPUT, args->column_stride);
    if (columns >= batch_bits) {
        args->batch_length = 1LL << columns;
        add_loop((span){args->batch_length, .stride[POW2_INDEX] = 1}, batch_bits, &bound);
    } else {
        const span batch = batch_span(pass, chunk, first);
        args->batch_length = batch.length << columns;
        add_loop(batch, batch_bits - columns, &bound);
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            args->stride[io][POW2_BATCH] = batch.stride[io];
        bound.copies = idle_cost(args->batch_length, batch_bits);
    }
    for (int i = FFT_BATCH_AXES - 1; i >= 0; i--)
        if (pass->batch[i] > 1 && (i != first || columns >= batch_bits))
            add_loop(batch_span(pass, chunk, i), 0, &bound);
    return bound;
}

// Rows of DC alone are pre-processed as rows of length 2 with the same Nyquist. That drops what
// must be ignored, and doubles the rest.
static pow2_spectrum spectrum_of(const fft_pass *pass) {
    pow2_spectrum spectrum = {0};
    set_axis_strides(pass, pass->real_step == FFT_PREPROCESS ? FFT_INPUT : FFT_OUTPUT,
                     spectrum.stride);
    for (int axis = FFT_MAX_RANK - 1, i = 0, end = 0; axis >= 0; axis--) {
        const int64_t length = pass->real_lengths[axis];
        if (length) {
            const int bits = __builtin_ctzll(length) - (!i && length > 1);
            end += bits;
            spectrum.bits[i++] = (uint32_t)bits;
            spectrum.tops |= 1U << end >> 1;
        }
    }
    return spectrum;
}

// False if a volume's slices have gaps between them, since they must make one outer dimension.
static bool set_dimensions(const fft_pass *pass, const pow2_shape *shape, pow2_arguments *args) {
    const int first = shape->depth_bits > 0;
    for (int i = first; i < pass->dimension_count; i++) {
        const span own = span_of(pass, args, &pass->indices[i]);
        for (int which = 0; which < POW2_STRIDES && pass->sizes[i] > 1; which++)
            args->stride[which][i > first ? POW2_INNER : POW2_OUTER] = own.stride[which];
    }
    nest outer = {0};
    for (int i = first; i >= 0; i--)
        add_span(&outer, span_of(pass, args, &pass->indices[i]));
    return outer.count == 1;
}

pow2_bound pow2_bind(const fft_pass *pass, int number, const int64_t chunk[FFT_BATCH_AXES],
                     const void *in, void *out) {
    const pow2_kernel *kernel = pow2_kernel_of(pass->kernel);
    const pow2_shape *shape = &kernel->passes[number].shape;
    const bool bf16 = pass->views[FFT_INPUT].format == FFT_BF16;
    const bool preprocesses = pass->real_step == FFT_PREPROCESS;
    pow2_bound bound = {.args = {.in = in,
                                 .out = out,
                                 .bf16 = bf16,
                                 .ready = !preprocesses && !bf16,
                                 .narrows = bf16 && !preprocesses,
                                 .widens = bf16 && pass->real_step != FFT_POSTPROCESS,
                                 .spectrum = spectrum_of(pass)},
                        .tiles = 1};
    pow2_arguments *args = &bound.args;
    // A tile that lacks the mirror images takes them from memory.
    const uint32_t *bits = args->spectrum.bits;
    if (kernel->has_real_step && !pass->relays && bits[0] &&
        fft_tile_points(pass) == 1LL << (bits[0] + bits[1] + bits[2]))
        args->real_step = pass->real_step;
    else if (preprocesses)
        args->path[FFT_INPUT] = POW2_BY_PREPROCESSING;
    else if (pass->real_step && kernel->postprocesses)
        args->path[FFT_OUTPUT] = POW2_BY_POSTPROCESSING;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        args->imaginary[io] =
            view->packing == FFT_REAL ? POW2_NO_IMAGINARY : view->imaginary / FFT_HALF_BYTES;
    }
    if (kernel->pass_count && !set_dimensions(pass, shape, args)) {
        bound.copies = INFINITY;
        return bound;
    }
    // Columns may run along the transform's own index, or along a batch that lies closer together.
    const bool is_columns = shape->pattern == POW2_COLUMNS;
    if (args->path[FFT_OUTPUT] == POW2_BY_POSTPROCESSING)
        return lay_out_column_pairs(pass, shape, chunk, longest_batch_axis(pass), bound);
    const fft_index *fastest = fastest_loop(pass, FFT_INPUT, 0);
    int along = is_columns ? fft_nearest_batch_axis(&pass->views[FFT_OUTPUT], pass->batch, 2) : -1;
    if (fastest && !(is_columns && fastest->v[FFT_OUTPUT])) {
        const pow2_bound by_loop = lay_out(pass, shape, chunk, -1, bound);
        bound = along < 0 ? by_loop : lay_out(pass, shape, chunk, along, bound);
        return bound.copies < by_loop.copies ? bound : by_loop;
    }
    return lay_out(pass, shape, chunk, along < 0 ? longest_batch_axis(pass) : along, bound);
}

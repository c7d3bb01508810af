#include "fft/kernels/pow2/bind.h"

#include "fft/kernels/pow2/scales.h"

// A loop of one step gets no strides: they could overflow, and would spoil the alignment.
static void add_loop(const pow2_axis *axis, int64_t length, int step_bits,
                     pow2_arguments *arguments) {
    uint32_t steps = (uint32_t)(((length - 1) >> step_bits) + 1);
    pow2_loop *loop = &arguments->loops[arguments->loop_count++];
    loop->count = fft_divider_of(steps);
    loop->phase = axis->phase << step_bits;
    for (int which = 0; which < POW2_STRIDES && steps > 1; which++)
        loop->stride[which] = axis->stride[which] << step_bits;
    arguments->tile_count *= steps;
}

static void set_loops(const pow2_pass_plan *plan, int64_t count, pow2_arguments *arguments) {
    int batch_bits = pow2_pass_batch_bits(plan);
    arguments->tile_count = 1;
    arguments->batch_phase = plan->axes[0].phase;
    arguments->batch_length = pow2_pass_batch_length(plan, count);
    add_loop(plan->wraps ? &(pow2_axis){0} : &plan->axes[0], arguments->batch_length, batch_bits,
             arguments);
    for (int i = 1 + plan->wraps; i < plan->axis_count; i++)
        add_loop(&plan->axes[i], pow2_axis_length(&plan->axes[i], count), 0, arguments);
    if (!plan->wraps)
        return;
    arguments->wrap.length = fft_divider_of((uint32_t)pow2_axis_length(&plan->axes[0], count));
    arguments->wrap.tile_step = 1U << batch_bits;
    for (int which = 0; which < POW2_STRIDES; which++)
        arguments->wrap.stride[which] = plan->axes[1].stride[which];
}

// For vectors, the tile's two fastest bits must make up an aligned one, and all else must step
// over whole ones.
static pow2_path path_for(const pow2_pass_plan *plan, fft_io io, const void *base) {
    enum { POINT = 2, VECTOR = POINT << POW2_VECTOR_BITS };
    const pow2_shape *shape = &plan->info->shape;
    int64_t steps = (int64_t)((uintptr_t)base / FFT_HALF_BYTES % VECTOR);
    for (int i = 1; i < plan->axis_count; i++)
        steps |= plan->axes[i].stride[io];
    if (!shape->bits[POW2_BATCH])
        steps |= plan->axes[0].stride[io];

    int64_t dense = POINT;
    pow2_path path = plan->wraps ? POW2_BY_POINTS : POW2_BY_VECTORS;
    for (int place = 0; place < POW2_DIMENSIONS; place++) {
        pow2_dimension dimension = pow2_dimension_at(shape->pattern, io, place);
        int64_t stride = plan->stride[io][dimension];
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
    if (plan->imaginary[io] != 1 || steps % POINT)
        return POW2_BY_HALVES;
    return path == POW2_BY_VECTORS && steps % VECTOR ? POW2_BY_WORDS : path;
}

// Whether a tile's half spectra lie one after another, as they do in the default layout.
static bool is_packed(const pow2_pass_plan *plan, fft_io io) {
    const int *bits = plan->info->shape.bits;
    const int64_t *stride = plan->stride[io];
    pow2_dimension along_k = bits[POW2_INNER] ? POW2_INNER : POW2_OUTER;
    int row_bits = bits[POW2_INNER] ? bits[POW2_OUTER] : 0;
    int64_t pitch = ((int64_t)2 << bits[along_k]) + 2;
    return !plan->wraps && stride[along_k] == 2 && (!row_bits || stride[POW2_OUTER] == pitch) &&
           (!bits[POW2_BATCH] || stride[POW2_BATCH] == pitch << row_bits);
}

// The distance must cover the latency of memory, and large tiles need twice as much. More crowds
// L2. Very short R2C transforms are faster without. The last tile may be ragged, so no block asks
// for it.
static pow2_prefetch prefetch_for(const pow2_shape *shape, const pow2_arguments *arguments) {
    enum { LARGE_TILE_BYTES = 64 << 10, DISTANCE_BYTES = 2 << 20, SHORT_BITS = 5 };
    int64_t step = arguments->loops[0].stride[FFT_INPUT];
    int64_t bytes = step * FFT_HALF_BYTES;
    int64_t tile_bytes = (int64_t)FFT_POINT_BYTES << pow2_tile_bits(shape);
    bool follow_each_other = arguments->loop_count == 1 &&
                             arguments->path[FFT_INPUT] <= POW2_BY_WORDS && bytes >= tile_bytes &&
                             bytes <= tile_bytes + tile_bytes / 8;
    if (!follow_each_other ||
        (arguments->real_step == FFT_POSTPROCESS && pow2_transformed_bits(shape) <= SHORT_BITS))
        return (pow2_prefetch){0};
    uint32_t ahead = (uint32_t)((DISTANCE_BYTES << (tile_bytes >= LARGE_TILE_BYTES)) / bytes);
    return (pow2_prefetch){ahead * step, (uint32_t)bytes / 16 * 16,
                           arguments->tile_count > ahead ? arguments->tile_count - ahead - 1 : 0};
}

void pow2_bind(const pow2_pass_plan *plan, const pow2_geometry *geometry,
               const pow2_pass_call *call, pow2_arguments *arguments) {
    *arguments = (pow2_arguments){.in = call->in,
                                  .out = call->out,
                                  .bf16 = geometry->format == FFT_BF16,
                                  .inverse = call->inverse,
                                  .sign = call->inverse ? 1.0F : -1.0F,
                                  .spectrum = geometry->spectrum};
    set_loops(plan, call->count, arguments);
    if (!plan->info)
        return;
    for (int which = 0; which < POW2_STRIDES; which++)
        for (int dimension = 0; dimension < POW2_DIMENSIONS; dimension++)
            arguments->stride[which][dimension] = plan->stride[which][dimension];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        arguments->imaginary[io] = plan->imaginary[io];
        arguments->path[io] = path_for(plan, io, io == FFT_INPUT ? call->in : call->out);
    }
    if (pow2_pass_loads_preprocessed(geometry, plan->is_first))
        arguments->path[FFT_INPUT] = POW2_BY_PREPROCESSING;
    if (geometry->real_step == POW2_IN_TILE)
        arguments->real_step = geometry->kind == FFT_C2R ? FFT_PREPROCESS : FFT_POSTPROCESS;
    bool has_real_step = arguments->path[FFT_INPUT] == POW2_BY_PREPROCESSING ||
                         arguments->real_step == FFT_PREPROCESS;
    bool postprocesses = arguments->real_step == FFT_POSTPROCESS;
    arguments->ready = !has_real_step && !arguments->bf16;
    arguments->narrows = arguments->bf16 && !has_real_step;
    arguments->widens = arguments->bf16 && !postprocesses;
    arguments->direct = arguments->path[FFT_OUTPUT] == POW2_BY_VECTORS && !postprocesses;
    arguments->packed[FFT_INPUT] =
        arguments->real_step == FFT_PREPROCESS && is_packed(plan, FFT_INPUT);
    arguments->packed[FFT_OUTPUT] = postprocesses && is_packed(plan, FFT_OUTPUT);
    arguments->prefetch = prefetch_for(&plan->info->shape, arguments);
    pow2_set_scales(plan, geometry, call->scale, arguments);
}

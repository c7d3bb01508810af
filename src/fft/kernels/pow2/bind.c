#include "fft/kernels/pow2/bind.h"

#include "fft/kernels/pow2/scales.h"

fft_divider fft_divider_of(uint32_t divisor) {
    uint32_t shift = divisor > 1 ? 32 - (uint32_t)__builtin_clz(divisor - 1) : 0;
    uint64_t multiplier = (((uint64_t)1 << (31 + shift)) + divisor - 1) / divisor;
    return (fft_divider){divisor, (uint32_t)multiplier, shift};
}

// A loop of one step gets no strides: they could overflow, and would spoil the alignment.
static void add_loop(const fft_axis *axis, int64_t length, int step_bits, fft_pass *arguments) {
    uint32_t steps = (uint32_t)(((length - 1) >> step_bits) + 1);
    fft_loop *loop = &arguments->loops[arguments->loop_count++];
    loop->count = fft_divider_of(steps);
    loop->turn = axis->turn << step_bits;
    for (int which = 0; which < FFT_STRIDES && steps > 1; which++)
        loop->stride[which] = axis->stride[which] << step_bits;
    arguments->tile_count *= steps;
}

static void set_loops(const fft_pass_plan *plan, int64_t count, fft_pass *arguments) {
    int side_bits = fft_pass_side_bits(plan);
    arguments->tile_count = 1;
    arguments->side_turn = plan->axes[0].turn;
    arguments->side_length = fft_pass_side_length(plan, count);
    add_loop(plan->wraps ? &(fft_axis){0} : &plan->axes[0], arguments->side_length, side_bits,
             arguments);
    for (int i = 1 + plan->wraps; i < plan->axis_count; i++)
        add_loop(&plan->axes[i], fft_axis_length(&plan->axes[i], count), 0, arguments);
    if (!plan->wraps)
        return;
    arguments->wrap.length = fft_divider_of((uint32_t)fft_axis_length(&plan->axes[0], count));
    arguments->wrap.tile_step = 1U << side_bits;
    for (int which = 0; which < FFT_STRIDES; which++)
        arguments->wrap.stride[which] = plan->axes[1].stride[which];
}

// For vectors, the tile's two fastest bits must make up an aligned one, and all else must step
// over whole ones.
static fft_path path_for(const fft_pass_plan *plan, fft_end end, const void *base) {
    enum { POINT = 2, VECTOR = POINT << FFT_VECTOR_BITS };
    const fft_pass_shape *shape = &plan->info->shape;
    int64_t steps = (int64_t)((uintptr_t)base / FFT_HALF_BYTES % VECTOR);
    for (int i = 1; i < plan->axis_count; i++)
        steps |= plan->axes[i].stride[end];
    if (!shape->bits[FFT_SIDE])
        steps |= plan->axes[0].stride[end];

    int64_t dense = POINT;
    fft_path path = plan->wraps ? FFT_BY_POINTS : FFT_BY_VECTORS;
    for (int place = 0; place < FFT_DIMENSIONS; place++) {
        fft_dimension dimension = fft_dimension_at(shape->pattern, end, place);
        int64_t stride = plan->stride[end][dimension];
        if (!shape->bits[dimension])
            continue;
        if (dense == POINT && stride != dense)
            path = FFT_BY_POINTS;
        else if (dense < VECTOR && stride != dense && path == FFT_BY_VECTORS)
            path = FFT_BY_WORDS;
        if (dense >= VECTOR || stride != dense)
            steps |= stride;
        dense <<= shape->bits[dimension];
    }
    if (plan->imaginary[end] != 1 || steps % POINT)
        return FFT_BY_HALVES;
    return path == FFT_BY_VECTORS && steps % VECTOR ? FFT_BY_WORDS : path;
}

// Whether a tile's half spectra lie one after another, as they do in the default layout.
static bool is_packed(const fft_pass_plan *plan, fft_end end) {
    const int *bits = plan->info->shape.bits;
    const int64_t *stride = plan->stride[end];
    fft_dimension along_k = bits[FFT_INNER] ? FFT_INNER : FFT_OUTER;
    int row_bits = bits[FFT_INNER] ? bits[FFT_OUTER] : 0;
    int64_t pitch = ((int64_t)2 << bits[along_k]) + 2;
    return !plan->wraps && stride[along_k] == 2 && (!row_bits || stride[FFT_OUTER] == pitch) &&
           (!bits[FFT_SIDE] || stride[FFT_SIDE] == pitch << row_bits);
}

// The distance must cover the latency of memory, and large tiles need twice as much. More crowds
// L2. Very short R2C transforms are faster without. The last tile may be ragged, so no block asks
// for it.
static fft_prefetch prefetch_for(const fft_pass_shape *shape, const fft_pass *arguments) {
    enum { LARGE_TILE_BYTES = 64 << 10, DISTANCE_BYTES = 2 << 20, SHORT_BITS = 5 };
    int64_t step = arguments->loops[0].stride[FFT_INPUT];
    int64_t bytes = step * FFT_HALF_BYTES;
    int64_t tile_bytes = (int64_t)FFT_POINT_BYTES << fft_tile_bits(shape);
    bool follow_each_other = arguments->loop_count == 1 &&
                             arguments->path[FFT_INPUT] <= FFT_BY_WORDS && bytes >= tile_bytes &&
                             bytes <= tile_bytes + tile_bytes / 8;
    if (!follow_each_other ||
        (arguments->folding == FFT_UNFOLD_LAST && fft_transformed_bits(shape) <= SHORT_BITS))
        return (fft_prefetch){0};
    uint32_t ahead = (uint32_t)((DISTANCE_BYTES << (tile_bytes >= LARGE_TILE_BYTES)) / bytes);
    return (fft_prefetch){ahead * step, (uint32_t)bytes / 16 * 16,
                          arguments->tile_count > ahead ? arguments->tile_count - ahead - 1 : 0};
}

void fft_pass_arguments(const fft_pass_plan *plan, const fft_geometry *geometry,
                        const fft_pass_call *call, fft_pass *arguments) {
    *arguments = (fft_pass){.in = call->in,
                            .out = call->out,
                            .bf16 = geometry->format == FFT_BF16,
                            .inverse = call->inverse,
                            .sign = call->inverse ? 1.0F : -1.0F,
                            .spectrum = geometry->spectrum};
    set_loops(plan, call->count, arguments);
    if (!plan->info)
        return;
    for (int which = 0; which < FFT_STRIDES; which++)
        for (int dimension = 0; dimension < FFT_DIMENSIONS; dimension++)
            arguments->stride[which][dimension] = plan->stride[which][dimension];
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++) {
        arguments->imaginary[end] = plan->imaginary[end];
        arguments->path[end] = path_for(plan, end, end == FFT_INPUT ? call->in : call->out);
    }
    if (fft_pass_loads_folded(geometry, plan->is_first))
        arguments->path[FFT_INPUT] = FFT_BY_FOLDING;
    if (geometry->folding == FFT_IN_TILE)
        arguments->folding = geometry->kind == FFT_C2R ? FFT_FOLD_FIRST : FFT_UNFOLD_LAST;
    bool folds =
        arguments->path[FFT_INPUT] == FFT_BY_FOLDING || arguments->folding == FFT_FOLD_FIRST;
    bool unfolds = arguments->folding == FFT_UNFOLD_LAST;
    arguments->ready = !folds && !arguments->bf16;
    arguments->narrows = arguments->bf16 && !folds;
    arguments->widens = arguments->bf16 && !unfolds;
    arguments->direct = arguments->path[FFT_OUTPUT] == FFT_BY_VECTORS && !unfolds;
    arguments->packed[FFT_INPUT] =
        arguments->folding == FFT_FOLD_FIRST && is_packed(plan, FFT_INPUT);
    arguments->packed[FFT_OUTPUT] = unfolds && is_packed(plan, FFT_OUTPUT);
    arguments->prefetch = prefetch_for(&plan->info->shape, arguments);
    fft_set_scales(plan, geometry, call->scale, arguments);
}

#include "fft/kernels/pow2/geometry.h"

fft_folding_place fft_folding_place_of(const fft_problem *problem, const fft_kernel *first,
                                       bool alone) {
    int64_t length = problem->axes[problem->rank - 1].length;
    if (problem->kind == FFT_C2C || (problem->kind == FFT_R2C && length == 1))
        return FFT_NO_FOLDING;
    // At length 2 the folded axis has one point, and the tile would take another for it.
    return alone && first->folds && length > 2 ? FFT_IN_TILE : FFT_IN_MEMORY;
}

int fft_closest_batch_axis(const fft_problem *problem) {
    int closest = 0;
    for (int axis = 1; axis < problem->batch_rank; axis++)
        if (problem->batch[axis].stride[FFT_OUTPUT] < problem->batch[closest].stride[FFT_OUTPUT])
            closest = axis;
    return closest;
}

static int longest_batch_axis(const fft_problem *problem) {
    int longest = 0;
    for (int axis = 1; axis < problem->batch_rank; axis++)
        if (problem->batch[axis].length >= problem->batch[longest].length)
            longest = axis;
    return longest;
}

// Two neighbours on the last axis of a real side make one point.
static fft_strides strides_at(const fft_problem *problem, const fft_split *split, fft_end end) {
    const fft_span *last = &problem->axes[problem->rank - 1];
    bool real = fft_problem_is_real(problem, end);
    fft_strides strides = {.imaginary = !real              ? 1
                                        : last->length > 1 ? last->stride[end]
                                                           : FFT_NO_IMAGINARY};
    for (int i = 0; i < split->axis_count; i++) {
        const fft_span *axis = &problem->axes[split->problem_axis[i]];
        strides.axis[i] = axis->stride[end] * (real && axis == last ? 2 : 1);
    }
    // A step that is never taken must not spoil the alignment.
    for (int i = 0; i < problem->batch_rank; i++)
        strides.batch[i] = problem->batch[i].length > 1 ? problem->batch[i].stride[end] : 0;
    return strides;
}

static fft_spectrum spectrum_of(const fft_problem *problem) {
    fft_spectrum spectrum = {0};
    fft_end end = problem->kind == FFT_C2R ? FFT_INPUT : FFT_OUTPUT;
    for (int i = 0; i < problem->rank; i++) {
        spectrum.stride[i] = problem->axes[problem->rank - 1 - i].stride[end];
        spectrum.bits[i] = (uint32_t)fft_complex_bits(problem, problem->rank - 1 - i);
    }
    return spectrum;
}

fft_geometry fft_geometry_of(const fft_problem *problem, const fft_split *split,
                             fft_folding_place folding) {
    fft_geometry geometry = {.kind = problem->kind,
                             .format = problem->format[FFT_INPUT],
                             .folding = folding,
                             .spectrum = spectrum_of(problem),
                             .batch_rank = problem->batch_rank,
                             .side_batch = fft_split_runs_along_batch(split)
                                               ? fft_closest_batch_axis(problem)
                                               : longest_batch_axis(problem)};
    // Rows of DC alone are folded as rows of length 2 with the same Nyquist. That drops what must
    // be ignored, and doubles the rest.
    geometry.doubles = problem->kind == FFT_C2R && problem->axes[problem->rank - 1].length == 1;
    if (geometry.doubles)
        geometry.spectrum.stride[0] = 0;
    for (int i = 0; i < problem->batch_rank; i++)
        geometry.batch[i] = problem->batch[i].length;
    geometry.buffers[FFT_SOURCE] = strides_at(problem, split, FFT_INPUT);
    geometry.buffers[FFT_TARGET] = strides_at(problem, split, FFT_OUTPUT);
    geometry.buffers[FFT_BETWEEN] = geometry.buffers[FFT_TARGET];
    return geometry;
}

void fft_geometry_use_slots(fft_geometry *geometry, const fft_split *split, int64_t slots) {
    for (fft_buffer buffer = FFT_SOURCE; buffer < FFT_BUFFERS; buffer++)
        geometry->buffers[buffer].batch[0] = geometry->buffers[buffer].batch[geometry->side_batch];
    geometry->batch_rank = 1;
    geometry->batch[0] = slots;
    geometry->side_batch = 0;

    bool batch_fastest = fft_split_runs_along_batch(split);
    fft_strides *between = &geometry->buffers[FFT_BETWEEN];
    int64_t stride = 2 * (batch_fastest ? slots : 1);
    for (int i = 0; i < split->axis_count; i++) {
        between->axis[i] = stride;
        stride <<= split->axis_bits[i];
    }
    between->batch[0] = batch_fastest ? 2 : stride;
    between->imaginary = 1;
}

#include "fft/kernels/pow2/geometry.h"

pow2_folding_place pow2_folding_place_of(const fft_problem *problem, const pow2_kernel *first,
                                         bool alone) {
    int64_t length = problem->axes[problem->rank - 1].length;
    if (problem->kind == FFT_C2C || (problem->kind == FFT_R2C && length == 1))
        return POW2_NO_FOLDING;
    // At length 2 the folded axis has one point, and the tile would take another for it.
    return alone && first->has_real_step && length > 2 ? POW2_IN_TILE : POW2_IN_MEMORY;
}

int pow2_closest_batch_axis(const fft_problem *problem) {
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
static pow2_strides strides_at(const fft_problem *problem, const pow2_split *split, fft_io io) {
    const fft_span *last = &problem->axes[problem->rank - 1];
    bool real = fft_problem_is_real(problem, io);
    pow2_strides strides = {.imaginary = !real              ? 1
                                         : last->length > 1 ? last->stride[io]
                                                            : POW2_NO_IMAGINARY};
    for (int i = 0; i < split->axis_count; i++) {
        const fft_span *axis = &problem->axes[split->problem_axis[i]];
        strides.axis[i] = axis->stride[io] * (real && axis == last ? 2 : 1);
    }
    // A step that is never taken must not spoil the alignment.
    for (int i = 0; i < problem->batch_rank; i++)
        strides.batch[i] = problem->batch[i].length > 1 ? problem->batch[i].stride[io] : 0;
    return strides;
}

static pow2_spectrum spectrum_of(const fft_problem *problem) {
    pow2_spectrum spectrum = {0};
    fft_io io = problem->kind == FFT_C2R ? FFT_INPUT : FFT_OUTPUT;
    for (int i = 0; i < problem->rank; i++) {
        spectrum.stride[i] = problem->axes[problem->rank - 1 - i].stride[io];
        spectrum.bits[i] = (uint32_t)pow2_complex_bits(problem, problem->rank - 1 - i);
    }
    return spectrum;
}

pow2_geometry pow2_geometry_of(const fft_problem *problem, const pow2_split *split,
                               pow2_folding_place real_step) {
    pow2_geometry geometry = {.kind = problem->kind,
                              .format = problem->format[FFT_INPUT],
                              .real_step = real_step,
                              .spectrum = spectrum_of(problem),
                              .batch_rank = problem->batch_rank,
                              .batch_axis = pow2_split_runs_along_batch(split)
                                                ? pow2_closest_batch_axis(problem)
                                                : longest_batch_axis(problem)};
    // Rows of DC alone are folded as rows of length 2 with the same Nyquist. That drops what must
    // be ignored, and doubles the rest.
    geometry.doubles = problem->kind == FFT_C2R && problem->axes[problem->rank - 1].length == 1;
    if (geometry.doubles)
        geometry.spectrum.stride[0] = 0;
    for (int i = 0; i < problem->batch_rank; i++)
        geometry.batch[i] = problem->batch[i].length;
    geometry.buffers[POW2_SOURCE] = strides_at(problem, split, FFT_INPUT);
    geometry.buffers[POW2_TARGET] = strides_at(problem, split, FFT_OUTPUT);
    geometry.buffers[POW2_BETWEEN] = geometry.buffers[POW2_TARGET];
    return geometry;
}

void pow2_geometry_use_slots(pow2_geometry *geometry, const pow2_split *split, int64_t slots) {
    for (pow2_buffer buffer = POW2_SOURCE; buffer < POW2_BUFFERS; buffer++)
        geometry->buffers[buffer].batch[0] = geometry->buffers[buffer].batch[geometry->batch_axis];
    geometry->batch_rank = 1;
    geometry->batch[0] = slots;
    geometry->batch_axis = 0;

    bool batch_fastest = pow2_split_runs_along_batch(split);
    pow2_strides *between = &geometry->buffers[POW2_BETWEEN];
    int64_t stride = 2 * (batch_fastest ? slots : 1);
    for (int i = 0; i < split->axis_count; i++) {
        between->axis[i] = stride;
        stride <<= split->axis_bits[i];
    }
    between->batch[0] = batch_fastest ? 2 : stride;
    between->imaginary = 1;
}

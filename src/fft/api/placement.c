#include "fft/api/placement.h"

#include <stddef.h>

#include "fft/api/footprint.h"

static bool strides_agree(const fft_span *spans, int count) {
    for (int i = 0; i < count; i++)
        if (spans[i].stride[FFT_INPUT] != spans[i].stride[FFT_OUTPUT])
            return false;
    return true;
}

static const char *why_real_is_not_in_place(const fft_problem *problem) {
    const fft_span *last = &problem->axes[problem->rank - 1];
    fft_io real = problem->kind == FFT_R2C ? FFT_INPUT : FFT_OUTPUT;
    fft_io spectrum = real == FFT_INPUT ? FFT_OUTPUT : FFT_INPUT;
    if (last->stride[real] != 1 || last->stride[spectrum] != 2)
        return "a real transform in place needs a stride of 1 along its last axis, on both sides; "
               "pass two buffers, or plan with that layout";
    if (!strides_agree(problem->axes, problem->rank - 1) ||
        !strides_agree(problem->batch, problem->batch_rank))
        return "the layouts of the input and the output differ; pass two buffers, or pad the real "
               "rows so that they start where the complex rows do";
    // The Nyquist value of one row may be the next row's DC, although the real rows lie apart.
    fft_footprint input = fft_footprint_of(problem, FFT_INPUT);
    if (problem->kind == FFT_C2R && fft_footprint_find_clash(&input))
        return "the complex rows overlap each other; pass two buffers, or give each row room for "
               "n/2+1 values";
    return NULL;
}

static const char *why_options_are_not_in_place(const fft_problem *problem) {
    if (problem->frames.hop)
        return "a plan with frames runs out of place only; pass two buffers";
    if (problem->power)
        return "a plan with TCFFT_POWER runs out of place only; pass two buffers";
    if (problem->real_input)
        return "a plan with TCFFT_REAL_INPUT runs out of place only; pass two buffers";
    if (problem->filter.is_gradient)
        return "the gradient of the taps needs memory of its own; pass two buffers";
    if (fft_problem_filters(problem) && !problem->filter.circular)
        return "of the modes, only TCFFT_CIRCULAR runs in place; pass two buffers";
    if (fft_problem_points(problem) > INT64_C(1) << FFT_MAX_POINTS_LOG2)
        return "more than 2^27 samples are filtered in pieces, out of place only; pass two buffers";
    if (FFT_FORMAT_BYTES(problem->format[FFT_INPUT]) !=
            FFT_FORMAT_BYTES(problem->format[FFT_OUTPUT]) ||
        problem->nibbles)
        return "the numbers of the input and the output differ in size; pass two buffers";
    for (int axis = 0; axis < problem->rank; axis++)
        if (problem->sides[FFT_INPUT].length[axis] || problem->sides[FFT_OUTPUT].length[axis])
            return "a plan that pads or crops runs out of place only; pass two buffers";
    if (problem->sides[FFT_INPUT].plane != problem->sides[FFT_OUTPUT].plane)
        return "the planes of the input and the output differ; pass two buffers, or plan with one "
               "layout for both";
    return NULL;
}

const char *fft_why_not_in_place(const fft_problem *problem, bool caller_gave_it_up) {
    if (caller_gave_it_up)
        return "the plan has TCFFT_OUT_OF_PLACE_ONLY; pass two buffers, or plan without that flag";
    const char *reason = why_options_are_not_in_place(problem);
    if (reason)
        return reason;
    if (problem->kind == FFT_R2C || problem->kind == FFT_C2R)
        return problem->pads_in_place ? NULL : why_real_is_not_in_place(problem);
    if (!strides_agree(problem->axes, problem->rank) ||
        !strides_agree(problem->batch, problem->batch_rank))
        return "the layouts of the input and the output differ; pass two buffers, or plan with one "
               "layout for both";
    return NULL;
}

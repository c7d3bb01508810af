#include "fft/api/layout.h"

#include <stdio.h>

#include "fft/api/footprint.h"

// Of the bytes that one side spans. No GPU holds as much, and sums of offsets stay far from
// overflow.
enum { MAX_EXTENT_LOG2 = 48 };

static const struct {
    const char *side, *embed, *stride, *distance;
    long long least_distance; // transforms may share their input, but not their output
} terms[FFT_IO] = {{"input", "inembed", "istride", "idist", 0},
                   {"output", "onembed", "ostride", "odist", 1}};

static int64_t in_numbers(const fft_problem *problem, fft_io io, int64_t elements) {
    return fft_saturated_product(elements, fft_problem_element_numbers(problem, io));
}

static tc_status read_embedded(const fft_layout *layout, fft_io io, fft_problem *problem) {
    if (layout->stride < 1)
        return TC_FAIL(TC_INVALID_VALUE, "%s is %lld; a stride must be at least 1",
                       terms[io].stride, layout->stride);
    if (problem->batch[0].length > 1) {
        if (layout->distance < terms[io].least_distance)
            return TC_FAIL(TC_INVALID_VALUE, "%s is %lld; with a batch it must be at least %lld",
                           terms[io].distance, layout->distance, terms[io].least_distance);
        problem->batch[0].stride[io] = in_numbers(problem, io, layout->distance);
    }
    int64_t stride = in_numbers(problem, io, layout->stride);
    for (int axis = problem->rank - 1; axis > 0; axis--) {
        long long values = fft_problem_length(problem, axis, io);
        if (layout->embed[axis] < values)
            return TC_FAIL(TC_INVALID_VALUE,
                           "%s[%d] is %lld; it must be at least %lld, the values that the %s has "
                           "along that axis",
                           terms[io].embed, axis, layout->embed[axis], values, terms[io].side);
        problem->axes[axis].stride[io] = stride;
        stride = fft_saturated_product(stride, layout->embed[axis]);
    }
    problem->axes[0].stride[io] = stride;
    return TC_OK;
}

static tc_status check_not_negative(const long long *strides, fft_io io, const char *suffix) {
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        if (strides[axis] < 0)
            return TC_FAIL(TC_INVALID_VALUE, "%s%s[%d] is %lld; a stride must not be negative",
                           terms[io].side, suffix, axis, strides[axis]);
    return TC_OK;
}

static tc_status read_strided(const fft_layout *layout, fft_io io, fft_problem *problem) {
    TC_TRY(check_not_negative(layout->strides, io, "Stride"));
    TC_TRY(check_not_negative(layout->batch_strides, io, "BatchStride"));
    for (int axis = 0; axis < problem->rank; axis++)
        problem->axes[axis].stride[io] = in_numbers(problem, io, layout->strides[axis]);
    for (int axis = 0; axis < problem->batch_rank; axis++)
        problem->batch[axis].stride[io] = in_numbers(problem, io, layout->batch_strides[axis]);
    if (fft_problem_stores_frames(problem, io))
        problem->frames.stride = in_numbers(problem, io, layout->frame_stride);
    return TC_OK;
}

// A step that is never taken may have any size, which must not keep a plan from running in place.
static void reset_unused_strides(fft_problem *problem, fft_io io) {
    for (int axis = 0; axis < problem->rank; axis++)
        if (fft_problem_stored_length(problem, axis, io) == 1)
            problem->axes[axis].stride[io] = in_numbers(problem, io, axis == problem->rank - 1);
    for (int axis = 0; axis < problem->batch_rank; axis++)
        if (problem->batch[axis].length <= 1)
            problem->batch[axis].stride[io] = 0;
    if (fft_problem_stores_frames(problem, io) && problem->frames.count == 1)
        problem->frames.stride = 0;
}

static void place_second_plane(const fft_layout *layout, fft_io io, fft_problem *problem) {
    fft_footprint first = fft_footprint_of_plane(problem, io);
    problem->sides[io].plane =
        layout->plane ? layout->plane : fft_footprint_extent(&first) / first.element;
}

static tc_status check_extent(const fft_layout *layout, fft_io io, const fft_problem *problem) {
    const int64_t limit = INT64_C(1) << MAX_EXTENT_LOG2;
    fft_footprint footprint = fft_footprint_of(problem, io);
    if (fft_footprint_extent(&footprint) <= limit)
        return TC_OK;
    footprint = fft_footprint_of_plane(problem, io);
    if (layout->plane && fft_footprint_extent(&footprint) <= limit)
        return TC_FAIL(TC_INVALID_SIZE,
                       "%sPlane is %lld, so the %s spans more than the limit of 2^%d bytes",
                       terms[io].side, layout->plane, terms[io].side, MAX_EXTENT_LOG2);
    if (layout->form == FFT_DENSE)
        return TC_FAIL(TC_INVALID_SIZE,
                       "the %s spans more than the limit of 2^%d bytes; use a smaller batch",
                       terms[io].side, MAX_EXTENT_LOG2);
    if (layout->form == FFT_EMBEDDED)
        return TC_FAIL(TC_INVALID_SIZE,
                       "%s, %s %lld and %s %lld span more than the limit of 2^%d bytes; use "
                       "smaller ones",
                       terms[io].embed, terms[io].stride, layout->stride, terms[io].distance,
                       layout->distance, MAX_EXTENT_LOG2);
    return TC_FAIL(TC_INVALID_SIZE,
                   "%sStride and %sBatchStride span more than the limit of 2^%d bytes; use smaller "
                   "ones",
                   terms[io].side, terms[io].side, MAX_EXTENT_LOG2);
}

// As snprintf.
static int name_step(const fft_step *step, fft_io io, int64_t element, char *text,
                     size_t capacity) {
    long long stride = step->stride / element;
    if (step->kind == FFT_ALONG_FRAMES)
        return snprintf(text, capacity, "frameStride is %lld, ", stride);
    if (step->kind == FFT_ALONG_PLANES)
        return snprintf(text, capacity, "%sPlane is %lld, ", terms[io].side, stride);
    return snprintf(text, capacity, "%s%sStride[%d] is %lld, ", terms[io].side,
                    step->kind == FFT_ALONG_BATCH ? "Batch" : "", step->axis, stride);
}

// For the side that a call writes.
static tc_status check_clash(const fft_layout *layout, fft_io io, const fft_problem *problem) {
    fft_footprint output = fft_footprint_of(problem, io);
    unsigned clash = fft_footprint_find_clash(&output);
    if (!clash)
        return TC_OK;
    if (layout->form == FFT_EMBEDDED) // embeds keep the elements of one transform apart
        return TC_FAIL(TC_INVALID_VALUE,
                       "odist is %lld and ostride is %lld, so the output overlaps itself; give "
                       "each transform elements of its own",
                       layout->distance, layout->stride);

    char culprits[FFT_MAX_STEPS * sizeof ", outputBatchStride[0] is 9223372036854775807"] = "";
    size_t used = 0;
    for (int i = 0; i < output.count; i++)
        if (clash >> i & 1)
            used += (size_t)name_step(&output.steps[i], io, output.element, culprits + used,
                                      sizeof culprits - used);
    return TC_FAIL(TC_INVALID_VALUE,
                   "%sso the output overlaps itself; give each element a place of its own",
                   culprits);
}

tc_status fft_read_layouts(const fft_request *request, fft_problem *problem) {
    const fft_layout *layouts = request->layout;
    bool input_embedded = layouts[FFT_INPUT].form == FFT_EMBEDDED;
    if (input_embedded != (layouts[FFT_OUTPUT].form == FFT_EMBEDDED))
        return TC_FAIL(TC_INVALID_VALUE, "%s is NULL but %s is not; pass both or neither",
                       terms[input_embedded ? FFT_OUTPUT : FFT_INPUT].embed,
                       terms[input_embedded ? FFT_INPUT : FFT_OUTPUT].embed);

    fft_problem_make_dense(problem);
    bool dense = layouts[FFT_INPUT].form == FFT_DENSE && layouts[FFT_OUTPUT].form == FFT_DENSE;
    problem->pads_in_place &= dense;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        if (layouts[io].form == FFT_EMBEDDED)
            TC_TRY(read_embedded(&layouts[io], io, problem));
        else if (layouts[io].form == FFT_STRIDED)
            TC_TRY(read_strided(&layouts[io], io, problem));
        if (!dense)
            reset_unused_strides(problem, io);
        if (problem->sides[io].plane)
            place_second_plane(&layouts[io], io, problem);
        TC_TRY(check_extent(&layouts[io], io, problem));
    }
    const fft_io written = request->options.flags & TCFFT_DATA_GRADIENT ? FFT_INPUT : FFT_OUTPUT;
    if ((dense && !layouts[written].plane) || problem->filter.is_gradient)
        return TC_OK;
    return check_clash(&layouts[written], written, problem);
}

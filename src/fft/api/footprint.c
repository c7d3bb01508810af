#include "fft/api/footprint.h"

#include "runtime/sizes.h"

// `step` comes with its stride in numbers.
static void add_step(fft_footprint *footprint, fft_format format, fft_step step) {
    step.stride = fft_saturated_product(step.stride, FFT_FORMAT_BYTES(format));
    if (step.length > 1)
        footprint->steps[footprint->count++] = step;
}

fft_footprint fft_footprint_of_plane(const fft_problem *problem, fft_io io) {
    fft_format format = problem->format[io];
    fft_footprint footprint = {.element = (int64_t)FFT_FORMAT_BYTES(format) *
                                          fft_problem_element_numbers(problem, io)};
    for (int axis = 0; axis < problem->rank; axis++)
        add_step(&footprint, format,
                 (fft_step){fft_problem_stored_length(problem, axis, io),
                            problem->axes[axis].stride[io], FFT_ALONG_AXIS, axis});
    if (fft_problem_stores_frames(problem, io))
        add_step(&footprint, format,
                 (fft_step){problem->frames.count, problem->frames.stride, FFT_ALONG_FRAMES, 0});
    for (int axis = 0; axis < problem->batch_rank; axis++)
        add_step(&footprint, format,
                 (fft_step){problem->batch[axis].length, problem->batch[axis].stride[io],
                            FFT_ALONG_BATCH, axis});
    return footprint;
}

fft_footprint fft_footprint_of(const fft_problem *problem, fft_io io) {
    fft_footprint footprint = fft_footprint_of_plane(problem, io);
    if (problem->sides[io].plane)
        add_step(&footprint, problem->format[io],
                 (fft_step){2, problem->sides[io].plane, FFT_ALONG_PLANES, 0});
    return footprint;
}

int64_t fft_footprint_extent(const fft_footprint *footprint) {
    int64_t extent = footprint->element;
    for (int i = 0; i < footprint->count; i++) {
        const fft_step *step = &footprint->steps[i];
        int64_t reach = fft_saturated_product(step->length - 1, step->stride);
        if (__builtin_add_overflow(extent, reach, &extent))
            return INT64_MAX;
    }
    return extent;
}

// They first meet at the least common multiple of their strides, which are not 0.
static bool steps_meet(const fft_step *a, const fft_step *b) {
    int64_t divisor = tc_common_divisor(a->stride, b->stride);
    return a->stride / divisor < b->length && b->stride / divisor < a->length;
}

// Whether the chosen steps have more elements than places, which lie a common divisor apart.
static bool is_crowded(const fft_footprint *footprint, unsigned chosen) {
    int64_t elements = 1;
    int64_t reach = 0;
    int64_t divisor = 0;
    for (int i = 0; i < footprint->count; i++) {
        const fft_step *step = &footprint->steps[i];
        if (chosen >> i & 1) {
            elements = fft_saturated_product(elements, step->length);
            reach += (step->length - 1) * step->stride;
            divisor = tc_common_divisor(step->stride, divisor);
        }
    }
    return elements > (divisor ? reach / divisor : 0) + 1;
}

unsigned fft_footprint_find_clash(const fft_footprint *footprint) {
    const fft_step *steps = footprint->steps;
    for (int i = 0; i < footprint->count; i++) {
        if (steps[i].stride == 0)
            return 1U << i;
        for (int j = 0; j < i; j++)
            if (steps_meet(&steps[i], &steps[j]))
                return 1U << i | 1U << j;
    }
    for (unsigned chosen = 1; chosen < 1U << footprint->count; chosen++)
        if (__builtin_popcount(chosen) > 2 && is_crowded(footprint, chosen))
            return chosen;
    return 0;
}

// The longest length that every stride from `least` up is a multiple of.
static int64_t period_from(const fft_footprint sides[FFT_IO], int64_t least) {
    int64_t length = least;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        for (int i = 0; i < sides[io].count; i++)
            if (sides[io].steps[i].stride > least)
                length = tc_common_divisor(sides[io].steps[i].stride, length);
    return length;
}

static int64_t width_within(const fft_footprint *footprint, int64_t period) {
    int64_t width = footprint->element;
    for (int i = 0; i < footprint->count; i++)
        width += (footprint->steps[i].length - 1) * (footprint->steps[i].stride % period);
    return width;
}

int fft_footprint_find_periods(const fft_footprint sides[FFT_IO],
                               fft_period periods[FFT_MAX_PERIODS]) {
    int count = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        for (int i = 0; i < sides[io].count; i++) {
            int64_t stride = sides[io].steps[i].stride;
            if (stride == 0)
                continue;
            fft_period period = {.length = period_from(sides, stride)};
            period.width[FFT_INPUT] = width_within(&sides[FFT_INPUT], period.length);
            period.width[FFT_OUTPUT] = width_within(&sides[FFT_OUTPUT], period.length);
            if (period.width[FFT_INPUT] + period.width[FFT_OUTPUT] <= period.length)
                periods[count++] = period;
        }
    }
    return count;
}

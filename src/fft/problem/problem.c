#include "fft/problem/problem.h"

bool fft_problem_is_real(const fft_problem *problem, fft_io io) {
    if (io == FFT_OUTPUT ? problem->power : problem->real_input)
        return true;
    return problem->kind == FFT_R2R || problem->kind == (io == FFT_INPUT ? FFT_R2C : FFT_C2R);
}

int64_t fft_problem_whole_length(const fft_problem *problem, int axis, fft_io io) {
    int64_t length = problem->axes[axis].length;
    if (fft_problem_filters(problem) && !problem->filter.circular && io == FFT_OUTPUT)
        return length + problem->filter.taps[axis] - 1;
    bool halved = problem->kind == (io == FFT_INPUT ? FFT_C2R : FFT_R2C);
    return halved && axis == problem->rank - 1 ? length / 2 + 1 : length;
}

int64_t fft_problem_length(const fft_problem *problem, int axis, fft_io io) {
    int64_t length = problem->sides[io].length[axis];
    return length ? length : fft_problem_whole_length(problem, axis, io);
}

int64_t fft_problem_stored_length(const fft_problem *problem, int axis, fft_io io) {
    if (problem->frames.hop && problem->frames.signal == io)
        return problem->frames.signal_length;
    if (io == FFT_OUTPUT && problem->bands.count)
        return problem->bands.count;
    return fft_problem_length(problem, axis, io);
}

bool fft_problem_stores_frames(const fft_problem *problem, fft_io io) {
    return problem->frames.hop && problem->frames.signal != io && !problem->frames.summed;
}

int fft_problem_element_numbers(const fft_problem *problem, fft_io io) {
    const bool is_packed = io == FFT_INPUT && problem->nibbles;
    return fft_problem_is_real(problem, io) || problem->sides[io].plane || is_packed ? 1 : 2;
}

int64_t fft_problem_points(const fft_problem *problem) {
    int64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++)
        points *= problem->axes[axis].length;
    return points;
}

int64_t fft_problem_transforms(const fft_problem *problem) {
    int64_t transforms = 1;
    for (int axis = 0; axis < problem->batch_rank; axis++)
        transforms *= problem->batch[axis].length;
    return transforms;
}

// `like` is the side whose rows give the length of this one's.
static void make_side_dense(fft_problem *problem, fft_io io, fft_io like) {
    int last = problem->rank - 1;
    problem->axes[last].stride[io] = fft_problem_element_numbers(problem, io);
    int64_t stride =
        fft_problem_stored_length(problem, last, like) * fft_problem_element_numbers(problem, like);
    for (int axis = last - 1; axis >= 0; axis--) {
        problem->axes[axis].stride[io] = stride;
        stride *= fft_problem_length(problem, axis, io);
    }
    if (fft_problem_stores_frames(problem, io)) {
        problem->frames.stride = stride;
        stride *= problem->frames.count;
    }
    for (int axis = problem->batch_rank - 1; axis >= 0; axis--) {
        problem->batch[axis].stride[io] = stride;
        if (problem->batch[axis].length)
            stride = fft_saturated_product(stride, problem->batch[axis].length);
    }
    if (problem->sides[io].plane)
        problem->sides[io].plane = stride;
}

void fft_problem_make_dense(fft_problem *problem) {
    make_side_dense(problem, FFT_INPUT, FFT_INPUT);
    make_side_dense(problem, FFT_OUTPUT, FFT_OUTPUT);
    problem->pads_in_place = problem->kind == FFT_R2C || problem->kind == FFT_C2R;
}

void fft_problem_close_up(fft_problem *problem) {
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const int64_t plane = problem->sides[io].plane;
        if (problem->frames.dense[io])
            make_side_dense(problem, io, io);
        problem->sides[io].plane = plane;
    }
}

fft_problem fft_problem_placed(const fft_problem *problem, bool in_place) {
    fft_problem placed = *problem;
    if (in_place && problem->pads_in_place) {
        fft_io real = problem->kind == FFT_R2C ? FFT_INPUT : FFT_OUTPUT;
        make_side_dense(&placed, real, real == FFT_INPUT ? FFT_OUTPUT : FFT_INPUT);
    }
    return placed;
}

static bool steps_evenly(const fft_span *slow, const fft_span *fast) {
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        int64_t whole = 0;
        if (__builtin_mul_overflow(fast->stride[io], fast->length, &whole) ||
            whole != slow->stride[io])
            return false;
    }
    return true;
}

void fft_problem_join_batch(fft_problem *problem) {
    if (!fft_problem_transforms(problem)) {
        problem->batch[0] = (fft_span){0};
        problem->batch_rank = 1;
    }
    if (problem->batch[problem->batch_rank - 1].length <= 1)
        problem->filter.per_channel = false;
    int count = 1;
    for (int axis = 1; axis < problem->batch_rank; axis++) {
        fft_span next = problem->batch[axis];
        fft_span *last = &problem->batch[count - 1];
        if (next.length == 1)
            continue;
        bool channels = problem->filter.per_channel && axis == problem->batch_rank - 1;
        if (last->length == 1 || (!channels && steps_evenly(last, &next))) {
            next.length *= last->length;
            *last = next;
        } else {
            problem->batch[count++] = next;
        }
    }
    problem->batch_rank = count;
}

fft_support fft_band_support(const fft_bands *bands, int64_t band, int64_t values) {
    const float *weights = bands->weights + band * values;
    int64_t first = 0;
    while (values && weights[values - 1] == 0)
        values--;
    while (first < values && weights[first] == 0)
        first++;
    return (fft_support){first, values - first};
}

#include "fft/out_of_core/halves.h"

#define LONGEST (INT64_C(1) << FFT_MAX_POINTS_LOG2)

static bool is_plain(const fft_problem *problem) {
    bool plain = !problem->power && !problem->frames.hop && !fft_problem_filters(problem) &&
                 !problem->nibbles && problem->format[FFT_OUTPUT] != FFT_INT8;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_side_options *side = &problem->sides[io];
        plain &= !side->plane && !side->shifted;
        for (int axis = 0; axis < problem->rank; axis++)
            plain &= !side->start[axis] && !side->window[axis] &&
                     fft_problem_length(problem, axis, io) ==
                         fft_problem_whole_length(problem, axis, io);
    }
    return plain;
}

// R, as near the square root as the length allows. A real transform needs an even C, since a half
// spectrum holds half of each column.
static int64_t matrix_rows(const fft_problem *problem) {
    int64_t length = problem->axes[0].length;
    int64_t multiple = problem->kind == FFT_C2C ? 1 : 2;
    int64_t best = 0;
    for (int64_t rows = 2; rows * rows <= length; rows++) {
        if (length % rows == 0 && length / rows <= LONGEST) {
            if (length / rows % multiple == 0)
                best = rows;
            else if (rows % multiple == 0)
                best = length / rows;
        }
    }
    return best;
}

static const char *why_not_split(const fft_problem *problem) {
    if (!is_plain(problem))
        return "only a transform without planes, shifts, padding, crops, windows, power, frames, "
               "int4, int8 output or a filter can be split";
    if (problem->rank > 1) {
        int64_t rows = problem->axes[0].length;
        return rows > LONGEST || fft_problem_points(problem) / rows > LONGEST
                   ? "its first axis, and its others together, may have 2^27 points each"
                   : NULL;
    }
    if (problem->kind == FFT_C2C)
        return matrix_rows(problem) ? NULL : "its length is not a product of two from 2 to 2^27";
    fft_io spectrum = problem->kind == FFT_R2C ? FFT_OUTPUT : FFT_INPUT;
    if (problem->axes[0].stride[spectrum] != 2 || FFT_FORMAT_IS_INTEGER(problem->format[spectrum]))
        return "a real transform is split only if its spectrum is dense, and not of integers";
    return matrix_rows(problem) ? NULL : "its length is not an even product of two from 2 to 2^27";
}

int64_t fft_halving_rows(const fft_problem *problem, const char **why_not) {
    *why_not = why_not_split(problem);
    return *why_not ? 0 : problem->rank > 1 ? problem->axes[0].length : matrix_rows(problem);
}

// The output's, unless the arithmetic or the input can hold what that cannot.
static fft_format middle_format(const fft_problem *problem) {
    if (problem->single)
        return FFT_FP32;
    fft_format input = problem->format[FFT_INPUT];
    fft_format output = problem->format[FFT_OUTPUT];
    return output == FFT_FP16 && (input == FFT_BF16 || input == FFT_FP32) ? FFT_FP32 : output;
}

// A stride on the caller's side of a trip, and one in the middle.
static fft_span span_of(int trip, int64_t length, int64_t outside, int64_t middle) {
    return trip == 0 ? (fft_span){length, {outside, middle}}
                     : (fft_span){length, {middle, outside}};
}

// Returns the middle's points.
static int64_t halve_one_axis(const fft_problem *whole, int64_t rows, bool own_middle,
                              fft_trip_problem tasks[2]) {
    const int64_t *strides = whole->axes[0].stride;
    int64_t columns = whole->axes[0].length / rows;
    int64_t kept = whole->kind == FFT_C2C ? rows : rows / 2 + 1;
    int64_t middle = own_middle ? 2 : strides[FFT_OUTPUT];
    int signal_trip = whole->kind == FFT_C2R;
    int spectrum_trip = !signal_trip;
    int64_t row_step = signal_trip == 0 ? middle : columns * middle;
    int64_t column_step = signal_trip == 0 ? kept * middle : middle;
    fft_problem *signal = &tasks[signal_trip].problem;
    fft_problem *spectrum = &tasks[spectrum_trip].problem;
    signal->kind = whole->kind;
    signal->axes[0] = span_of(signal_trip, rows, columns * strides[signal_trip], row_step);
    signal->batch[0] = span_of(signal_trip, columns, strides[signal_trip], column_step);
    spectrum->axes[0] = span_of(spectrum_trip, columns, rows * strides[spectrum_trip], column_step);
    spectrum->batch[0] = span_of(spectrum_trip, kept, strides[spectrum_trip], row_step);
    tasks[spectrum_trip].mirrored[spectrum_trip] = whole->kind != FFT_C2C;
    tasks[0].twiddle_points = whole->axes[0].length;
    return kept * columns;
}

static int64_t halve_axes(const fft_problem *whole, bool own_middle, fft_trip_problem tasks[2]) {
    int signal_trip = whole->kind == FFT_C2R;
    int spectrum_trip = !signal_trip;
    fft_problem *rows = &tasks[signal_trip].problem;
    fft_problem *columns = &tasks[spectrum_trip].problem;
    rows->kind = whole->kind;
    rows->rank = columns->batch_rank = whole->rank - 1;
    int64_t points = 1;
    for (int axis = whole->rank - 1; axis >= 0; axis--) {
        const fft_span *span = &whole->axes[axis];
        int64_t kept = fft_problem_length(whole, axis, (fft_io)spectrum_trip);
        int64_t middle = own_middle ? 2 * points : span->stride[FFT_OUTPUT];
        *(axis ? &rows->axes[axis - 1] : rows->batch) =
            span_of(signal_trip, span->length, span->stride[signal_trip], middle);
        *(axis ? &columns->batch[axis - 1] : columns->axes) =
            span_of(spectrum_trip, kept, span->stride[spectrum_trip], middle);
        points *= kept;
    }
    fft_problem_join_batch(columns);
    return points;
}

fft_halves fft_halve(const fft_problem *problem, int64_t rows, bool in_place) {
    fft_problem whole = fft_problem_placed(problem, in_place);
    fft_format middle = middle_format(&whole);
    fft_halves halves = {0};
    for (int trip = 0; trip < 2; trip++) {
        fft_problem *part = &halves.tasks[trip].problem;
        *part = (fft_problem){.kind = FFT_C2C,
                              .format = {middle, middle},
                              .single = whole.single,
                              .rank = 1,
                              .batch_rank = 1};
        part->format[trip] = whole.format[trip];
    }
    halves.tasks[0].problem.input_offset = whole.input_offset;
    halves.tasks[1].problem.flags_overflow = whole.flags_overflow;

    // One axis is transposed on the way, which in place would overwrite what is yet to be read.
    bool own_middle = middle != whole.format[FFT_OUTPUT] || whole.kind == FFT_C2R ||
                      (whole.rank == 1 && (in_place || whole.kind == FFT_R2C));
    int64_t points = whole.rank == 1 ? halve_one_axis(&whole, rows, own_middle, halves.tasks)
                                     : halve_axes(&whole, own_middle, halves.tasks);
    halves.middle_bytes = own_middle ? (size_t)points * 2 * FFT_FORMAT_BYTES(middle) : 0;
    return halves;
}

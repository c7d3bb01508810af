#include "fft/api/filter.h"

#include "fft/api/arguments.h"
#include "fft/api/types.h"

size_t fft_filter_tap_bytes(const fft_problem *problem) {
    return (size_t)FFT_FORMAT_BYTES(problem->filter.format) * (problem->kind == FFT_R2R ? 1 : 2);
}

static tc_status check_no_filter(const tcfftProblem *options, const fft_problem *problem) {
    if (problem->kind == FFT_R2R)
        return TC_FAIL(TC_INVALID_TYPE,
                       "type is TCFFT_R2R, which only filters; set a tcfftProblem's operation, or "
                       "pass TCFFT_R2C to transform real data");
    return FFT_CHECK_UNSET(
        "the operation is a transform; set operation to TCFFT_CONVOLVE or "
        "TCFFT_CORRELATE",
        FFT_FIELD(options, mode), FFT_AXES(options, filterLength), FFT_FIELD(options, filter),
        FFT_FIELD(options, filterFormat), FFT_FLAG(options, TCFFT_FILTER_PER_CHANNEL),
        FFT_FLAG(options, TCFFT_GATE_INPUT), FFT_FLAG(options, TCFFT_GATE_OUTPUT),
        FFT_FLAG(options, TCFFT_DATA_GRADIENT), FFT_FLAG(options, TCFFT_FILTER_GRADIENT));
}

static tc_status read_gates(const tcfftProblem *options, fft_problem *problem) {
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const bool gated =
            options->flags & (io == FFT_INPUT ? TCFFT_GATE_INPUT : TCFFT_GATE_OUTPUT);
        if (gated && (problem->kind != FFT_R2R || FFT_FORMAT_IS_INTEGER(problem->format[io])))
            return TC_FAIL(TC_INVALID_TYPE,
                           "TCFFT_GATE_%s is set, but a gate is for TCFFT_R2R, and a side of FP16, "
                           "BF16 or FP32",
                           io == FFT_INPUT ? "INPUT" : "OUTPUT");
        problem->sides[io].gated = gated;
    }
    return TC_OK;
}

static tc_status check_gradient(const tcfftProblem *options, const fft_problem *problem) {
    if (FFT_FORMAT_IS_INTEGER(problem->format[FFT_INPUT]) ||
        FFT_FORMAT_IS_INTEGER(problem->format[FFT_OUTPUT]))
        return TC_FAIL(TC_INVALID_TYPE, "inputFormat or outputFormat is an integer, but a gradient "
                                        "needs FP16, BF16 or FP32 on both sides");
    if (options->flags & TCFFT_FILTER_GRADIENT)
        TC_TRY(FFT_CHECK_UNSET("so is TCFFT_FILTER_GRADIENT; make a plan for each gradient",
                               FFT_FLAG(options, TCFFT_DATA_GRADIENT)));
    return FFT_CHECK_UNSET("a gradient is of the mode's own values; clear it",
                           FFT_FLAG(options, TCFFT_POWER), FFT_AXES(options, outputStart),
                           FFT_AXES(options, outputLength));
}

static tc_status check_combination(const tcfftProblem *options, const fft_problem *problem) {
    if (options->operation != TCFFT_CONVOLVE && options->operation != TCFFT_CORRELATE)
        return TC_FAIL(TC_INVALID_VALUE,
                       "operation is %d; pass TCFFT_TRANSFORM, TCFFT_CONVOLVE or TCFFT_CORRELATE",
                       (int)options->operation);
    if ((unsigned)options->mode > TCFFT_CAUSAL)
        return TC_FAIL(
            TC_INVALID_VALUE,
            "mode is %d; pass TCFFT_CIRCULAR, TCFFT_FULL, TCFFT_SAME, TCFFT_VALID or TCFFT_CAUSAL",
            (int)options->mode);
    if (problem->kind != FFT_C2C && problem->kind != FFT_R2R)
        return TC_FAIL(TC_INVALID_TYPE,
                       "type is TCFFT_%s, but a filter's result is as real as its data; pass "
                       "TCFFT_R2R or TCFFT_C2C",
                       problem->kind == FFT_R2C ? "R2C" : "C2R");
    if (options->batchRank == 0)
        TC_TRY(FFT_CHECK_UNSET("batchRank is 0; make the channels the last batch axis",
                               FFT_FLAG(options, TCFFT_FILTER_PER_CHANNEL)));
    return FFT_CHECK_UNSET("it belongs to transforms, and the operation is a filter; clear it",
                           FFT_FIELD(options, hop), FFT_FLAG(options, TCFFT_POLYPHASE),
                           FFT_AXES(options, inputLength), FFT_AXES(options, inputStart),
                           FFT_AXES(options, inputWindow), FFT_AXES(options, outputWindow),
                           FFT_FLAG(options, TCFFT_IFFTSHIFT_INPUT),
                           FFT_FLAG(options, TCFFT_FFTSHIFT_OUTPUT));
}

static tc_status read_taps(const tcfftProblem *options, fft_problem *problem) {
    int64_t room = INT64_C(1) << FFT_MAX_POINTS_LOG2;
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t length = problem->axes[axis].length;
        int64_t taps = options->filterLength[axis] ? options->filterLength[axis] : length;
        TC_TRY(fft_check_size(taps, 1, room, "filterLength", axis,
                              "for the limit of 2^27 taps in a filter"));
        if (options->mode == TCFFT_CIRCULAR || options->mode == TCFFT_VALID)
            TC_TRY(fft_check_size(taps, 1, length, "filterLength", axis,
                                  "the data's length, with TCFFT_CIRCULAR or TCFFT_VALID"));
        problem->filter.taps[axis] = taps;
        room /= taps;
    }
    return TC_OK;
}

// The tails of a linear result may double the limits on the data.
static tc_status check_whole_result(const fft_problem *problem) {
    int64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++)
        points = fft_saturated_product(points, fft_problem_whole_length(problem, axis, FFT_OUTPUT));
    if (problem->rank > 1 && points > INT64_C(2) << FFT_MAX_POINTS_LOG2)
        return TC_FAIL(TC_INVALID_SIZE,
                       "n + filterLength - 1 multiplies up to %lld points, past the limit of 2^%d "
                       "for a rank of %d; filter the data in tiles",
                       (long long)points, FFT_MAX_POINTS_LOG2 + 1, problem->rank);
    int64_t transforms = fft_problem_transforms(problem);
    if (fft_saturated_product(points, transforms) > INT64_C(2) << FFT_MAX_TOTAL_LOG2)
        return TC_FAIL(TC_INVALID_SIZE,
                       "a batch of %lld results of n + filterLength - 1 values passes the limit "
                       "of 2^%d points; split the batch",
                       (long long)transforms, FFT_MAX_TOTAL_LOG2 + 1);
    return TC_OK;
}

static void crop_to_mode(tcfftMode mode, fft_problem *problem) {
    fft_side_options *output = &problem->sides[FFT_OUTPUT];
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t tail = problem->filter.taps[axis] - 1;
        if (mode >= TCFFT_SAME) {
            output->start[axis] = mode == TCFFT_SAME ? tail / 2 : mode == TCFFT_VALID ? tail : 0;
            output->length[axis] = problem->axes[axis].length - (mode == TCFFT_VALID ? tail : 0);
        }
    }
}

tc_status fft_read_filter(const fft_request *request, fft_problem *problem) {
    const tcfftProblem *options = &request->options;
    if (options->operation == TCFFT_TRANSFORM)
        return check_no_filter(options, problem);
    TC_TRY(check_combination(options, problem));
    fft_filter *filter = &problem->filter;
    filter->correlates = options->operation == TCFFT_CORRELATE;
    filter->circular = options->mode == TCFFT_CIRCULAR;
    filter->per_channel = options->flags & TCFFT_FILTER_PER_CHANNEL;
    filter->is_gradient = options->flags & TCFFT_FILTER_GRADIENT;
    if (options->flags & (TCFFT_DATA_GRADIENT | TCFFT_FILTER_GRADIENT))
        TC_TRY(check_gradient(options, problem));
    TC_TRY(read_gates(options, problem));
    TC_TRY(fft_read_float_format((int)options->filterFormat, "filterFormat", &filter->format));
    TC_TRY(tc_check_alignment(options->filter, fft_filter_tap_bytes(problem), "filter"));
    TC_TRY(read_taps(options, problem));
    TC_TRY(check_whole_result(problem));
    crop_to_mode(options->mode, problem);
    return TC_OK;
}

static void exchange(int64_t *a, int64_t *b) {
    const int64_t first = *a;
    *a = *b;
    *b = first;
}

// The data's gradient is the other operation on the result's, from side to side the other way.
// Where a linear result starts at s, the gradient starts at taps - 1 - s.
static void transpose(fft_problem *problem) {
    const fft_problem forward = *problem;
    problem->filter.correlates = !forward.filter.correlates;
    problem->filter.is_transposed = true;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_io other = io == FFT_INPUT ? FFT_OUTPUT : FFT_INPUT;
        problem->format[io] = forward.format[other];
        problem->sides[io] = (fft_side_options){.plane = forward.sides[other].plane,
                                                .gated = forward.sides[other].gated};
    }
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        exchange(&problem->axes[axis].stride[FFT_INPUT], &problem->axes[axis].stride[FFT_OUTPUT]);
        exchange(&problem->batch[axis].stride[FFT_INPUT], &problem->batch[axis].stride[FFT_OUTPUT]);
    }
    for (int axis = 0; axis < problem->rank && !forward.filter.circular; axis++) {
        problem->axes[axis].length = fft_problem_length(&forward, axis, FFT_OUTPUT);
        problem->sides[FFT_OUTPUT].start[axis] =
            forward.filter.taps[axis] - 1 - forward.sides[FFT_OUTPUT].start[axis];
        problem->sides[FFT_OUTPUT].length[axis] = forward.axes[axis].length;
    }
}

// These options take the data whole, and not in pieces.
static const char *whole_data_option(const fft_problem *problem) {
    return problem->filter.is_gradient ? "TCFFT_FILTER_GRADIENT"
           : problem->sides[FFT_INPUT].gated || problem->sides[FFT_OUTPUT].gated ? "a gate"
           : problem->nibbles                                                    ? "TCFFT_INT4"
           : problem->format[FFT_OUTPUT] == FFT_INT8                             ? "int8 output"
                                                                                 : NULL;
}

tc_status fft_finish_filter(const tcfftProblem *options, fft_problem *problem) {
    if (!fft_problem_filters(problem))
        return TC_OK;
    if (options->flags & TCFFT_DATA_GRADIENT) {
        transpose(problem);
        TC_TRY(check_whole_result(problem));
    }
    int64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++)
        points *= fft_problem_whole_length(problem, axis, FFT_OUTPUT);
    if (whole_data_option(problem) && points > INT64_C(1) << FFT_MAX_POINTS_LOG2)
        return TC_FAIL(TC_INVALID_SIZE,
                       "the filter's whole result has %lld points, past the limit of 2^%d with %s; "
                       "filter the data in pieces",
                       (long long)points, FFT_MAX_POINTS_LOG2, whole_data_option(problem));
    return TC_OK;
}

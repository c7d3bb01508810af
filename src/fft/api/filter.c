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
    return FFT_CHECK_UNSET("the operation is a transform; set operation to TCFFT_CONVOLVE or "
                           "TCFFT_CORRELATE",
                           FFT_FIELD(options, mode), FFT_AXES(options, filterLength),
                           FFT_FIELD(options, filter), FFT_FIELD(options, filterFormat),
                           FFT_FLAG(options, TCFFT_FILTER_PER_CHANNEL));
}

static tc_status check_combination(const tcfftProblem *options, const fft_problem *problem) {
    if (options->operation != TCFFT_CONVOLVE && options->operation != TCFFT_CORRELATE)
        return TC_FAIL(TC_INVALID_VALUE,
                       "operation is %d; pass TCFFT_TRANSFORM, TCFFT_CONVOLVE or TCFFT_CORRELATE",
                       (int)options->operation);
    if ((unsigned)options->mode > TCFFT_VALID)
        return TC_FAIL(TC_INVALID_VALUE,
                       "mode is %d; pass TCFFT_CIRCULAR, TCFFT_FULL, TCFFT_SAME or TCFFT_VALID",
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
                           FFT_FIELD(options, hop), FFT_AXES(options, inputLength),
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
        if (mode == TCFFT_SAME || mode == TCFFT_VALID) {
            output->start[axis] = mode == TCFFT_SAME ? tail / 2 : tail;
            output->length[axis] = problem->axes[axis].length - (mode == TCFFT_SAME ? 0 : tail);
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
    TC_TRY(fft_read_float_format((int)options->filterFormat, "filterFormat", &filter->format));
    TC_TRY(tc_check_alignment(options->filter, fft_filter_tap_bytes(problem), "filter"));
    TC_TRY(read_taps(options, problem));
    TC_TRY(check_whole_result(problem));
    crop_to_mode(options->mode, problem);
    return TC_OK;
}

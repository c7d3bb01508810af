#include "fft/api/request.h"

#include "fft/api/arguments.h"
#include "fft/api/bands.h"
#include "fft/api/filter.h"
#include "fft/api/frames.h"
#include "fft/api/layout.h"
#include "fft/api/placement.h"
#include "fft/api/sides.h"
#include "fft/api/types.h"
#include "fft/out_of_core/streamed.h"

#define WITH_BUDGET \
    ". For up to 2^32 points, set tcfftProblem.memoryBudget and call tcfftExecHost on host data"

static const char *length_name(const fft_request *request, int axis) {
    static const char indexed[][sizeof "n[0]"] = {"n[0]", "n[1]", "n[2]"};
    return request->length_names ? request->length_names[axis] : indexed[axis];
}

static const char *batch_name(const fft_request *request, int axis) {
    static const char indexed[][sizeof "batch[0]"] = {"batch[0]", "batch[1]", "batch[2]"};
    return request->batch_rank == 1 ? "batch" : indexed[axis];
}

static tc_status count_points(const fft_request *request, int64_t *points) {
    const bool transforms = request->options.operation == TCFFT_TRANSFORM;
    const bool streams = request->options.memoryBudget;
    // A long signal is filtered in pieces.
    bool in_pieces = !transforms && request->rank == 1;
    int limit_log2 = in_pieces ? FFT_MAX_TOTAL_LOG2 : FFT_MAX_POINTS_LOG2;
    if (streams && transforms)
        limit_log2 = FFT_MAX_STREAMED_POINTS_LOG2;
    const int64_t limit = INT64_C(1) << limit_log2;
    *points = 1;
    for (int axis = 0; axis < request->rank; axis++) {
        long long length = request->n[axis];
        if (length <= 0)
            return TC_FAIL(TC_INVALID_SIZE, "%s is %lld; a length must be at least 1",
                           length_name(request, axis), length);
        if (length > limit / *points)
            return TC_FAIL(TC_INVALID_SIZE,
                           "%s is %lld, which takes one transform past the limit of 2^%d points; "
                           "it can be at most %lld%s",
                           length_name(request, axis), length, limit_log2,
                           (long long)(limit / *points), transforms && !streams ? WITH_BUDGET : "");
        *points *= length;
    }
    return TC_OK;
}

static tc_status count_transforms(const fft_request *request, int64_t points, int64_t *batch) {
    *batch = 1;
    for (int axis = 0; axis < request->batch_rank; axis++) {
        if (request->batch[axis] < 0)
            return TC_FAIL(TC_INVALID_SIZE, "%s is %lld; it must be 0 or more",
                           batch_name(request, axis), request->batch[axis]);
        if (request->batch[axis] == 0)
            *batch = 0;
    }
    for (int axis = 0; axis < request->batch_rank && *batch != 0; axis++) {
        long long most = (INT64_C(1) << FFT_MAX_TOTAL_LOG2) / points / *batch;
        if (request->batch[axis] > most)
            return TC_FAIL(TC_INVALID_SIZE,
                           "%s is %lld, which takes the whole batch past the limit of 2^%d "
                           "points; it can be at most %lld",
                           batch_name(request, axis), request->batch[axis], FFT_MAX_TOTAL_LOG2,
                           most);
        *batch *= request->batch[axis];
    }
    return TC_OK;
}

// An empty batch keeps none of its axes, whose other lengths are under no limit.
static void copy_lengths(const fft_request *request, int64_t transforms, fft_problem *problem) {
    problem->rank = request->rank;
    for (int axis = 0; axis < request->rank; axis++)
        problem->axes[axis].length = request->n[axis];
    bool keeps_axes = transforms > 0 && request->batch_rank > 0;
    problem->batch_rank = keeps_axes ? request->batch_rank : 1;
    for (int axis = 0; axis < problem->batch_rank; axis++)
        problem->batch[axis].length = keeps_axes ? request->batch[axis] : transforms;
}

static tc_status read_request(const fft_request *request, fft_problem *problem) {
    int64_t points;
    int64_t transforms;
    const tcfftProblem *options = &request->options;
    if (options->memoryBudget)
        TC_TRY(FFT_CHECK_UNSET(
            "so is memoryBudget, and it applies only to data on the GPU; clear it",
            FFT_FLAG(options, TCFFT_VARIABLE_LENGTH), FFT_FLAG(options, TCFFT_WINDOW_PER_CALL),
            FFT_FLAG(options, TCFFT_TRACK_CALLS), FFT_FLAG(options, TCFFT_CROSS_SPECTRUM),
            FFT_FLAG(options, TCFFT_GATE_INPUT), FFT_FLAG(options, TCFFT_GATE_OUTPUT),
            FFT_FLAG(options, TCFFT_FILTER_GRADIENT)));
    TC_TRY(count_points(request, &points));
    TC_TRY(count_transforms(request, points, &transforms));
    copy_lengths(request, transforms, problem);
    // Each of these needs what the ones before it have set.
    TC_TRY(fft_read_types(request, problem));
    TC_TRY(fft_read_filter(request, problem));
    TC_TRY(fft_read_sides(request, problem));
    TC_TRY(fft_read_frames(request, problem));
    TC_TRY(fft_read_bands(options, problem));
    TC_TRY(fft_read_layouts(request, problem));
    TC_TRY(fft_finish_filter(options, problem));
    return fft_check_windows(problem);
}

fft_parsed fft_request_check(const fft_request *request) {
    const tcfftProblem *options = &request->options;
    fft_parsed parsed = {.filter = options->filter,
                         .overflow_flag = options->overflowFlag,
                         .memory_budget = options->memoryBudget,
                         .tracks_calls = options->flags & TCFFT_TRACK_CALLS};
    parsed.status = read_request(request, &parsed.problem);
    if (parsed.status == TC_OK) {
        fft_problem_join_batch(&parsed.problem);
        parsed.why_not_in_place =
            fft_why_not_in_place(&parsed.problem, options->flags & TCFFT_OUT_OF_PLACE_ONLY);
        parsed.problem.out_of_place_only = parsed.why_not_in_place != NULL;
        parsed.problem.pads_in_place &= !parsed.problem.out_of_place_only;
    }
    return parsed;
}

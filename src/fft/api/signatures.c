#include "fft/api/signatures.h"

#include <string.h>

#include "fft/api/arguments.h"
#include "fft/api/types.h"

#define KNOWN_FLAGS                                                                               \
    (TCFFT_OUT_OF_PLACE_ONLY | TCFFT_PLANAR_INPUT | TCFFT_PLANAR_OUTPUT | TCFFT_IFFTSHIFT_INPUT | \
     TCFFT_FFTSHIFT_OUTPUT | TCFFT_POWER | TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES |            \
     TCFFT_SUM_FRAMES | TCFFT_OVERLAP_ADD | TCFFT_DIVIDE_BY_WINDOW | TCFFT_FILTER_PER_CHANNEL |   \
     TCFFT_VARIABLE_LENGTH | TCFFT_WINDOW_PER_CALL | TCFFT_TRACK_CALLS | TCFFT_POLYPHASE |        \
     TCFFT_CROSS_SPECTRUM | TCFFT_GATE_INPUT | TCFFT_GATE_OUTPUT | TCFFT_DATA_GRADIENT |          \
     TCFFT_FILTER_GRADIENT | TCFFT_REAL_INPUT)

// `status` says whether the arguments could be read into `request` at all.
static fft_parsed finish(tc_status status, const fft_request *request) {
    return status == TC_OK ? fft_request_check(request) : (fft_parsed){.status = status};
}

static tc_status check_rank(int rank, int least, const char *name) {
    if (rank >= least && rank <= FFT_MAX_RANK)
        return TC_OK;
    return TC_FAIL(TC_INVALID_VALUE, "%s is %d; it must be from %d to %d", name, rank, least,
                   FFT_MAX_RANK);
}

// Catches a forgotten rank, which would otherwise plan a smaller transform without a word.
static tc_status check_unused_axes(const long long *values, int rank, const char *name,
                                   const char *rank_name) {
    for (int axis = FFT_MAX_RANK - 1; axis >= rank; axis--)
        if (values[axis] != 0)
            return TC_FAIL(TC_INVALID_VALUE, "%s[%d] is %lld but %s is %d; set %s to %d to use it",
                           name, axis, values[axis], rank_name, rank, rank_name, axis + 1);
    return TC_OK;
}

static tc_status check_unused_windows(const float *const *windows, int rank, const char *name) {
    for (int axis = FFT_MAX_RANK - 1; axis >= rank; axis--)
        if (windows[axis])
            return TC_FAIL(TC_INVALID_VALUE,
                           "%s[%d] is set but rank is %d; set rank to %d to use it", name, axis,
                           rank, axis + 1);
    return TC_OK;
}

static fft_layout read_strides(const long long *strides, const long long *batch_strides,
                               long long frame_stride, long long plane) {
    fft_layout layout = {.form = FFT_DENSE, .frame_stride = frame_stride, .plane = plane};
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        layout.strides[axis] = strides[axis];
        layout.batch_strides[axis] = batch_strides[axis];
        if (strides[axis] || batch_strides[axis])
            layout.form = FFT_STRIDED;
    }
    return layout;
}

static tc_status check_axes(const tcfftProblem *problem, int rank) {
    int batch_rank = problem->batchRank;
    TC_TRY(check_rank(rank, 1, "rank"));
    TC_TRY(check_rank(batch_rank, 0, "batchRank"));
    TC_TRY(check_unused_axes(problem->n, rank, "n", "rank"));
    TC_TRY(check_unused_axes(problem->inputStride, rank, "inputStride", "rank"));
    TC_TRY(check_unused_axes(problem->outputStride, rank, "outputStride", "rank"));
    TC_TRY(check_unused_axes(problem->inputStart, rank, "inputStart", "rank"));
    TC_TRY(check_unused_axes(problem->inputLength, rank, "inputLength", "rank"));
    TC_TRY(check_unused_axes(problem->outputStart, rank, "outputStart", "rank"));
    TC_TRY(check_unused_axes(problem->outputLength, rank, "outputLength", "rank"));
    TC_TRY(check_unused_axes(problem->filterLength, rank, "filterLength", "rank"));
    TC_TRY(check_unused_windows(problem->inputWindow, rank, "inputWindow"));
    TC_TRY(check_unused_windows(problem->outputWindow, rank, "outputWindow"));
    TC_TRY(check_unused_axes(problem->batch, batch_rank, "batch", "batchRank"));
    TC_TRY(
        check_unused_axes(problem->inputBatchStride, batch_rank, "inputBatchStride", "batchRank"));
    return check_unused_axes(problem->outputBatchStride, batch_rank, "outputBatchStride",
                             "batchRank");
}

static tc_status read_problem(const tcfftProblem *given, fft_request *request) {
    const size_t first_version_bytes = offsetof(tcfftProblem, inputFormat);
    TC_TRY(TC_CHECK_NOT_NULL(given, "problem", "the address of a tcfftProblem"));
    tcfftProblem problem;
    TC_TRY(tc_read_struct(&problem, given, first_version_bytes, sizeof problem, "problem",
                          "tcfftProblem"));

    TC_TRY(tc_check_flags(problem.flags, KNOWN_FLAGS, "problem->flags"));
    if (problem.reserved || problem.reserved2)
        return TC_FAIL(TC_INVALID_VALUE, "problem->reserved%s is %d; leave it zero",
                       problem.reserved ? "" : "2",
                       problem.reserved ? problem.reserved : problem.reserved2);
    request->rank = problem.rank ? problem.rank : 1;
    request->batch_rank = problem.batchRank;
    TC_TRY(check_axes(&problem, request->rank));
    memcpy(request->n, problem.n, sizeof request->n);
    memcpy(request->batch, problem.batch, sizeof request->batch);
    request->layout[FFT_INPUT] = read_strides(problem.inputStride, problem.inputBatchStride,
                                              problem.frameStride, problem.inputPlane);
    request->layout[FFT_OUTPUT] = read_strides(problem.outputStride, problem.outputBatchStride,
                                               problem.frameStride, problem.outputPlane);
    request->type = problem.type ? problem.type : TCFFT_C2C;
    request->format[FFT_INPUT] = problem.inputFormat;
    request->format[FFT_OUTPUT] = problem.outputFormat;
    request->options = problem;
    return TC_OK;
}

fft_parsed fft_parse_problem(const tcfftProblem *problem) {
    fft_request request = {0};
    return finish(read_problem(problem, &request), &request);
}

// For the calls whose type gives the formats too.
static void split_type(fft_request *request) {
    tcfftType kind = (tcfftType)fft_type_without_format((int)request->type);
    request->format[FFT_INPUT] = request->format[FFT_OUTPUT] =
        kind == request->type ? TCFFT_FP16 : TCFFT_FP32;
    request->type = kind;
}

static fft_parsed parse_basic(fft_request request) {
    static const char *const names[FFT_MAX_RANK] = {"nx", "ny", "nz"};
    request.length_names = names;
    split_type(&request);
    return finish(TC_OK, &request);
}

fft_parsed fft_parse_1d(int nx, tcfftType type, int batch) {
    return parse_basic(
        (fft_request){.rank = 1, .n = {nx}, .type = type, .batch_rank = 1, .batch = {batch}});
}

fft_parsed fft_parse_2d(int nx, int ny, tcfftType type) {
    return parse_basic((fft_request){.rank = 2, .n = {nx, ny}, .type = type});
}

fft_parsed fft_parse_3d(int nx, int ny, int nz, tcfftType type) {
    return parse_basic((fft_request){.rank = 3, .n = {nx, ny, nz}, .type = type});
}

static fft_layout read_side(fft_side64 side, int rank) {
    fft_layout layout = {.form = side.embed ? FFT_EMBEDDED : FFT_DENSE,
                         .stride = side.stride,
                         .distance = side.distance};
    for (int axis = 1; side.embed && axis < rank; axis++)
        layout.embed[axis] = side.embed[axis];
    return layout;
}

static tc_status read_many(int rank, const long long *n, fft_side64 input, fft_side64 output,
                           long long batch, fft_request *request) {
    TC_TRY(check_rank(rank, 1, "rank"));
    TC_TRY(TC_CHECK_NOT_NULL(n, "n", "an array with one length for each axis"));
    request->rank = rank;
    memcpy(request->n, n, (size_t)rank * sizeof *n);
    request->batch_rank = 1;
    request->batch[0] = batch;
    request->layout[FFT_INPUT] = read_side(input, rank);
    request->layout[FFT_OUTPUT] = read_side(output, rank);
    return TC_OK;
}

fft_parsed fft_parse_many64(int rank, const long long *n, fft_side64 input, fft_side64 output,
                            tcfftType type, long long batch) {
    fft_request request = {.type = type};
    split_type(&request);
    return finish(read_many(rank, n, input, output, batch, &request), &request);
}

fft_parsed fft_parse_typed(int rank, const long long *n, fft_side64 input, fft_side64 output,
                           fft_data_types types, long long batch) {
    fft_request request = {
        .typed = true, .data_type = {types.input, types.output}, .execution_type = types.execution};
    return finish(read_many(rank, n, input, output, batch, &request), &request);
}

static const long long *widen(const int *narrow, int count, long long *wide) {
    for (int i = 0; narrow && i < count; i++)
        wide[i] = narrow[i];
    return narrow ? wide : NULL;
}

fft_parsed fft_parse_many(int rank, const int *n, fft_side input, fft_side output, tcfftType type,
                          int batch) {
    tc_status status = check_rank(rank, 1, "rank");
    if (status != TC_OK)
        return (fft_parsed){.status = status};
    long long lengths[FFT_MAX_RANK];
    long long input_embed[FFT_MAX_RANK];
    long long output_embed[FFT_MAX_RANK];
    return fft_parse_many64(
        rank, widen(n, rank, lengths),
        (fft_side64){widen(input.embed, rank, input_embed), input.stride, input.distance},
        (fft_side64){widen(output.embed, rank, output_embed), output.stride, output.distance}, type,
        batch);
}

#include "fft/api/sides.h"

#include <math.h>

#include "fft/api/arguments.h"
#include "fft/api/types.h"

static tc_status read_offset(const tcfftProblem *options, fft_problem *problem) {
    fft_format format = problem->format[FFT_INPUT];
    if (!FFT_FORMAT_IS_INTEGER(format))
        return FFT_CHECK_UNSET("it applies to integers only; clear it, or set inputFormat",
                               FFT_FIELD(options, inputOffset));
    const int least = problem->nibbles ? -8 : FFT_FORMAT_LEAST(format);
    const int most = problem->nibbles ? 7 : FFT_FORMAT_MOST(format);
    if (!(options->inputOffset >= least && options->inputOffset <= most))
        return TC_FAIL(TC_INVALID_VALUE, "inputOffset is %g; for %s it must be from %d to %d",
                       options->inputOffset, problem->nibbles ? "int4" : fft_format_name(format),
                       least, most);
    problem->input_offset = (float)options->inputOffset;
    return TC_OK;
}

static tc_status check_nibbles(const tcfftProblem *options, const fft_problem *problem) {
    if (fft_problem_is_real(problem, FFT_INPUT))
        return TC_FAIL(TC_INVALID_TYPE,
                       "inputFormat is TCFFT_INT4, which holds complex values, but "
                       "the input is real; unpack it to TCFFT_INT8");
    return FFT_CHECK_UNSET("inputFormat is TCFFT_INT4; clear it, or unpack the input to TCFFT_INT8",
                           FFT_FLAG(options, TCFFT_PLANAR_INPUT),
                           FFT_FLAG(options, TCFFT_VARIABLE_LENGTH));
}

static tc_status check_polyphase(const tcfftProblem *options, const fft_problem *problem) {
    if (problem->rank > 1 || problem->kind == FFT_C2R)
        return TC_FAIL(TC_INVALID_VALUE,
                       "TCFFT_POLYPHASE is set, but it sums blocks of a signal; it "
                       "needs a rank of 1, and TCFFT_C2C or TCFFT_R2C");
    return FFT_CHECK_UNSET("so is TCFFT_POLYPHASE; clear one of the two",
                           FFT_FLAG(options, TCFFT_OVERLAP_ADD),
                           FFT_FLAG(options, TCFFT_VARIABLE_LENGTH));
}

// Only FP32 kernels take it.
static tc_status read_real_input(const tcfftProblem *options, fft_problem *problem) {
    if (problem->kind != FFT_C2C)
        return TC_FAIL(TC_INVALID_VALUE,
                       "TCFFT_REAL_INPUT is set, but it applies to TCFFT_C2C only; clear it");
    problem->real_input = problem->single = true;
    return FFT_CHECK_UNSET("so is TCFFT_REAL_INPUT; clear one of the two", FFT_FIELD(options, hop),
                           FFT_FIELD(options, operation), FFT_FIELD(options, memoryBudget),
                           FFT_FLAG(options, TCFFT_POLYPHASE));
}

static tc_status read_power(const tcfftProblem *options, fft_problem *problem) {
    if (!(options->flags & TCFFT_POWER))
        return TC_OK;
    if (fft_problem_is_real(problem, FFT_OUTPUT))
        return TC_FAIL(TC_INVALID_VALUE, "TCFFT_POWER is set, but the result is real; it needs "
                                         "TCFFT_C2C or TCFFT_R2C");
    if (problem->format[FFT_OUTPUT] != FFT_FP32)
        return TC_FAIL(TC_INVALID_VALUE,
                       "TCFFT_POWER is set, but outputFormat is %s; power is stored as TCFFT_FP32",
                       fft_format_name(problem->format[FFT_OUTPUT]));
    problem->power = true;
    return TC_OK;
}

static tc_status read_planar(const fft_request *request, fft_io io, fft_problem *problem) {
    const char *flag = io == FFT_INPUT ? "TCFFT_PLANAR_INPUT" : "TCFFT_PLANAR_OUTPUT";
    bool planar =
        request->options.flags & (io == FFT_INPUT ? TCFFT_PLANAR_INPUT : TCFFT_PLANAR_OUTPUT);
    long long plane = request->layout[io].plane;
    if (planar && fft_problem_is_real(problem, io))
        return TC_FAIL(TC_INVALID_VALUE, "%s is set, but the %s is real; clear it", flag,
                       fft_side_name(io));
    if (plane && !planar)
        return TC_FAIL(TC_INVALID_VALUE, "%sPlane is set, but %s is not; set both or neither",
                       fft_side_name(io), flag);
    if (plane < 0)
        return TC_FAIL(TC_INVALID_VALUE,
                       "%sPlane is %lld; the imaginary parts must come after the real ones",
                       fft_side_name(io), plane);
    problem->sides[io].plane = planar;
    return TC_OK;
}

static tc_status read_shifts(const tcfftProblem *options, fft_problem *problem) {
    bool input = options->flags & TCFFT_IFFTSHIFT_INPUT;
    bool output = options->flags & TCFFT_FFTSHIFT_OUTPUT;
    problem->sides[FFT_INPUT].shifted = input;
    problem->sides[FFT_OUTPUT].shifted = output;
    if (problem->rank > 1)
        return TC_OK;
    return FFT_CHECK_UNSET("that side's only axis is a half spectrum, which is never shifted; "
                           "clear it",
                           {"TCFFT_IFFTSHIFT_INPUT", input && problem->kind == FFT_C2R},
                           {"TCFFT_FFTSHIFT_OUTPUT", output && problem->kind == FFT_R2C});
}

// An axis that keeps all its values gets a length of 0, so that a plain transform stays plain.
static void keep(fft_problem *problem, int axis, fft_io io, int64_t length) {
    bool all = length == fft_problem_whole_length(problem, axis, io);
    problem->sides[io].length[axis] = all ? 0 : length;
}

static tc_status read_padding(const tcfftProblem *options, int axis, fft_problem *problem) {
    int64_t whole = fft_problem_whole_length(problem, axis, FFT_INPUT);
    int64_t start = options->inputStart[axis];
    TC_TRY(fft_check_size(start, 0, whole - 1, "inputStart", axis, "the transform's last value"));
    if (start)
        TC_TRY(FFT_CHECK_UNSET("so is inputStart; clear one of the two", FFT_FIELD(options, hop),
                               FFT_FLAG(options, TCFFT_POLYPHASE)));
    int64_t length = options->inputLength[axis] ? options->inputLength[axis] : whole - start;
    if (options->flags & TCFFT_POLYPHASE)
        TC_TRY(fft_check_size(length, 1, INT64_C(1) << FFT_MAX_POINTS_LOG2, "inputLength", axis,
                              "for the limit of 2^27 taps"));
    else
        TC_TRY(fft_check_size(length, 1, whole - start, "inputLength", axis,
                              start
                                  ? "the values that the transform takes from inputStart on"
                                  : "the values that the transform takes without TCFFT_POLYPHASE"));
    problem->sides[FFT_INPUT].start[axis] = start;
    keep(problem, axis, FFT_INPUT, length);
    return TC_OK;
}

static tc_status read_crop(const tcfftProblem *options, int axis, fft_problem *problem) {
    int64_t values = fft_problem_length(problem, axis, FFT_OUTPUT);
    int64_t start = options->outputStart[axis];
    TC_TRY(fft_check_size(start, 0, values - 1, "outputStart", axis, "the result's last value"));
    int64_t length = options->outputLength[axis] ? options->outputLength[axis] : values - start;
    TC_TRY(fft_check_size(length, 1, values - start, "outputLength", axis,
                          "the result's values from outputStart on"));
    problem->sides[FFT_OUTPUT].start[axis] += start;
    keep(problem, axis, FFT_OUTPUT, length);
    return TC_OK;
}

tc_status fft_read_sides(const fft_request *request, fft_problem *problem) {
    const tcfftProblem *options = &request->options;
    if (options->flags & TCFFT_REAL_INPUT)
        TC_TRY(read_real_input(options, problem));
    if (problem->nibbles)
        TC_TRY(check_nibbles(options, problem));
    if (options->flags & TCFFT_POLYPHASE)
        TC_TRY(check_polyphase(options, problem));
    TC_TRY(read_offset(options, problem));
    TC_TRY(read_power(options, problem));
    TC_TRY(read_planar(request, FFT_INPUT, problem));
    TC_TRY(read_planar(request, FFT_OUTPUT, problem));
    TC_TRY(read_shifts(options, problem));
    for (int axis = 0; axis < problem->rank; axis++) {
        TC_TRY(read_padding(options, axis, problem));
        TC_TRY(read_crop(options, axis, problem));
        problem->sides[FFT_INPUT].window[axis] = options->inputWindow[axis];
        problem->sides[FFT_OUTPUT].window[axis] = options->outputWindow[axis];
    }
    problem->flags_overflow = options->overflowFlag != NULL;
    return tc_check_alignment(options->overflowFlag, sizeof(int), "overflowFlag");
}

tc_status fft_check_windows(const fft_problem *problem) {
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        for (int axis = 0; axis < problem->rank; axis++) {
            const float *window = problem->sides[io].window[axis];
            int64_t length = window ? fft_problem_length(problem, axis, io) : 0;
            for (int64_t i = 0; i < length; i++)
                if (!isfinite(window[i]))
                    return TC_FAIL(TC_INVALID_VALUE,
                                   "%sWindow[%d][%lld] is %g; a window must be finite",
                                   fft_side_name(io), axis, (long long)i, window[i]);
        }
    }
    return TC_OK;
}

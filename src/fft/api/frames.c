#include "fft/api/frames.h"

#include "fft/api/arguments.h"
#include "fft/api/types.h"

#define MAX_SAMPLES (INT64_C(1) << FFT_MAX_TOTAL_LOG2)
#define SAMPLE_LIMIT "for the limit of 2^40 samples in a signal"

static tc_status check_no_frames(const tcfftProblem *options) {
    return FFT_CHECK_UNSET(
        "hop is 0, so there are no frames; set hop", FFT_FIELD(options, signalLength),
        FFT_FIELD(options, frames), FFT_FIELD(options, frameStride),
        FFT_FLAG(options, TCFFT_CENTER_FRAMES), FFT_FLAG(options, TCFFT_REFLECT_EDGES),
        FFT_FLAG(options, TCFFT_SUM_FRAMES), FFT_FLAG(options, TCFFT_OVERLAP_ADD),
        FFT_FLAG(options, TCFFT_DIVIDE_BY_WINDOW), FFT_FLAG(options, TCFFT_VARIABLE_LENGTH),
        FFT_FLAG(options, TCFFT_WINDOW_PER_CALL), FFT_FLAG(options, TCFFT_CROSS_SPECTRUM));
}

static tc_status check_cross_spectrum(const tcfftProblem *options, const fft_problem *problem) {
    if (!problem->frames.summed || problem->format[FFT_OUTPUT] != FFT_FP32)
        return TC_FAIL(TC_INVALID_VALUE,
                       "TCFFT_CROSS_SPECTRUM is set, but it is a sum in FP32; set "
                       "TCFFT_SUM_FRAMES, and outputFormat to TCFFT_FP32");
    return FFT_CHECK_UNSET("so is TCFFT_CROSS_SPECTRUM; clear one of the two",
                           FFT_FLAG(options, TCFFT_POWER),
                           FFT_FLAG(options, TCFFT_VARIABLE_LENGTH));
}

static tc_status check_combination(const tcfftProblem *options, const fft_problem *problem) {
    if (problem->rank > 1)
        return TC_FAIL(TC_INVALID_VALUE, "hop is set, but rank is %d; frames need a rank of 1",
                       problem->rank);
    if (problem->frames.crosses)
        TC_TRY(check_cross_spectrum(options, problem));
    const fft_io signal = problem->frames.signal;
    if (problem->frames.window_per_call && problem->sides[signal].window[0])
        return TC_FAIL(TC_INVALID_VALUE,
                       "TCFFT_WINDOW_PER_CALL is set, but so is %sWindow[0]; clear one of the two",
                       fft_side_name(signal));
    if (signal == FFT_OUTPUT) {
        TC_TRY(FFT_CHECK_UNSET("the output of TCFFT_R2C is a half spectrum, not a signal; pass "
                               "TCFFT_C2R or TCFFT_C2C",
                               {"TCFFT_OVERLAP_ADD", problem->kind == FFT_R2C}));
        TC_TRY(FFT_CHECK_UNSET("with TCFFT_OVERLAP_ADD the frames are added up to a signal, not "
                               "taken from one; clear one of the two",
                               FFT_FLAG(options, TCFFT_SUM_FRAMES),
                               FFT_FLAG(options, TCFFT_POWER)));
        TC_TRY(FFT_CHECK_UNSET(
            "so is TCFFT_DIVIDE_BY_WINDOW; clear one of the two",
            {"TCFFT_REFLECT_EDGES", problem->frames.reflects && problem->frames.divides}));
        return FFT_CHECK_UNSET("outputWindow[0] is NULL; pass a window, of ones for an average",
                               {"TCFFT_DIVIDE_BY_WINDOW", problem->frames.divides &&
                                                              !options->outputWindow[0] &&
                                                              !problem->frames.window_per_call});
    }
    TC_TRY(FFT_CHECK_UNSET("the input of TCFFT_C2R is a half spectrum, not a signal; set "
                           "TCFFT_OVERLAP_ADD to add its frames up",
                           {"hop", problem->kind == FFT_C2R}));
    TC_TRY(FFT_CHECK_UNSET("TCFFT_POWER is not; only power is summed, or a cross-spectrum",
                           {"TCFFT_SUM_FRAMES", problem->frames.summed && !problem->power &&
                                                    !problem->frames.crosses}));
    return FFT_CHECK_UNSET("TCFFT_OVERLAP_ADD is not; set both, or clear it",
                           FFT_FLAG(options, TCFFT_DIVIDE_BY_WINDOW));
}

static tc_status check_frame_stride(const fft_request *request, const fft_problem *problem) {
    long long stride = request->options.frameStride;
    fft_io framed = problem->frames.signal == FFT_INPUT ? FFT_OUTPUT : FFT_INPUT;
    if (problem->frames.summed)
        return FFT_CHECK_UNSET("TCFFT_SUM_FRAMES stores no frames; clear it",
                               FFT_FIELD(&request->options, frameStride));
    if (stride < 0)
        return TC_FAIL(TC_INVALID_VALUE, "frameStride is %lld; a stride must not be negative",
                       stride);
    if (stride && request->layout[framed].form == FFT_DENSE)
        return TC_FAIL(TC_INVALID_VALUE,
                       "frameStride is set, but %sStride is not; a strided side needs all of its "
                       "strides",
                       fft_side_name(framed));
    return TC_OK;
}

// Centring adds -first samples at each end of the signal.
static int64_t fitting_frames(const fft_frames *frames, int64_t length) {
    int64_t spare = frames->signal_length - 2 * frames->first - length;
    return spare < 0 ? 0 : spare / frames->hop + 1;
}

static tc_status count_frames(int64_t length, fft_frames *frames) {
    if (frames->signal == FFT_INPUT) {
        TC_TRY(fft_check_size(frames->signal_length, 1, MAX_SAMPLES, "signalLength", -1,
                              SAMPLE_LIMIT));
        if (!frames->count)
            frames->count = fitting_frames(frames, length);
        if (!frames->count)
            return TC_FAIL(TC_INVALID_SIZE,
                           "signalLength is %lld, so no frame of %lld samples fits; set frames to "
                           "read zeros past the end",
                           (long long)frames->signal_length, (long long)length);
    }
    return fft_check_size(frames->count, 1, MAX_SAMPLES / frames->hop + 1, "frames", -1,
                          SAMPLE_LIMIT);
}

static tc_status check_points(const fft_problem *problem) {
    int64_t signals = fft_problem_transforms(problem);
    int64_t most = MAX_SAMPLES / fft_problem_points(problem) / (signals ? signals : 1);
    return fft_check_size(problem->frames.count, 1, most, "frames", -1,
                          "for the limit of 2^40 points in the whole batch");
}

// `end` is the sample after the last frame's last.
static tc_status check_reflection(const fft_frames *frames, int64_t end) {
    int64_t after = end - frames->signal_length;
    int64_t furthest = after > -frames->first ? after : -frames->first;
    if (!frames->reflects || furthest < frames->signal_length)
        return TC_OK;
    return TC_FAIL(TC_INVALID_SIZE,
                   "signalLength is %lld, but the frames reach %lld samples past an end; "
                   "TCFFT_REFLECT_EDGES gives at most signalLength - 1",
                   (long long)frames->signal_length, (long long)furthest);
}

// Checks a plan's or a call's two lengths, and gives a zero its default.
static tc_status read_lengths(int64_t signal_length, int64_t count, fft_problem *problem) {
    fft_frames *frames = &problem->frames;
    const int64_t length = fft_problem_length(problem, 0, frames->signal);
    frames->signal_length = signal_length;
    frames->count = count;
    TC_TRY(count_frames(length, frames));
    TC_TRY(check_points(problem));
    const int64_t end = frames->first + (frames->count - 1) * frames->hop + length;
    if (!signal_length)
        frames->signal_length = end + frames->first;
    if (!frames->signal_length)
        return TC_FAIL(TC_INVALID_SIZE, "frames is 1, and one centred frame leaves no samples; set "
                                        "signalLength");
    TC_TRY(fft_check_size(frames->signal_length, 1, MAX_SAMPLES, "signalLength", -1, SAMPLE_LIMIT));
    return check_reflection(frames, end);
}

tc_status fft_read_frames(const fft_request *request, fft_problem *problem) {
    const tcfftProblem *options = &request->options;
    if (!options->hop)
        return check_no_frames(options);
    TC_TRY(fft_check_size(options->hop, 1, MAX_SAMPLES, "hop", -1, SAMPLE_LIMIT));
    fft_frames *frames = &problem->frames;
    *frames = (fft_frames){.hop = options->hop,
                           .signal = options->flags & TCFFT_OVERLAP_ADD ? FFT_OUTPUT : FFT_INPUT,
                           .reflects = options->flags & TCFFT_REFLECT_EDGES,
                           .summed = options->flags & TCFFT_SUM_FRAMES,
                           .crosses = options->flags & TCFFT_CROSS_SPECTRUM,
                           .divides = options->flags & TCFFT_DIVIDE_BY_WINDOW,
                           .window_per_call = options->flags & TCFFT_WINDOW_PER_CALL,
                           .varies = options->flags & TCFFT_VARIABLE_LENGTH,
                           .dense = {request->layout[FFT_INPUT].form == FFT_DENSE,
                                     request->layout[FFT_OUTPUT].form == FFT_DENSE}};
    TC_TRY(check_combination(options, problem));
    TC_TRY(check_frame_stride(request, problem));
    if (options->flags & TCFFT_CENTER_FRAMES)
        frames->first = -(fft_problem_length(problem, 0, frames->signal) / 2);
    return read_lengths(options->signalLength, options->frames, problem);
}

tc_status fft_shorten_frames(const tcfftExecOptions *options, const fft_problem *planned,
                             fft_problem *problem) {
    if (!planned->frames.varies)
        return TC_FAIL(TC_INVALID_VALUE,
                       "options->flags has TCFFT_WITH_SIGNAL_LENGTH, but the plan's length is "
                       "fixed; plan frames with TCFFT_VARIABLE_LENGTH");
    *problem = *planned;
    const fft_frames *frames = &problem->frames;
    TC_TRY(read_lengths(options->signalLength, options->frames, problem));
    TC_TRY(fft_check_size(frames->signal_length, 1, planned->frames.signal_length,
                          "options->signalLength", -1, "the planned length"));
    TC_TRY(fft_check_size(frames->count, 1, planned->frames.count, "options->frames", -1,
                          "the planned count"));
    // A plan whose own frames lie inside the signal does not look for its end.
    if (frames->signal == FFT_INPUT)
        TC_TRY(fft_check_size(frames->count, 1,
                              fitting_frames(frames, fft_problem_length(problem, 0, FFT_INPUT)),
                              "options->frames", -1, "as many as fit in the call's signal"));
    fft_problem_close_up(problem);
    return TC_OK;
}

// The calls that run a plan. Small transforms take microseconds, so this path stays lean.
#include "fft/api/arguments.h"
#include "fft/api/call.h"
#include "fft/api/frames.h"
#include "fft/api/turns.h"
#include "fft/api/types.h"

#define KNOWN_OPTIONS                                                                              \
    (TCFFT_WITH_STREAM | TCFFT_WITH_WORK_AREA | TCFFT_WITH_SCALE | TCFFT_WITH_BATCH |              \
     TCFFT_WITH_FILTER | TCFFT_WITH_OVERFLOW_FLAG | TCFFT_WITH_SIGNAL_LENGTH | TCFFT_WITH_WINDOW | \
     TCFFT_WITH_SECOND_INPUT | TCFFT_WITH_GATES | TCFFT_WITH_SPECTRUM)

static const tcfftExecOptions no_options = {.size = sizeof(tcfftExecOptions)};

static tc_status check_holds(const tcfftExecOptions *options, size_t offset, const char *name) {
    if (options->size > offset)
        return TC_OK;
    return TC_FAIL(TC_INVALID_VALUE,
                   "options->size is %zu, which ends before options->%s; set it to "
                   "sizeof(tcfftExecOptions), which is %zu",
                   options->size, name, sizeof *options);
}

static tc_status apply_pointers(const tcfftExecOptions *options, const fft_problem *problem,
                                fft_call *call) {
    if (options->flags & TCFFT_WITH_FILTER) {
        TC_TRY(check_holds(options, offsetof(tcfftExecOptions, filter), "filter"));
        if (!fft_problem_filters(problem))
            return TC_FAIL(TC_INVALID_VALUE,
                           "options->flags has TCFFT_WITH_FILTER, but the plan is a transform; "
                           "plan with TCFFT_CONVOLVE or TCFFT_CORRELATE");
        call->filter = options->filter;
    }
    if (options->flags & TCFFT_WITH_OVERFLOW_FLAG) {
        TC_TRY(check_holds(options, offsetof(tcfftExecOptions, overflowFlag), "overflowFlag"));
        if (!problem->flags_overflow)
            return TC_FAIL(TC_INVALID_VALUE,
                           "options->flags has TCFFT_WITH_OVERFLOW_FLAG, but the plan does not "
                           "watch for overflow; plan with an overflowFlag");
        call->overflow_flag = options->overflowFlag;
    }
    if (options->flags & TCFFT_WITH_WINDOW) {
        TC_TRY(check_holds(options, offsetof(tcfftExecOptions, window), "window"));
        if (!problem->frames.window_per_call)
            return TC_FAIL(
                TC_INVALID_VALUE,
                "options->flags has TCFFT_WITH_WINDOW, but the plan takes no window from "
                "its calls; plan frames with TCFFT_WINDOW_PER_CALL");
        call->window = options->window;
    }
    return TC_OK;
}

static tc_status apply_operands(const tcfftExecOptions *options, const fft_buffer_rules *rules,
                                fft_call *call) {
    if (options->flags & TCFFT_WITH_SECOND_INPUT) {
        TC_TRY(check_holds(options, offsetof(tcfftExecOptions, secondInput), "secondInput"));
        if (rules->second_side < 0)
            return TC_FAIL(
                TC_INVALID_VALUE,
                "options->flags has TCFFT_WITH_SECOND_INPUT, but the plan has one input; "
                "plan with TCFFT_CROSS_SPECTRUM or TCFFT_FILTER_GRADIENT");
        call->second_in = options->secondInput;
    }
    if (options->flags & TCFFT_WITH_GATES) {
        TC_TRY(check_holds(options, offsetof(tcfftExecOptions, outputGate), "outputGate"));
        call->gates[rules->is_transposed ? FFT_OUTPUT : FFT_INPUT] = options->inputGate;
        call->gates[rules->is_transposed ? FFT_INPUT : FFT_OUTPUT] = options->outputGate;
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            if (call->gates[io] && !rules->gated[io])
                return TC_FAIL(
                    TC_INVALID_VALUE,
                    "options->%s is set, but the plan has no such gate; plan with TCFFT_GATE_%s",
                    (io == FFT_INPUT) != rules->is_transposed ? "inputGate" : "outputGate",
                    (io == FFT_INPUT) != rules->is_transposed ? "INPUT" : "OUTPUT");
    }
    if (options->flags & TCFFT_WITH_SPECTRUM) {
        TC_TRY(check_holds(options, offsetof(tcfftExecOptions, spectrum), "spectrum"));
        if (!rules->spectrum_bytes || options->flags & TCFFT_WITH_FILTER)
            return TC_FAIL(
                TC_INVALID_VALUE, "options->flags has TCFFT_WITH_SPECTRUM, but %s; clear it",
                rules->spectrum_bytes ? "TCFFT_WITH_FILTER too" : "the plan applies no filter");
        TC_TRY(TC_CHECK_NOT_NULL(options->spectrum, "options->spectrum",
                                 "what tcfftPrepareFilter wrote"));
        call->spectrum = options->spectrum;
    }
    return TC_OK;
}

static tc_status apply_options(const tcfftExecOptions *options, const fft_handle_state *state,
                               fft_call *call) {
    const size_t first_version_bytes = offsetof(tcfftExecOptions, filter);
    TC_TRY(TC_CHECK_NOT_NULL(options, "options", "a tcfftExecOptions, or call tcfftExec"));
    TC_TRY(tc_check_struct_size(options, first_version_bytes, sizeof *options, "options",
                                "tcfftExecOptions"));
    TC_TRY(tc_check_flags(options->flags, KNOWN_OPTIONS, "options->flags"));
    if (options->flags & TCFFT_WITH_STREAM)
        call->stream = options->stream;
    if (options->flags & TCFFT_WITH_WORK_AREA) {
        TC_TRY(tc_check_alignment(options->workArea, FFT_WORK_AREA_ALIGNMENT, "options->workArea"));
        call->workspace = options->workArea;
    }
    if (options->flags & TCFFT_WITH_SCALE) {
        TC_TRY(tc_check_scale(options->scale, "options->scale"));
        call->scale = options->scale;
    }
    if (options->flags & TCFFT_WITH_BATCH) {
        TC_TRY(fft_check_batch(&state->buffers, options->batch));
        call->batch = options->batch;
    }
    TC_TRY(apply_pointers(options, &state->problem, call));
    return apply_operands(options, &state->buffers, call);
}

tc_status fft_call_check_work_area(const fft_handle_state *state, const fft_buffer_rules *rules,
                                   const fft_call *call) {
    size_t bytes = fft_handle_workspace_bytes(state);
    if (!call->workspace)
        return TC_FAIL(TC_NO_WORKSPACE,
                       "workArea is NULL, but this call needs %zu bytes; pass them to "
                       "tcfftSetWorkArea or in the options, or plan with automatic allocation",
                       bytes);
    // Our own holds none of the data, even where a stride leaps over it to another allocation.
    if (state->owns_work_area && call->workspace == state->work_area)
        return TC_OK;
    return fft_check_work_area_apart(rules, call, bytes);
}

tc_status fft_call_check_device(const tc_device *device, const fft_buffer_rules *rules,
                                const fft_call *call) {
    TC_TRY(tc_device_check_current(device));
    fft_operand_rule operands[FFT_MAX_OPERANDS];
    for (int i = 0, count = fft_list_operands(rules, call, operands); i < count; i++)
        TC_TRY(tc_device_check_pointer(device, operands[i].memory, operands[i].name));
    if (call->overflow_flag)
        TC_TRY(tc_device_check_pointer(device, call->overflow_flag, "overflowFlag"));
    return call->workspace ? tc_device_check_pointer(device, call->workspace, "workArea") : TC_OK;
}

tc_status fft_call_from_settings(const fft_handle_state *state, const void *in, void *out,
                                 int direction, fft_call *call) {
    fft_kind kind = state->problem.kind;
    bool has_direction = kind == FFT_C2C && !fft_problem_filters(&state->problem);
    if (has_direction && direction != TCFFT_FORWARD && direction != TCFFT_INVERSE)
        return TC_FAIL(TC_INVALID_VALUE,
                       "direction is %d; pass TCFFT_FORWARD (-1) or TCFFT_INVERSE (1)", direction);
    bool inverse = has_direction ? direction == TCFFT_INVERSE : kind == FFT_C2R;
    *call = (fft_call){.in = in,
                       .out = out,
                       .workspace = state->work_area,
                       .stream = state->stream,
                       .filter = state->filter,
                       .overflow_flag = state->overflow_flag,
                       .batch = state->buffers.transforms,
                       .scale = inverse ? state->inverse_scale : state->forward_scale,
                       .inverse = inverse};
    return TC_OK;
}

static tc_status check_memory_and_launch(fft_handle *handle, const fft_buffer_rules *rules,
                                         fft_call call) {
    const fft_handle_state *state = &handle->state;
    if (call.batch == 0)
        return TC_OK; // before the pointers are checked: an empty array's is often NULL
    TC_TRY(fft_check_buffers(rules, &call));
    if (fft_schedule_for(&state->transform->plan, fft_call_is_in_place(&call))->workspace_bytes)
        TC_TRY(fft_call_check_work_area(state, rules, &call));
    else
        call.workspace = NULL;
    TC_TRY(fft_call_check_device(&state->device, rules, &call));
    if (!call.prepares)
        TC_TRY(tc_device_check_pointer(&state->device, call.in, "in"));
    if (call.out != call.in)
        TC_TRY(
            tc_device_check_pointer(&state->device, call.out, call.prepares ? "spectrum" : "out"));
    return fft_run_in_turn(handle, &call);
}

static tc_status check_and_launch(fft_handle *handle, const void *in, void *out, int direction,
                                  const tcfftExecOptions *options) {
    const fft_handle_state *state = &handle->state;
    if (state->streamed)
        return TC_FAIL(TC_INVALID_PLAN,
                       "plan %d has a memoryBudget, so it is for host data; call tcfftExecHost",
                       handle->entry.id);
    fft_call call;
    TC_TRY(fft_call_from_settings(state, in, out, direction, &call));
    TC_TRY(apply_options(options, state, &call));
    if (!(options->flags & TCFFT_WITH_SIGNAL_LENGTH))
        return check_memory_and_launch(handle, &state->buffers, call);

    fft_problem shortened;
    TC_TRY(check_holds(options, offsetof(tcfftExecOptions, frames), "frames"));
    TC_TRY(fft_shorten_frames(options, &state->problem, &shortened));
    call.shortened = &shortened;
    const fft_buffer_rules rules =
        fft_buffer_rules_for(&shortened, state->buffers.why_not_in_place);
    return check_memory_and_launch(handle, &rules, call);
}

static tcfftResult execute(tcfftHandle plan, const void *in, void *out, int direction,
                           const tcfftExecOptions *options) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock_planned(plan, &handle);
    if (status == TC_OK) {
        status = check_and_launch(handle, in, out, direction, options);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

// Calls in place may have a schedule, and so a spectrum, of their own.
static tc_status prepare_filter(fft_handle *handle, void *spectrum,
                                const tcfftExecOptions *options) {
    const fft_handle_state *state = &handle->state;
    if (!state->buffers.spectrum_bytes)
        return TC_FAIL(TC_INVALID_PLAN,
                       "plan %d takes no spectrum; plan a convolution or a correlation, without a "
                       "memoryBudget or TCFFT_FILTER_GRADIENT",
                       handle->entry.id);
    fft_call call;
    TC_TRY(fft_call_from_settings(state, NULL, spectrum, TCFFT_FORWARD, &call));
    TC_TRY(apply_options(options, state, &call));
    TC_TRY(tc_check_flags(options->flags,
                          TCFFT_WITH_STREAM | TCFFT_WITH_WORK_AREA | TCFFT_WITH_FILTER,
                          "options->flags"));
    call.overflow_flag = NULL;
    for (call.prepares = 1; call.prepares <= state->transform->plan.schedule_count; call.prepares++)
        TC_TRY(check_memory_and_launch(handle, &state->buffers, call));
    return TC_OK;
}

tcfftResult tcfftPrepareFilter(tcfftHandle plan, void *spectrum, const tcfftExecOptions *options) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock_planned(plan, &handle);
    if (status == TC_OK) {
        status = prepare_filter(handle, spectrum, options ? options : &no_options);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

// The calls with typed pointers, as their callers know them.
typedef struct {
    const char *prefix, *untyped, *constants;
    fft_format format;
} typed_calls;

static const typed_calls fp16_calls = {"tcfftExec", "tcfftExec", "TCFFT", FFT_FP16};
static const typed_calls fp32_calls = {"cufftExec", "cufftXtExec", "CUFFT", FFT_FP32};

static tc_status check_pointer_types(const typed_calls *calls, fft_kind kind, tcfftHandle plan,
                                     const fft_problem *problem) {
    static const char *const names[] = {[FFT_C2C] = "C2C", [FFT_R2C] = "R2C", [FFT_C2R] = "C2R"};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        if (problem->format[io] != calls->format || problem->sides[io].plane)
            return TC_FAIL(TC_INVALID_TYPE,
                           "%s%s takes interleaved %s data, but plan %d is for %s%s %s; call %s",
                           calls->prefix, names[kind], fft_format_name(calls->format), plan,
                           problem->sides[io].plane ? "planar " : "",
                           fft_format_name(problem->format[io]), fft_side_name(io), calls->untyped);
    const char *real_side = problem->power             ? "has TCFFT_POWER"
                            : problem->real_input      ? "has TCFFT_REAL_INPUT"
                            : problem->kind == FFT_R2R ? "is TCFFT_R2R"
                                                       : NULL;
    if (real_side)
        return TC_FAIL(TC_INVALID_TYPE, "%s%s was called, but plan %d %s; call %s", calls->prefix,
                       names[kind], plan, real_side, calls->untyped);
    if (problem->kind != kind)
        return TC_FAIL(TC_INVALID_TYPE, "%s%s was called, but plan %d is %s_%s; call %s%s",
                       calls->prefix, names[kind], plan, calls->constants, names[problem->kind],
                       calls->prefix, names[problem->kind]);
    return TC_OK;
}

static tcfftResult execute_typed(const typed_calls *calls, fft_kind kind, tcfftHandle plan,
                                 const void *in, void *out, int direction) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock_planned(plan, &handle);
    if (status == TC_OK) {
        status = check_pointer_types(calls, kind, plan, &handle->state.problem);
        if (status == TC_OK)
            status = check_and_launch(handle, in, out, direction, &no_options);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

tcfftResult tcfftExec(tcfftHandle plan, const void *in, void *out, int direction) {
    return execute(plan, in, out, direction, &no_options);
}

tcfftResult tcfftXtExec(tcfftHandle plan, const void *in, void *out, int direction) {
    return execute(plan, in, out, direction, &no_options);
}

tcfftResult tcfftExecWithOptions(tcfftHandle plan, const void *in, void *out, int direction,
                                 const tcfftExecOptions *options) {
    return execute(plan, in, out, direction, options);
}

tcfftResult tcfftExecC2C(tcfftHandle plan, const tcfftHalfComplex *in, tcfftHalfComplex *out,
                         int direction) {
    return execute_typed(&fp16_calls, FFT_C2C, plan, in, out, direction);
}

tcfftResult tcfftExecR2C(tcfftHandle plan, const tcfftHalf *in, tcfftHalfComplex *out) {
    return execute_typed(&fp16_calls, FFT_R2C, plan, in, out, TCFFT_FORWARD);
}

tcfftResult tcfftExecC2R(tcfftHandle plan, const tcfftHalfComplex *in, tcfftHalf *out) {
    return execute_typed(&fp16_calls, FFT_C2R, plan, in, out, TCFFT_INVERSE);
}

static tc_status read_cufft_type(int type, fft_kind *kind) {
    const char *double_name = fft_double_type_name(type);
    if (double_name)
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "cufftExec%s is a double-precision transform; convert the data, and call "
                       "cufftExecC2C, cufftExecR2C or cufftExecC2R",
                       double_name);
    if (type == TCFFT_R2R)
        return TC_FAIL(TC_INVALID_TYPE, "type is TCFFT_R2R, which cuFFT lacks; call tcfftExec");
    return fft_read_transform_type(type, kind);
}

tcfftResult tcfftCufftExec(tcfftHandle plan, int type, const void *in, void *out, int direction) {
    fft_kind kind = FFT_C2C;
    tc_status status = read_cufft_type(type, &kind);
    return status == TC_OK ? execute_typed(&fp32_calls, kind, plan, in, out, direction)
                           : (tcfftResult)status;
}

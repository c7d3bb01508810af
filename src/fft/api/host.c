// The calls that run a plan on host data.
#include "fft/api/arguments.h"
#include "fft/api/call.h"
#include "runtime/streams.h"

static tc_status check_on_host(const tc_device *device, const void *data, const char *name) {
    if (tc_memory_kind_of(device, data, 1) != TC_ON_DEVICE)
        return TC_OK;
    return TC_FAIL(TC_INVALID_VALUE,
                   "%s (%p) is on the GPU; pass host memory, or plan without a memoryBudget and "
                   "call tcfftExec",
                   name, data);
}

static tc_status check_call(const fft_handle_state *state, const fft_call *call) {
    TC_TRY(TC_CHECK_NOT_NULL(call->in, "in", "the address of the input on the host"));
    TC_TRY(TC_CHECK_NOT_NULL(call->out, "out", "the address of the output on the host"));
    TC_TRY(fft_check_buffers(&state->buffers, call));
    TC_TRY(fft_call_check_work_area(state, &state->buffers, call));
    TC_TRY(fft_call_check_device(&state->device, &state->buffers, call));
    TC_TRY(check_on_host(&state->device, call->in, "in"));
    return check_on_host(&state->device, call->out, "out");
}

static tc_status check_and_run(fft_handle *handle, const void *in, void *out, int direction,
                               tc_progress *progress, int64_t *done) {
    const fft_handle_state *state = &handle->state;
    if (!state->streamed)
        return TC_FAIL(
            TC_INVALID_PLAN,
            "plan %d is for data on the GPU; call tcfftExec, or plan with a memoryBudget",
            handle->entry.id);
    fft_call call;
    TC_TRY(fft_call_from_settings(state, in, out, direction, &call));
    if (call.batch == 0)
        return TC_OK;
    TC_TRY(check_call(state, &call));
    pthread_mutex_lock(&handle->work_area_turn);
    tc_status status =
        fft_streamed_run(state->streamed, &call, state->buffers.filter_bytes, progress, done);
    pthread_mutex_unlock(&handle->work_area_turn);
    return status;
}

static tc_status execute(tcfftHandle plan, const void *in, void *out, int direction,
                         const tcfftHostOptions *options) {
    TC_TRY(TC_CHECK_NOT_NULL(options, "options", "a tcfftHostOptions, or call tcfftExecHost"));
    TC_TRY(tc_check_struct_size(options, sizeof *options, sizeof *options, "options",
                                "tcfftHostOptions"));
    tc_progress progress = {.report = options->progress, .context = options->context};
    int64_t done = 0;
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock_planned(plan, &handle);
    if (status == TC_OK) {
        status = check_and_run(handle, in, out, direction, &progress, &done);
        fft_handle_unlock(handle);
    }
    if (options->transformsDone)
        *options->transformsDone = done;
    return status;
}

tcfftResult tcfftExecHost(tcfftHandle plan, const void *in, void *out, int direction) {
    const tcfftHostOptions none = {.size = sizeof none};
    return (tcfftResult)execute(plan, in, out, direction, &none);
}

tcfftResult tcfftExecHostWithOptions(tcfftHandle plan, const void *in, void *out, int direction,
                                     const tcfftHostOptions *options) {
    return (tcfftResult)execute(plan, in, out, direction, options);
}

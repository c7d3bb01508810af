// The calls that say what a plan and the library are.
#include "fft/api/arguments.h"
#include "fft/api/handles.h"

static tc_status describe(const fft_handle_state *state, char *text, size_t capacity,
                          size_t *length) {
    if (!text && capacity > 0)
        return TC_FAIL(TC_INVALID_VALUE,
                       "text is NULL but capacity is %zu; pass a buffer, or a capacity of 0",
                       capacity);
    size_t whole = state->streamed ? fft_streamed_describe(state->streamed, text, capacity)
                                   : fft_plan_describe(&state->transform->plan, text, capacity);
    if (length)
        *length = whole;
    return TC_OK;
}

tcfftResult tcfftDescribe(tcfftHandle plan, char *text, size_t capacity, size_t *length) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock_planned(plan, &handle);
    if (status == TC_OK) {
        status = describe(&handle->state, text, capacity, length);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

static tc_status get_info(fft_handle *handle, tcfftInfo *info) {
    TC_TRY(TC_CHECK_NOT_NULL(info, "info", "the address of a tcfftInfo"));
    const size_t first_version_bytes = offsetof(tcfftInfo, spectrumBytes);
    TC_TRY(tc_check_struct_size(info, first_version_bytes, sizeof *info, "info", "tcfftInfo"));
    const fft_handle_state *state = &handle->state;
    pthread_mutex_lock(&handle->work_area_turn);
    const bool busy =
        state->tracks_calls && tc_trail_is_busy(&state->device, &state->tracked_calls);
    pthread_mutex_unlock(&handle->work_area_turn);
    const tcfftInfo own = {.size = info->size,
                           .tableBytes = state->transform ? state->transform->plan.device_bytes : 0,
                           .busy = busy,
                           .spectrumBytes = state->buffers.spectrum_bytes};
    memcpy(info, &own, own.size < sizeof own ? own.size : sizeof own);
    return TC_OK;
}

tcfftResult tcfftGetInfo(tcfftHandle plan, tcfftInfo *info) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock_planned(plan, &handle);
    if (status == TC_OK) {
        status = get_info(handle, info);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

tcfftResult tcfftGetVersion(int *version) {
    tc_status status = TC_CHECK_NOT_NULL(version, "version", "the address of an int");
    if (status == TC_OK)
        *version = TCFFT_VERSION;
    return (tcfftResult)status;
}

const char *tcfftGetBackend(void) {
    return tc_device_backend();
}

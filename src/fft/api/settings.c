// The calls that change a handle's settings. A running exec call sees all of a change or none.
#include "fft/api/arguments.h"
#include "fft/api/handles.h"

tcfftResult tcfftSetStream(tcfftHandle plan, tcfftStream stream) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock(plan, FFT_WRITE, &handle);
    if (status == TC_OK) {
        handle->state.stream = stream;
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

static tc_status set_scale(fft_handle_state *state, double forward, double inverse) {
    TC_TRY(tc_check_scale(forward, "forward"));
    TC_TRY(tc_check_scale(inverse, "inverse"));
    state->forward_scale = forward;
    state->inverse_scale = inverse;
    return TC_OK;
}

tcfftResult tcfftSetScale(tcfftHandle plan, double forward, double inverse) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock(plan, FFT_WRITE, &handle);
    if (status == TC_OK) {
        status = set_scale(&handle->state, forward, inverse);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

tcfftResult tcfftSetAutoAllocation(tcfftHandle plan, int autoAllocate) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock(plan, FFT_WRITE, &handle);
    if (status == TC_OK) {
        handle->state.auto_allocate = autoAllocate != 0;
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

static tc_status set_work_area(fft_handle_state *state, void *work_area) {
    // Allocating the 0 bytes that most plans ask for gives NULL, so that is no mistake.
    size_t bytes = fft_handle_workspace_bytes(state);
    if (!work_area && bytes > 0)
        return TC_FAIL(TC_INVALID_VALUE, "workArea is NULL; pass %zu bytes of device memory",
                       bytes);
    TC_TRY(tc_check_alignment(work_area, FFT_WORK_AREA_ALIGNMENT, "workArea"));
    if (bytes > 0) {
        TC_TRY(tc_device_check_alive(&state->device));
        TC_TRY(tc_device_check_pointer(&state->device, work_area, "workArea"));
    }

    if (state->owns_work_area)
        tc_device_free(&state->device, state->work_area);
    // Calls on different work areas need not wait for each other.
    if (work_area != state->work_area)
        tc_trail_clear(&state->device, &state->work_area_calls);
    state->work_area = work_area;
    state->owns_work_area = false;
    return TC_OK;
}

tcfftResult tcfftSetWorkArea(tcfftHandle plan, void *workArea) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock(plan, FFT_WRITE, &handle);
    if (status == TC_OK) {
        status = set_work_area(&handle->state, workArea);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}
